// Sending a worker to a HUB, with its ballot, and moving workers or bonuses between HUBs.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Choosing } from "./types.js" */
import { h } from "../../shell/dom.js";
import { setter, tip } from "../../shell/widgets.js";
import { worker } from "./art.js";
import { commit, oneCard, oneOf, place } from "./controls.js";
import { hubSubject } from "./map.js";
import { byId, nameOf } from "./words.js";

const SPOILED = { id: "spoiled", name: "Spoil the ballot", text: "Counts towards the Rebellion." };

/** @param {Choosing} context @param {string} id */
function bonusAt({ state, content }, id) {
  const bonus = state.hubs.find(({ location }) => location === id)?.bonus;
  return bonus ? nameOf(content.components.hub_bonuses, bonus) : "";
}

/** @param {Choosing} context @param {Offer[]} offers */
export function removeWorker(context, offers) {
  const { made, content } = context;
  const offer = offers.find(({ free }) => Boolean(free) === Boolean(made.free)) ?? offers[0];
  const note = (/** @type {string} */ id) => hubSubject(byId(content.components.locations, id));
  const hub = place(context, "HUB", "hub", offer.hubs, { note });
  const voting = offer.parties.length > 0;
  const vote = (/** @type {string} */ id) =>
    Object.assign(made, id === SPOILED.id ? { party: undefined, spoil: true } : { party: id, spoil: false });
  const ballots = [...offer.parties, ...(offer.spoil ? [SPOILED.id] : [])];
  const command = { type: offer.type, hub: made.hub, party: made.party, spoil: made.spoil, free: offer.free };
  const bonus = bonusAt(context, made.hub);
  return [
    h(
      "p.row",
      worker(offer.worker),
      h("span.grow", `${offer.text}.`),
      bonus && h("span.tag", `Bonus: ${bonus}`),
    ),
    offers.length > 1 &&
      oneOf(
        "Pay with",
        offers.map(({ free, ore }) => [free, free ? "Your power" : `${ore} ore`]),
        offer.free,
        setter(made, "free"),
      ),
    hub,
    voting &&
      oneCard([...content.printed.parties, SPOILED], ballots, made.spoil ? SPOILED.id : made.party, vote),
    voting && tip("The others see the HUB, but not your ballot until the game is over."),
    commit(
      context,
      voting ? "Cast the ballot" : "Send the worker",
      made.hub && (!voting || made.party || made.spoil) && command,
    ),
  ];
}

/** @param {Choosing} context @param {Offer[]} offers */
export function hubMove(context, [offer]) {
  const { made, draft } = context;
  if (made.swap)
    Object.assign(made, { swapping: true, from: made.swap[0], to: made.swap[1], swap: undefined });
  const sources = Object.keys(offer.workers);
  const swapping = Boolean(made.swapping) || !sources.length;
  const note = swapping ? (/** @type {string} */ id) => bonusAt(context, id) : undefined;
  const from = place(context, swapping ? "Swap" : "From", "from", swapping ? offer.hubs : sources, {
    note,
    onMap: !made.from,
  });
  const others = /** @type {string[]} */ (offer.hubs).filter((hub) => hub !== made.from);
  if (made.from) context.targets.clear();
  const to = made.from && place(context, swapping ? "With" : "To", "to", others, { note });
  /** @type {string[]} */
  const kinds = (!swapping && offer.workers[made.from]) || [];
  if (!kinds.includes(made.worker)) made.worker = kinds[0];
  const fields = swapping
    ? { swap: [made.from, made.to] }
    : { from: made.from, to: made.to, worker: made.worker };
  return [
    offer.swap && sources.length
      ? oneOf(
          "HUB move",
          [
            [false, "Move a worker"],
            [true, "Swap two bonuses"],
          ],
          swapping,
          (on) => setter(draft, "made")({ swapping: on }),
        )
      : h("p", `${offer.text}.`),
    from,
    kinds.length > 0 &&
      oneOf(
        "Worker",
        kinds.map((kind) => [kind, worker(kind)]),
        made.worker,
        setter(made, "worker"),
      ),
    to,
    commit(
      context,
      swapping ? "Swap" : "Move the worker",
      made.from && made.to && { type: offer.type, ...fields },
    ),
  ];
}
