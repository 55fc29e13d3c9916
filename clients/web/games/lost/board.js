// The middle of the table: the piles, and whatever is being decided.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Context } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { counted } from "../../shell/widgets.js";
import { BACK, picture, portrait } from "./art.js";
import { battleView, die } from "./battle.js";
import { cardFace, cardOf, inspect, nameOf, PILES, spread } from "./cards.js";
import { sign } from "./ink.js";
import { isRoll, story, weight } from "./story.js";

export const SIDES = ["left", "right"];
export const ENDINGS = {
  home: "Home at last",
  age: "The pilot grew too old",
  damage: "The ship broke apart",
  adrift: "Adrift for good",
};

/** @param {Context} context */
function piles({ state, content }) {
  /** @param {string} name @param {number} size @param {string[]} seen @param {string} about @param {boolean} [faceUp] */
  function pile(name, size, seen, about, faceUp) {
    const open = () =>
      dialog(`${name}: ${counted(size, "card")}`, () => [h("p", about), spread(content, seen)], "wide");
    return h(
      "button.lost-pile",
      { key: name, "data-pile": name, "aria-haspopup": "dialog", onclick: open },
      h(
        "span.lost-stack",
        { class: !size && "empty" },
        size > 0 && (faceUp ? picture(cardOf(content, seen[0])) : BACK),
      ),
      h("span", h("b", size), h("small", name)),
    );
  }
  const { face_down, deck_known, graveyard, removed } = state;
  const deck = face_down?.deck ?? deck_known;
  return [
    h(
      "div.lost-piles",
      pile(
        "Deck",
        state.deck_size,
        deck,
        deck.length ? "The known cards, top first." : "The deck is face down.",
      ),
      pile(
        "Lost stack",
        state.lost_size,
        face_down?.lost ?? [],
        "It lies face down, and its cards can return to the deck.",
      ),
      pile(
        "Graveyard",
        graveyard.length,
        graveyard.toReversed(),
        "It lies face up. The newest card is first.",
        true,
      ),
      removed.length > 0 && pile("Removed", removed.length, removed, "These have left the game.", true),
    ),
    deck_known.length > 0 &&
      state.agenda[0]?.type !== "order_cards" &&
      h("p.lost-known", `Next in the deck: ${deck_known.map((id) => nameOf(content, id)).join(", ")}`),
  ];
}

/** @param {Context} context @param {number} slot */
function faceDown({ state, content, offers, send }, slot) {
  const known = state.slots[slot].card ?? state.face_down?.slots[slot];
  const name = known && nameOf(content, known);
  const label = `The ${SIDES[slot]} card, face down${name ? `: ${name}` : ""}`;
  const flips = offers.some((offer) => offer.type === "flip" && offer.slots.includes(slot));
  const parts = [BACK, name && h("span.lost-seen", name)];
  const props = { key: slot, "aria-label": label };
  return flips
    ? h("button.lost-back", { ...props, onclick: () => send({ type: "flip", slot }) }, parts)
    : h("div.lost-back", { ...props, role: "img" }, parts);
}

/** The events of the newest move that are worth a sentence on the board. @param {ReturnType<typeof story>} told */
const notable = ({ latest }) =>
  latest.filter(
    (event) =>
      !["hidden", "heading"].includes(weight(event) ?? "") &&
      !["card_accepted", "card_dealt"].includes(event.type),
  );

/** A card can come and go within one move, so what it did stays in sight. @param {Context} context @param {ReturnType<typeof story>} told */
function recap({ content }, told) {
  const { flip, latest } = told;
  // The cards that a search found are laid out, so they need no list.
  const lines = notable(told).filter((event) => event.type !== "pile_searched" || !event.found?.length);
  if (!flip || !lines.length) return null;
  const roll = latest.findLast(isRoll);
  return h(
    "div.lost-recap",
    h(
      "button",
      { "aria-label": `Look at ${nameOf(content, flip.card)}`, onclick: () => inspect(content, flip.card) },
      picture(cardOf(content, flip.card)),
    ),
    h("p", lines.map(({ text }) => text).join(" ")),
    roll && die(roll),
  );
}

/** @param {Context} context @param {string} title @param {string[]} ids @param {(index: number) => Child} [caption] */
const laidOut = (context, title, ids, caption) => [
  recap(context, story(context)),
  h("h2", title),
  h(
    "div.lost-spread",
    ids.map((id, index) =>
      h("div", { key: id }, caption && h("p.lost-known", caption(index)), cardFace(context.content, id)),
    ),
  ),
];

/** @param {Context} context */
function stage(context) {
  const { state, content, draft } = context;
  const [task, told] = [state.agenda.at(0), story(context)];
  if (state.ending) {
    const home = state.ending === "home";
    return [
      h(
        "div.lost-ending",
        home ? portrait("ship") : sign("skull"),
        h("h2", home && context.game.seats[0].resigned ? "A bot flew the ship home" : ENDINGS[state.ending]),
        h(
          "p",
          content.tables.colours.map((colour) => state.activated.includes(colour) && sign(colour)),
          ` ${counted(state.activated.length, "homelink")} activated in ${counted(state.turn, "turn")}`,
        ),
      ),
      recap(context, told),
    ];
  }
  if (task?.type === "pick_card") {
    // The card that is chosen in the list comes first, where a phone shows it.
    const cards = [
      ...new Set([...task.cards.filter((/** @type {string} */ id) => id === draft.card), ...task.cards]),
    ];
    return laidOut(context, `Found in ${PILES[task.pile]}`, cards);
  }
  if (task?.type === "order_cards") {
    return laidOut(context, "Planar Drift", draft.order ?? task.cards, (index) =>
      index ? `Card ${index + 1}` : "Top of the deck",
    );
  }
  // A recruit found by the Beacon can interrupt a battle.
  const newest = state.resolving.at(-1);
  if (state.battle && (newest ?? state.battle.enemy) === state.battle.enemy)
    return battleView(context, state.battle, told.since, notable(told));
  if (
    newest &&
    (state.resolving.length > 1 || newest !== told.flip?.card || state.slots[told.flip.slot].filled)
  ) {
    return laidOut(context, "On the table", [newest]);
  }
  return [
    h(
      "div.lost-slots",
      state.slots.map(({ slot, filled }) => {
        if (filled) return faceDown(context, slot);
        return newest && told.flip?.slot === slot
          ? cardFace(content, newest, true)
          : h("div.lost-back.empty");
      }),
    ),
    recap(context, told),
  ];
}

/** @param {Context} context */
export const board = (context) => h("div.lost-board", piles(context), h("div.lost-stage", stage(context)));
