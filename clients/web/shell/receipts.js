// The signed receipts of the games that this browser's player has played to the end.

/** @import { Game } from "./types.js" */
import { ownSeats } from "./game-info.js";
import { recall, remember } from "./prefs.js";

// About 300 kB, of the 5 MB that a browser stores for a site.
const MOST_KEPT = 500;

/** @typedef {{ game: string, receipt: string }} Kept */

const allKept = () => recall("receipts", /** @type {Kept[]} */ ([]));

/** Oldest first. @param {...string} games */
export function receiptsOf(...games) {
  const wanted = new Set(games);
  return allKept().flatMap(({ game, receipt }) => (wanted.has(game) ? [receipt] : []));
}

/** What a receipt vouches for, whichever key signed it. @param {string} receipt */
const payloadOf = (receipt) => receipt.split(".")[1];

/**
 * A receipt never replaces another for the same game: two that disagree are the proof that it was rewritten.
 * @param {string} game @param {string | null | undefined} receipt
 */
export function keepReceipt(game, receipt) {
  if (!receipt || receiptsOf(game).some((kept) => payloadOf(kept) === payloadOf(receipt))) return;
  remember("receipts", [...allKept(), { game, receipt }].slice(-MOST_KEPT));
}

/** @param {Game} game */
export function keepOwnReceipt(game) {
  if (ownSeats(game).length) keepReceipt(game.id, game.live?.receipt);
}
