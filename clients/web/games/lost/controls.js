// The controls for each offer. Every limit, cost and chance comes from the offer or a preview.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Command, Offer } from "../../shell/types.js" */
/** @import { Context, HealChoice, Odds } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { choice, counted, inRange, select, setter, stepper } from "../../shell/widgets.js";
import { SIDES } from "./board.js";
import { cardOf, PILES } from "./cards.js";
import { DRONES, healWords } from "./hints.js";
import { sign } from "./ink.js";

/**
 * @typedef {{ note?: Child, primary?: boolean, risky?: boolean, wrong?: string | false }} Manner
 * A risky command is previewed first. `wrong` says why the command cannot be sent as it stands.
 * @typedef {(label: string, command: Command, manner?: Manner) => Child} Act
 * @typedef {Context & { act: Act, name: (card: string) => string }} Desk
 */

// More cards than this are chosen from a list, so that the buttons stay in sight.
const MOST_BUTTONS = 3;
const HELPFUL = ["homelink", "recruit", "tool"];
const FATAL = [sign("skull"), " loses the game"];

/** @param {Odds} odds */
function chances({ hit, trade, miss }, good = "hit") {
  const share = (/** @type {number} */ faces) => `${Math.round((100 * faces) / (hit + trade + miss))}%`;
  return `${share(hit)} ${good}${trade ? `, ${share(trade)} both hit` : ""}`;
}

/** @param {Offer} offer */
const ageing = ({ years, fatal }) => [years ? `+${years} years` : "no years lost", fatal && [", ", FATAL]];

/** An amount, the most unless changed, and the button that uses it. @param {Desk} desk @param {HealChoice} heal @param {(amount: number) => Command} command */
function healing({ draft, act }, { target, max, step }, command, key = target) {
  const amount = draft[key] ?? max;
  const wrong = !inRange(amount, 0, max) && `a whole number from 0 to ${max}`;
  const label = healWords(target, wrong ? null : amount);
  const amounts = Array.from(
    { length: max / step + 1 },
    (_, i) => /** @type {[number, Child]} */ ([i * step, i * step]),
  );
  return h(
    "div.lost-amount",
    step === 1
      ? stepper(`Points for the ${target}`, amount, 0, max, setter(draft, key))
      : choice("Years", amounts, amount, setter(draft, key)),
    act(label, command(amount), { primary: key === target, wrong }),
  );
}

/** @param {Desk} desk @param {Offer} offer */
function assignDamage(
  { draft, act, state, name },
  { points, example, max_shield, max_recruit, least_to_survive },
) {
  draft.split ??= { shield: example.shield ?? 0, recruit: example.recruit ?? 0 };
  const { split } = draft;
  /** Points put on one come off the other once the ship has none left. @param {string} label @param {string} key @param {string} other @param {number} most */
  const share = (label, key, other, most) =>
    most > 0 &&
    h(
      "div.field",
      key === "recruit" && state.recruit
        ? `${name(state.recruit.card)}: ${state.recruit.health} health`
        : `${label}: up to ${most}`,
      stepper(label, split[key], 0, most, (value) => {
        split[key] = value;
        if (inRange(value, 0, most)) split[other] = Math.min(split[other], points - value);
      }),
    );
  const deflected = split.shield + split.recruit;
  const wrong =
    (!inRange(split.shield, 0, max_shield) && `the shield takes 0 to ${max_shield}`) ||
    (!inRange(split.recruit, 0, max_recruit) && `the recruit takes 0 to ${max_recruit}`);
  const fatal = deflected < least_to_survive;
  const note = [`${points - deflected} to the ship`, fatal && [", ", FATAL]];
  return [
    share("Shield", "shield", "recruit", max_shield),
    share("Recruit", "recruit", "shield", max_recruit),
    act("Take the damage", { type: "assign_damage", ...split }, { primary: true, risky: fatal, note, wrong }),
  ];
}

/** Heals of which only one can be used. @param {Child[]} heals @param {string} source */
const eitherOr = (heals, source) =>
  heals.length > 1
    ? h(
        "div.lost-either",
        { role: "group", "aria-label": source },
        h("b", `${source}: one or the other`),
        heals.map((heal, i) => [i > 0 && h("i", "or"), heal]),
      )
    : heals;

/** @param {Desk} desk @param {Offer} offer */
function pick({ act, name, draft, content }, { type, cards, optional }) {
  const found = [...new Set(/** @type {string[]} */ (cards))];
  /** @param {string} card */
  const take = (card) =>
    act(
      `Take ${name(card)}`,
      { type, card },
      { primary: HELPFUL.includes(cardOf(content, card).type), note: cardOf(content, card).type },
    );
  /** @type {[string | undefined, string][]} */
  const options = found.map((card) => [card, `${name(card)} (${cardOf(content, card).type})`]);
  const chosen = found.find((card) => card === draft.card);
  return [
    found.length > MOST_BUTTONS
      ? [
          h(
            "div.lost-list",
            select(
              "Card to take",
              [[undefined, "Choose a card…"], ...options],
              chosen,
              setter(draft, "card"),
            ),
          ),
          chosen ? take(chosen) : act("Take it", { type }, { wrong: "choose a card first" }),
        ]
      : found.map(take),
    optional && act("Take nothing", { type }),
  ];
}

