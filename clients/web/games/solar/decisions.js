// The controls for each type of offer.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Offer } from "../../shell/types.js" */
/** @import { Choosing } from "./types.js" */
import { h } from "../../shell/dom.js";
import { plainOffers } from "../../shell/plain.js";
import { confirm } from "../../shell/screen.js";
import { checkbox, counted, setter, tip } from "../../shell/widgets.js";
import { worker } from "./art.js";
import { assign } from "./assign.js";
import { cardButton, commit, group, oneCard, oneOf, place, space } from "./controls.js";
import { hubMove, removeWorker } from "./hubs.js";
import { assignOutposts, outpost } from "./outposts.js";
import { trade } from "./trade.js";
import { allShips, byId, jobKey, jobName, nameOf } from "./words.js";

/** @typedef {(context: Choosing, offers: Offer[]) => Child} Decision */

/** @type {Decision} */
function takeJob({ content, made, targets, send, hint }, offers) {
  const jobs = offers.map(({ job, ship }) => {
    const act = () => send({ type: "take_job", job, ship, waive: Boolean(made.waive) });
    const name = `${made.waive ? "Waive: " : ""}${jobName(content, { job, ship })}`;
    targets.set(jobKey({ job, ship }), { label: made.waive ? name : `Take ${name}`, act });
    const hinted = hint?.type === "take_job" && hint.job === job && (hint.ship ?? ship) === ship;
    return cardButton(name, byId(content.printed.jobs, job)?.text, act, hinted || undefined);
  });
  return [
    h("div.so-options", jobs),
    checkbox("Waive: clear the job without its action", Boolean(made.waive), setter(made, "waive")),
  ];
}

/** @type {Decision} */
function move(context, offers) {
  const { made, content } = context;
  const offer = offers.find(({ ship }) => ship === made.ship) ?? offers[0];
  const ore = new Map(/** @type {any[]} */ (offer.destinations).map((each) => [each.location, each.ore]));
  const note = (/** @type {string} */ id) => (ore.get(id) ? `+${ore.get(id)} ore` : "");
  return [
    offers.length > 1
      ? oneOf(
          "Ship",
          offers.map(({ ship }) => [ship, nameOf(allShips(content), ship)]),
          offer.ship,
          setter(made, "ship"),
        )
      : h("p", `${offer.text}: click a marked card on the map.`),
    place(context, "Fly to", "to", [...ore.keys()], { note }),
    commit(context, "Move", made.to && { type: "move", ship: offer.ship, to: made.to }),
  ];
}

/** @type {Decision} */
function placeDrawn(context, [offer]) {
  const { made, draft } = context;
  const at = made.job && { job: made.job, space: made.space, ship: made.ship };
  return [
    h("p.row", worker(offer.worker), h("span.grow", `${offer.text}.`)),
    space(context, "Put it on", offer.spaces, at, (chosen) => setter(draft, "made")({ ...chosen })),
    commit(context, "Place", at && { type: offer.type, ...at }),
  ];
}

/** @type {Decision} */
function ready(context, [offer]) {
  const { made, content } = context;
  const vote = (/** @type {string} */ id) =>
    setter(made, "extra_vote")(id === made.extra_vote ? undefined : id);
  return [
    h("p", `Last call before the count. ${offer.text}.`),
    offer.parties.length > 0 && oneCard(content.printed.parties, offer.parties, made.extra_vote, vote),
    commit(context, "Ready", { type: "ready", extra_vote: made.extra_vote }),
  ];
}

/** @param {Choosing} context @param {Offer} offer @param {string} field @param {Parameters<typeof oneCard>[0]} cards @param {string[]} ids */
const keepOne = (context, offer, field, cards, ids) => [
  h("p", `${offer.text}.`),
  oneCard(cards, ids, context.made[field], setter(context.made, field)),
  commit(context, "Keep it", context.made[field] && { type: offer.type, [field]: context.made[field] }),
];

/** In order: the first whose type is on offer is the decision. @type {Record<string, Decision>} */
const DECISIONS = {
  pick_power: (context, [offer]) =>
    keepOne(context, offer, "power", context.content.printed.powers, offer.powers),
  keep_influence: (context, [offer]) => [
    keepOne(context, offer, "card", context.content.components.influence_cards, offer.cards),
    tip("It stays secret until the count, and scores then."),
  ],
  assign: (context, [offer]) => assign(context, offer),
  take_job: takeJob,
  move,
  outpost,
  trade,
  remove_worker: removeWorker,
  hub_move: hubMove,
  assign_outposts: assignOutposts,
  place_drawn: placeDrawn,
  take_bonus: (context, [offer]) => [
    h("p", `Bonus: ${offer.text}.`),
    commit(context, "Take the bonus", offer.example),
  ],
  end_turn: (context, [offer]) => commit(context, offer.text, offer.example),
  ready,
  skip: ({ send }, [offer]) => [
    h("p", "You cannot do this step as things stand."),
    h("div.row", h("button.primary", { onclick: () => send(offer.example) }, offer.text)),
  ],
};

/** @param {Choosing} context @param {Offer} offer */
async function borrow({ send }, offer) {
  const text = `${offer.text}. It would bring you ${offer.gain} now, and the debt stays for the whole campaign.`;
  if (
    await confirm("Borrow from the Bank?", text, `Pay ${counted(offer.campaign_points, "campaign point")}`)
  ) {
    await send(offer.example);
  }
}

/** @param {Choosing} context */
export function decision(context) {
  const { offers, send } = context;
  const ofType = (/** @type {string} */ type) => offers.filter((offer) => offer.type === type);
  const type = Object.keys(DECISIONS).find((each) => ofType(each).length);
  const [projects, debts] = [ofType("use_project"), ofType("borrow")];
  const unknown = offers.filter(
    (offer) => !(offer.type in DECISIONS || [...projects, ...debts].includes(offer)),
  );
  return [
    type && h("div.so-decision", { key: type, "data-offer": type }, DECISIONS[type](context, ofType(type))),
    projects.length > 0 &&
      group(
        "Projects",
        projects.map((offer) => h("button", { onclick: () => send(offer.example) }, offer.text)),
      ),
    debts.length > 0 &&
      h(
        "details.so-borrow",
        { open: type === "skip" || type === "ready" },
        h("summary", "Borrow against the campaign"),
        h(
          "div.so-group",
          debts.map((offer) => h("button", { onclick: () => borrow(context, offer) }, offer.text)),
        ),
      ),
    unknown.length > 0 && plainOffers({ ...context, offers: unknown }),
  ];
}
