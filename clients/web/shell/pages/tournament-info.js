// What the tournament pages share: the shapes that the API gives, and the words for them.

import { withQuery } from "../api.js";
import { counted } from "../widgets.js";

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} name
 * @property {string} ruleset
 * @property {string} host
 * @property {"waiting" | "playing" | "finished" | "abandoned"} status
 * @property {"swiss" | "round_robin"} format
 * @property {string} deals
 * @property {number} table_seats
 * @property {string} visibility
 * @property {boolean} rated
 * @property {number | null} turn_seconds
 * @property {number} entrant_count
 * @property {number} round
 * @property {number | null} planned_rounds
 * @property {number} version
 * @property {string} updated_at
 */

/**
 * @typedef {object} Standing
 * @property {number} rank
 * @property {number} entrant
 * @property {string} name
 * @property {string | null} player
 * @property {string | null} bot
 * @property {number} points
 * @property {number[]} tiebreak
 * @property {number} games
 * @property {number} byes
 * @property {"withdrawn" | "forfeited" | "absent" | null} left
 */

/** @typedef {{ entrant: number, place: number | null, score: number | null, points: number | null, absent?: boolean }} Seat */
/** @typedef {{ id: string, status: string, seats: Seat[] }} Table */
/** @typedef {{ number: number, status: string, games: Table[], byes: number[] }} Round */

/**
 * @typedef {object} Details
 * @property {Record<string, unknown>} options
 * @property {number | null} bank_seconds
 * @property {{ from: string, to: string } | null} night
 * @property {string} on_timeout
 * @property {boolean} advice
 * @property {number} watch_delay_seconds
 * @property {number | null} max_absences
 * @property {string[]} tiebreaks
 * @property {Standing[]} standings
 * @property {Round[]} rounds
 * @property {{ entrant: number, left: Standing["left"], game: string | null } | null} you
 * @property {string} [invite]
 * @property {string} [watch_key]
 */

/** @typedef {Summary & Details} Tournament */

/** @type {[Summary["format"], string][]} */
export const FORMATS = [
  ["swiss", "Swiss"],
  ["round_robin", "Round robin"],
];

/** @param {string} id @param {import("../api.js").Query} [query] */
export const tournamentLink = (id, query) => withQuery(`#/tournaments/${id}`, query);

/** @param {Summary} tournament */
export const progressOf = ({ status, round, planned_rounds }) =>
  ({
    waiting: "Open for entries",
    playing: round ? `Round ${round}${planned_rounds ? ` of ${planned_rounds}` : ""}` : "Starting",
    finished: "Finished",
    abandoned: "Called off",
  })[status];

/** @param {Summary} tournament */
export const factsOf = ({ format, deals, rated, entrant_count }) => [
  format === "swiss" ? "Swiss" : "round robin",
  deals === "duplicate" && "duplicate deals",
  rated && "rated",
  counted(entrant_count, "entrant"),
];