/** A one-time tool is spent whatever it finds, so it asks first. @param {Desk} desk @param {Offer} offer */
function spendTool({ name, state, send, hint }, { type, tool, sources }) {
  /** @type {Record<string, number>} */
  const sizes = { deck: state.deck_size, lost: state.lost_size };
  async function open() {
    const source = await dialog(`Spend ${name(tool)}?`, (close) => [
      h("p", "It searches one pile for a recruit, and is spent even if it finds none."),
      sources.map((/** @type {string} */ pile) =>
        h(
          "button",
          { disabled: !sizes[pile], onclick: () => close(pile) },
          `Search ${PILES[pile]}: ${sizes[pile] ? counted(sizes[pile], "card") : "it is empty"}`,
        ),
      ),
    ]);
    if (source) await send({ type, tool, source });
  }
  const props = {
    class: hint?.tool === tool && "lost-hinted",
    "data-command": type,
    "aria-haspopup": "dialog",
  };
  return h("button.lost-act", { ...props, onclick: open }, `Spend ${name(tool)}…`);
}

/** @param {Desk} desk @param {Offer} offer */
function reorder({ draft, act, name }, offer) {
  /** @type {string[]} */
  const cards = draft.order ?? offer.cards;
  /** @param {number} from @param {number} to @param {string} word @param {string} arrow */
  const move = (from, to, word, arrow) =>
    h(
      "button.quiet",
      {
        "aria-label": `Move card ${from + 1}, ${name(cards[from])}, ${word}`,
        "aria-disabled": !cards[to],
        onclick: () => cards[to] && setter(draft, "order")(cards.with(from, cards[to]).with(to, cards[from])),
      },
      arrow,
    );
  return [
    h(
      "ol.lost-order",
      cards.map((id, i) =>
        h(
          "li",
          h("span.grow", `${i + 1}. ${name(id)}`),
          move(i, i - 1, "up", "↑"),
          move(i, i + 1, "down", "↓"),
        ),
      ),
    ),
    act("Put them back", { type: "reorder", cards }, { primary: true, note: `${name(cards[0])} on top` }),
  ];
}

/** @param {Desk} desk @param {Offer} offer */
function afterBattle(desk, { type, abilities, meters }) {
  /** @param {string} ability @param {string} label @param {Child} note */
  const use = (ability, label, note) =>
    abilities.includes(ability) && desk.act(label, { type, ability }, { note, primary: ability !== "done" });
  return [
    use("drift", "Planar Drift", "reorder the top of the deck"),
    use("retrofit", "Crisis Retrofit", "seek a tool in the lost stack"),
    eitherOr(
      meters.map((/** @type {HealChoice} */ heal) =>
        healing(desk, heal, (amount) => ({ type, ability: "destabilizer", meter: heal.target, amount })),
      ),
      "Destabilizer",
    ),
    use("done", "Move on", "use nothing more"),
  ];
}

/** @type {Record<string, (desk: Desk, offer: Offer) => Child>} */
export const CONTROLS = {
  flip: ({ act, name, state }, { type, slots }) =>
    slots.map((/** @type {number} */ slot) => {
      const { card } = state.slots[slot];
      return act(`Flip the ${SIDES[slot]} card`, { type, slot }, { primary: true, note: card && name(card) });
    }),
  resolve: ({ act, name }, { example, card, odds }) =>
    act("Resolve", example, { primary: true, note: odds ? chances(odds, "to win a roll") : name(card) }),
  push: ({ act, name, state }, { example, slot }) => {
    const { card } = state.slots[slot];
    return act("Push your luck", example, {
      note: `face ${card ? name(card) : "the other card"}`,
    });
  },
  engage: ({ act }, { example, odds, repair }) =>
    act("Engage", example, {
      primary: true,
      note: [chances(odds), repair > 0 && `; repairs ${repair} first`],
    }),
  roll: ({ act }, { example, odds }) => act("Roll", example, { primary: true, note: chances(odds) }),
  flee: ({ act }, offer) => act("Flee", offer.example, { note: ageing(offer), risky: offer.fatal }),
  phase_shift: ({ act }, { example, needed, odds }) =>
    act("Phase shift", example, { note: `${needed}+ to flee free: ${chances(odds, "chance")}` }),
  purge: ({ act }, { example, damage }) =>
    act("Purge", example, { note: `win now for ${damage} damage`, risky: true }),
  assign_damage: assignDamage,
  drones: ({ act }, { type, targets }) =>
    targets.map((/** @type {string} */ target) =>
      act(DRONES[target], { type, target }, { primary: target !== "none" }),
    ),
  after_battle: afterBattle,
  reorder,
  pick,
  heal: (desk, { type, card, choices }) =>
    eitherOr(
      choices.map((/** @type {HealChoice} */ heal) =>
        healing(desk, heal, (amount) => ({ type, target: heal.target, amount })),
      ),
      desk.name(card),
    ),
  take_recruit: ({ act, name }, offer) => [
    act(
      "Take aboard",
      { type: offer.type, accept: true },
      {
        primary: true,
        risky: offer.fatal,
        note: offer.replaces && [`replaces ${name(offer.replaces)}, `, ageing(offer)],
      },
    ),
    act("Decline", { type: offer.type, accept: false }),
  ],
  take_tool: ({ act, name }, { type, replaceable }) => [
    replaceable.map((/** @type {string} */ replace) =>
      act(`Swap out ${name(replace)}`, { type, accept: true, replace }, { primary: true }),
    ),
    act("Decline", { type, accept: false }),
  ],
  activate: (desk, { type, card, max, destroys, example }) => [
    h("b", desk.name(card)),
    destroys
      ? desk.act(`Destroy ${desk.name(destroys)}`, example)
      : healing(desk, { target: "ship", max, step: 1 }, (amount) => ({ type, amount }), "activate"),
  ],
  use_tool: spendTool,
};
