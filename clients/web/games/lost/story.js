// What the log knows and the state does not: where the last card was flipped, and what came of it.

/** @import { GameEvent } from "../../shell/types.js" */
/** @import { Context } from "./types.js" */
import { isMove } from "../../shell/game-info.js";

/** @type {Record<string, "major" | "minor" | "hidden">} */
const WEIGHTS = {
  decision_opened: "hidden",
  artifact_gained: "major",
  homelink_gained: "major",
  battle_ended: "major",
  game_ended: "major",
  card_accepted: "minor",
  card_discarded: "minor",
  deck_shuffled: "minor",
  declined: "minor",
  enemy_met: "minor",
};

/** @param {GameEvent} event */
export function weight(event) {
  if (event.type === "card_flipped") return event.pushed ? "major" : "heading";
  if (event.type === "card_dealt") return event.card ? "minor" : "hidden";
  return WEIGHTS[event.type];
}

/** @param {GameEvent} event */
export const isRoll = (event) => "die" in event;

/** The newest flip, every event since, and those of the newest move. Undone moves are left out. @param {Context} context */
export function story({ entries, game }) {
  const moves = entries.filter((entry) => isMove(entry) && (entry.undone_by ?? Infinity) > game.version);
  const flips = (/** @type {GameEvent} */ event) => event.type === "card_flipped";
  const from = moves.findLastIndex(({ events }) => events.some(flips));
  const events = from < 0 ? [] : moves.slice(from).flatMap((move) => move.events);
  const since = events.slice(events.findLastIndex(flips));
  return {
    flip: since.at(0),
    since,
    latest: (moves.at(-1)?.events ?? []).filter((event) => since.includes(event)),
  };
}
