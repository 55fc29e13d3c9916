// A ruleset's details from the API, fetched once for each page load.

/** @import { Ruleset } from "./types.js" */
import { get } from "./api.js";

/** @type {Map<string, Ruleset>} */
const cache = new Map();

/** @param {string} id @returns {Promise<Ruleset>} */
export async function rulesetOf(id) {
  const ruleset = cache.get(id) ?? (await get(`/v1/rulesets/${encodeURIComponent(id)}`));
  cache.set(id, ruleset);
  return ruleset;
}
