// The addresses of the shell's own pages.

/** @import { Game } from "./types.js" */
import { withQuery } from "./api.js";

/** @param {string} id @param {import("./api.js").Query} [query] */
export const gameLink = (id, query, page = "") => withQuery(`#/games/${id}${page}`, query);

/** @param {string} id */
export const playerLink = (id) => `#/players/${id}`;

/** The New game page, filled in with this game's settings. @param {Game} game @param {string | null} watch */
export const rematchLink = (game, watch) => withQuery(`#/new/${game.ruleset}`, { like: game.id, watch });

/** @param {Pick<Game, "id">} game */
export function openGame(game) {
  location.hash = gameLink(game.id);
}
