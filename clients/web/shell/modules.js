// Loads a ruleset's folder, and fills in defaults for the parts that it leaves out.
// This imports every folder, so only the router and its pages may import it.

/** @import { GameModule } from "./types.js" */
import { GAMES } from "../games/registry.js";
import { plainSetup, plainTable } from "./plain.js";

/** @typedef {GameModule & Required<Pick<GameModule, "table" | "setup" | "secrets">>} Loaded */

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @param {URL} url */
function addStyles({ href }) {
  if (!sheets.has(href)) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    sheets.set(href, new Promise((done) => Object.assign(link, { onload: done, onerror: done })));
    document.head.append(link);
  }
  return sheets.get(href);
}

/** @param {string} ruleset @returns {Promise<Loaded>} */
export async function moduleOf(ruleset) {
  const own = Object.hasOwn(GAMES, ruleset) ? (await GAMES[ruleset]()).default : {};
  await Promise.all((own.styles ?? []).map(addStyles));
  return { table: plainTable, setup: plainSetup, secrets: () => true, ...own };
}
