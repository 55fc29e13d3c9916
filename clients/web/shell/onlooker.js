// The Context of someone who only looks at a table, in a replay or on the TV.

/** @import { Context, Entry, Game } from "./types.js" */

const refuse = () => Promise.reject(new Error("You are only watching."));

/** @param {Game} game @param {any} content @param {Entry[]} entries @param {boolean} replay @returns {Context} */
export const onlooker = (game, content, entries, replay) => ({
  game,
  state: game.state,
  content,
  entries,
  seat: null,
  offers: [],
  myTurn: false,
  replay,
  draft: {},
  hint: null,
  send: refuse,
  preview: refuse,
  order: refuse,
  peek: () => undefined,
  refusal: () => undefined,
});
