// A battle: the enemy, the die, and what each of its faces would do.

/** @import { GameEvent } from "../../shell/types.js" */
/** @import { Battle, Context, Face, Result } from "./types.js" */
import { h } from "../../shell/dom.js";
import { cardFace, cardOf, nameOf, pips } from "./cards.js";
import { sign } from "./ink.js";
import { isRoll } from "./story.js";

/** @type {Record<Result, string>} */
const RESULTS = { hit: "Clean hit", trade: "Both hit", miss: "Miss" };

/** @param {GameEvent} roll @returns {Result} */
const resultOf = (roll) => roll.result ?? (roll.won ? "hit" : "miss");

/** @param {GameEvent} [roll] */
export const die = (roll) =>
  h(
    "svg.lost-die",
    {
      viewBox: "-50 -52 100 104",
      role: "img",
      class: roll && resultOf(roll),
      "aria-label": roll ? `The die shows ${roll.die}` : "The die, not yet rolled",
    },
    h("path.body", { d: "M0-49L43-24V24L0 49L-43 24V-24Z" }),
    h("path.front", { d: "M0-33L32 21H-32Z" }),
    h("path.edges", { d: "M0-49V-33L43-24L32 21L43 24M32 21L0 49L-32 21L-43 24M-32 21L-43-24L0-33" }),
    h("text", { y: 13, "text-anchor": "middle" }, roll?.die ?? "?"),
  );

/** @param {Context} context @param {GameEvent} roll */
function reading({ content }, roll) {
  /** @type {{ card: string, bonus: number }[]} */
  const ups = roll.power_ups ?? [];
  const sum = ups.map(({ card, bonus }) => ` + ${bonus} ${nameOf(content, card)}`).join("");
  const word = roll.result
    ? RESULTS[resultOf(roll)]
    : `${nameOf(content, roll.card)} ${roll.won ? "works" : "fails"}`;
  return h(
    "p",
    h("b", sign(resultOf(roll)), word),
    h("small", `Rolled ${roll.die}${sum}${sum && `, counting as ${roll.total}`}, needing ${roll.needed}`),
  );
}

/** @param {Face} face */
function effects({ dealt, taken, years, low_roll }) {
  return [
    dealt && `deal ${dealt}`,
    taken && `take ${taken}`,
    years && `+${years} yrs`,
    low_roll && "ability",
  ].filter(Boolean);
}

/** Neighbouring faces that do the same thing share a row. @param {Face[]} faces */
function runs(faces) {
  /** @type {{ result: Result, does: string, dice: number[] }[]} */
  const found = [];
  for (const face of faces) {
    const [last, does] = [found.at(-1), effects(face).join(", ")];
    if (last?.result === face.result && last.does === does) last.dice.push(face.die);
    else found.push({ result: face.result, does, dice: [face.die] });
  }
  return found.reverse();
}

/** @param {Face[]} faces @param {boolean} powerUps Whether they count against this enemy. @param {number} [rolled] */
const faceTable = (faces, powerUps, rolled) =>
  h(
    "table.lost-faces",
    h(
      "caption",
      powerUps ? "The next roll, with your power-ups" : "The next roll: power-ups do not count",
      rolled && h("span", "Outlined: last roll"),
    ),
    h(
      "tr",
      ["Die", "Result", "Effect", "Chance"].map((name) => h("th", { scope: "col" }, name)),
    ),
    runs(faces).map(({ result, does, dice }) => {
      const share = Math.round((100 * dice.length) / faces.length);
      return h(
        "tr",
        { class: [result, dice.includes(rolled ?? 0) && "rolled"] },
        h("th", { scope: "row" }, dice.length > 1 ? `${dice[0]}–${dice.at(-1)}` : dice[0]),
        h("td", sign(result), RESULTS[result]),
        h("td", does || "–"),
        h("td", h("i", { style: { width: `${share * 0.06}em` } }), `${share}%`),
      );
    }),
  );

/** @param {Context} context @param {Battle} battle @param {GameEvent[]} events Those of this turn. @param {GameEvent[]} latest What the last move did. */
export function battleView(context, battle, events, latest) {
  const told = latest.filter(
    ({ type, low_roll }) => low_roll || !["battle_rolled", "enemy_met", "engaged"].includes(type),
  );
  const { content, state } = context;
  const { health, wins_needed, leaves_after } = cardOf(content, battle.enemy);
  const roll = events.slice(events.findLastIndex(({ type }) => type === "enemy_met")).findLast(isRoll);
  const misses = wins_needed ?? leaves_after;
  return h(
    "div.lost-battle",
    cardFace(content, battle.enemy, true),
    h(
      "div.lost-duel",
      h(
        "div.lost-foe",
        h("h2", battle.engaged ? "Fighting " : "Ahead: ", h("bdi", nameOf(content, battle.enemy))),
        health && pips(battle.health ?? health, health, "health"),
        wins_needed && pips(battle.hits, wins_needed, "hits"),
        misses && pips(battle.misses, misses, "misses"),
      ),
      h("div.lost-roll", die(roll), roll ? reading(context, roll) : h("p", h("small", "No roll yet"))),
    ),
    told.length > 0 && h("p.lost-recap", told.map(({ text }) => text).join(" ")),
    faceTable(state.faces, Boolean(health), roll?.result && roll.die),
  );
}
