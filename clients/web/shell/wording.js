// The API's sentences, put in a player's words. The API counts seats from 0 and speaks of versions and fields.

/** @import { Entry, Game, GameEvent } from "./types.js" */
import { h } from "./dom.js";

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} text @param {{ name: string }[]} seats */
export function isolated(text, seats) {
  const names = seats
    .map(({ name }) => name)
    .filter((name) => /[\u0590-\u08ff\u200f\ufb1d-\ufeff]/.test(name));
  if (!names.length) return text;
  const escaped = names
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(${escaped.join("|")})`)).map((part, i) => (i % 2 ? h("bdi", part) : part));
}

/** Each pattern is anchored to the sentence's own words, so that it cannot match inside a name. @type {Record<string, [RegExp, string]>} */
const REWORDED = {
  undone: [/, to version \d+((, after [a-z ]+)?\.)$/, "$1"],
  undo_requested: [/ go back to version \d+((, past [a-z ]+)?\.)$/, " undo$1"],
  seat_taken: [/ takes seat \d+\.$/, " takes a seat."],
  seat_freed: [/, and seat \d+ is open again\.$/, ", and the seat is open again."],
  seat_declined: [/^.*$/, "An invited player declines their seat."],
  seat_cleared: [/^.*$/, "The host frees a seat."],
  seat_filled: [/^The host gives seat \d+/, "The host gives a seat"],
};

/** An event of a game or a campaign, as a sentence. @param {GameEvent} event */
export function sentenceOf({ type, text, origin }) {
  if (type === "game_copied")
    return origin.kind === "import" ? "The saved game is loaded." : "Play goes on from here, as a new game.";
  return Object.hasOwn(REWORDED, type) ? text.replace(...REWORDED[type]) : text;
}

/** What the clock does for a seat that is out of time. @param {Game} game */
export const timeoutMove = (game) =>
  game.on_timeout === "plain" ? "the plainest move was made" : "a bot chose";

/** Says that a move was not made by hand. @param {Entry} move @param {Game} game */
export const madeBy = (move, game) =>
  move.via ? " (standing order)" : move.by === "clock" && ` (out of time, so ${timeoutMove(game)})`;

/** @type {Record<string, string>} */
const REFUSALS = {
  not_found: "There is nothing at this link. It may be mistyped, or private, or its key may have changed.",
  stale_prompt: "The game has moved on, so that was not sent. Have another look.",
  undo_needs_consent: "That cannot be undone, because someone has moved since or something hidden was seen.",
  invalid_undo_target: "That move can no longer be undone.",
  no_undo_request: "That request to undo is no longer open.",
  no_proposal: "That proposal is no longer open.",
  seat_taken: "Someone else has taken the seat.",
  seat_kept: "That seat is kept for someone else.",
  seat_open: "That seat is open already.",
};

/** The fields that a player types, by the last step of their pointer. @type {Record<string, string>} */
const FIELDS = {
  name: "name",
  title: "title",
  seed: "seed",
  signup_key: "sign-up key",
  handle: "handle",
  password: "password",
  url: "address",
  text: "message",
  redirect_uri: "app's address",
};

/** @param {{ code: string, detail: string, errors?: { pointer: string, detail: string }[] }} problem */
export function refusalOf({ code, detail, errors: [fault] = [] }) {
  const field = fault && FIELDS[fault.pointer.split("/").at(-1) ?? ""];
  if (field) return fault.detail.replace(/^(Expected )?/, `That ${field} cannot be used. It needs `);
  if (/^(Seat \d+ is not|You have resigned seat)/.test(detail)) return "That seat is not yours.";
  if (code === "unauthenticated" && /token/.test(detail)) return "This server does not know your player.";
  if (code === "blocked") return "That player has blocked you.";
  return REFUSALS[code] ?? detail;
}
