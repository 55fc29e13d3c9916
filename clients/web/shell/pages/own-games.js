// The visitor's own games for the lobby, with those that wait for them first.

/** @import { Query } from "../api.js" */
/** @import { Game } from "../types.js" */
import { get, Problem } from "../api.js";
import { mySeats } from "../game-info.js";
import { me } from "../player.js";
import { demandOf } from "./game-row.js";

// The most that the API gives in one page.
const MOST = 200;

/** The games that match any of the queries, each once. @param {Query[]} queries @param {number} limit @param {AbortSignal} signal */
async function anyOf(queries, limit, signal) {
  if (!me()) return { games: [], more: false };
  try {
    /** @type {{ items: Game[], next: string | null }[]} */
    const pages = await Promise.all(queries.map((query) => get("/v1/games", { ...query, limit }, signal)));
    const byId = new Map(pages.flatMap(({ items }) => items).map((game) => [game.id, game]));
    return { games: [...byId.values()], more: limit < MOST && pages.some(({ next }) => next) };
  } catch (error) {
    // The page says that the server does not know the player.
    if (error instanceof Problem && error.status === 401) return { games: [], more: false };
    throw error;
  }
}

/** @param {string[]} statuses */
const playedOrHosted = (statuses) =>
  statuses.flatMap((status) => [
    { status, player: "me" },
    { status, host: "me" },
  ]);

/** @param {Game} a @param {Game} b */
const latestFirst = (a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at);

/** When this player's first clock runs out, or later than any date if none runs. @param {Game} game */
function deadlineOf(game) {
  const own = game.live?.deadlines.filter(({ seat }) => mySeats(game).includes(seat)) ?? [];
  return Math.min(Number.MAX_SAFE_INTEGER, ...own.map(({ at }) => Date.parse(at)));
}

/** Those that wait for the player come first, the most urgent at the top. @param {AbortSignal} signal */
export async function unfinishedGames(signal) {
  const { games } = await anyOf([{ my_turn: true }, ...playedOrHosted(["playing", "waiting"])], MOST, signal);
  const idle = (/** @type {Game} */ game) => Number(!demandOf(game));
  return games.sort((a, b) => idle(a) - idle(b) || deadlineOf(a) - deadlineOf(b) || latestFirst(a, b));
}

/** @param {number} limit @param {AbortSignal} signal */
export async function pastGames(limit, signal) {
  const { games, more } = await anyOf(playedOrHosted(["finished", "abandoned"]), limit, signal);
  const abandoned = (/** @type {Game} */ game) => Number(game.status === "abandoned");
  games.sort((a, b) => abandoned(a) - abandoned(b) || latestFirst(a, b));
  return { items: games.slice(0, limit), next: more || games.length > limit };
}
