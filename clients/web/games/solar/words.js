// The names of things, from the game's content.

/** @import { Content, Space } from "./types.js" */
import { titled } from "../../shell/widgets.js";

/** @template {{ id: string }} T @param {T[] | undefined} items @param {string | null | undefined} id */
export const byId = (items, id) => items?.find((each) => each.id === id);

/** @param {{ id: string, name: string }[] | undefined} items @param {string} id */
export const nameOf = (items, id) => byId(items, id)?.name ?? titled(id);

/** @param {Content} content @param {string} id */
export const placeName = (content, id) => nameOf(content.components.locations, id);

/** @param {Content} content */
export const allShips = ({ components }) => [components.starting_ship, ...(components.ships ?? [])];

/** @param {string} worker */
export const workerName = (worker) => (worker === "ned" ? "NED" : worker.replace("_", " "));

/** @param {Content} content @param {{ job: string, ship?: string | null }} at */
export const jobName = (content, { job, ship }) =>
  nameOf(content.printed.jobs, job) + (ship ? ` ${nameOf(allShips(content), ship)}` : "");

/** @param {Content} content @param {Space} at */
export const spaceName = (content, at) =>
  `${jobName(content, at)}: ${byId(content.printed.jobs, at.job)?.spaces[at.space ?? 0].join(" or ")} space`;

/** @param {{ job: string, ship?: string | null }} at */
export const jobKey = ({ job, ship }) => `job:${job}:${ship ?? ""}`;

/** A command from the server leaves out a space of 0. @param {Space} at */
export const spaceKey = ({ job, ship, space = 0 }) => `space:${job}:${ship ?? ""}:${space}`;

/** A section that the rulebook's text lacks has no title of its own. @param {import("./types.js").Section} section */
export const sectionName = ({ number, title, content }) =>
  content === "not_in_rulebook" ? `Section ${number}` : `${number}. ${title}`;

/** @param {number} amount */
export const signed = (amount) => (amount < 0 ? `−${-amount}` : `+${amount}`);

/** @type {Record<string, string>} */
export const SOURCES = {
  presence: "Zones",
  bases: "Bases",
  funding: "Funding",
  military: "Military",
  credits: "Credits",
  ore: "Ore",
  influence_cards: "Influence cards",
  power: "Power",
  unpaid_loans: "Unpaid loans",
};

/** @param {Record<string, number>} score */
export const breakdown = (score) =>
  Object.entries(SOURCES)
    .filter(([source]) => score[source])
    .map(([source, name]) => `${name} ${score[source]}`)
    .join(" · ");
