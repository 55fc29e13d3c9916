// Using an outpost card, and assigning outposts to zones.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Choosing } from "./types.js" */
import { h } from "../../shell/dom.js";
import { checkbox, counted, seatName, setter, titled } from "../../shell/widgets.js";
import { cardButton, commit, group, oneOf } from "./controls.js";

/**
 * Each click on a zone, here or on the map, adds an outpost to `made.zones`.
 * @param {Choosing} context @param {number[]} zones @param {number} most @param {string | null} [rule]
 */
function zonePicker({ made, targets }, zones, most, rule) {
  if (!most) return h("p.muted", "You have no outpost in reserve, so this only flips the card.");
  /** @type {number[]} */
  const chosen = made.zones ?? [];
  const buttons = zones.map((zone) => {
    const here = chosen.filter((each) => each === zone).length;
    const kept = rule === "same_zone" && !here ? [] : chosen;
    const spent = here === most || (here > 0 && (rule === "different_zones" || chosen.length === most));
    const next = spent ? chosen.filter((each) => each !== zone) : [...kept, zone].slice(-most);
    const act = () => setter(made, "zones")(next);
    targets.set(`zone:${zone}`, {
      label: `Assign to zone ${zone}`,
      act,
      chosen: here > 0,
      note: here > 0 && `+${here}`,
    });
    return h("button", { "aria-pressed": here > 0, onclick: act }, `Zone ${zone}`, here > 0 && ` +${here}`);
  });
  return group(`Outposts: ${chosen.length} of ${most}`, buttons);
}

/** @param {Choosing} context @param {Offer} offer */
function mover({ made, game, targets }, offer) {
  /** @type {{ owner: number, from: number, to: number }[]} */
  const moves = made.moves ?? [];
  /** @type {{ owner: number, zone: number, outposts: number }[]} */
  const movable = offer.movable;
  const left = movable.filter(
    ({ owner, zone, outposts }) =>
      moves.filter((move) => move.owner === owner && move.from === zone).length < outposts,
  );
  const lifted = left.find(({ owner, zone }) => made.lifted === `${owner}:${zone}`);
  const drop = (/** @type {number} */ to) =>
    lifted &&
    Object.assign(made, {
      moves: [...moves, { owner: lifted.owner, from: lifted.zone, to }],
      lifted: undefined,
    });
  const ends = /** @type {number[]} */ (offer.zones).filter((zone) => lifted && zone !== lifted.zone);
  for (const zone of ends)
    targets.set(`zone:${zone}`, { label: `Move it to zone ${zone}`, act: () => drop(zone) });
  return [
    moves.length > 0 &&
      group(
        "Moves",
        moves.map((move, i) =>
          h(
            "button",
            { title: "Take this move back", onclick: () => moves.splice(i, 1) },
            seatName(game.seats[move.owner]),
            ` zone ${move.from} → ${move.to} ×`,
          ),
        ),
      ),
    moves.length < offer.most_moves &&
      oneOf(
        "Move an outpost of",
        left.map(({ owner, zone }) => [
          `${owner}:${zone}`,
          [seatName(game.seats[owner]), ` in zone ${zone}`],
        ]),
        made.lifted,
        setter(made, "lifted"),
      ),
    lifted &&
      group(
        "To",
        ends.map((zone) => h("button", { onclick: () => drop(zone) }, `Zone ${zone}`)),
      ),
  ];
}

/** @param {Choosing} context @param {Offer[]} offers */
export function outpost(context, offers) {
  const { made, draft, targets } = context;
  const offer = offers.find(({ card }) => card === made.card);
  const cards = offers.map(({ card, text }) => {
    const act = () => setter(draft, "made")({ card });
    targets.set(`card:${card}`, { label: `Use the card: ${text}`, act, chosen: card === made.card });
    return cardButton(titled(card), text, act, card === made.card);
  });
  const { card, zones = [], moves = [], build = true } = made;
  return [
    h("div.so-options", cards),
    offer?.zone_rule && zonePicker(context, offer.zones, offer.most_zones, offer.zone_rule),
    offer?.most_moves > 0 && offer && mover(context, offer),
    offer?.builds > 0 &&
      !offer?.must_build &&
      checkbox(
        `Build ${counted(offer?.builds, "outpost")} as well as taking the credits`,
        build,
        setter(made, "build"),
      ),
    commit(context, "Use the card", offer && { type: "outpost", card, zones, moves, build }),
  ];
}

/** @param {Choosing} context @param {Offer[]} offers */
export function assignOutposts(context, [offer]) {
  const { zones } = context.made;
  return [
    h("p", `${offer.text}.`),
    zonePicker(context, offer.zones, offer.most),
    commit(context, "Assign", zones?.length > 0 && { type: offer.type, zones }),
  ];
}
