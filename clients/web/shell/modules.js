// Loads a ruleset's folder, and fills in defaults for the parts that it leaves out.
// This imports every folder, so only the router and its pages may import it.

/** @import { GameModule } from "./types.js" */
import { GAMES } from "../games/registry.js";
import { get } from "./api.js";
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

/** @type {string[] | undefined} */
let plugInTables;

/** Pages that list every game call these, so a fault in one must not reach them. */
const LISTED = /** @type {const} */ (["blurb", "cover", "summary"]);

/** A plug-in's own table. Empty if it has none, or if it fails to load. @param {string} ruleset @returns {Promise<GameModule>} */
async function plugInModule(ruleset) {
  plugInTables ??= await get("/web/plug-ins.json");
  if (!plugInTables?.includes(ruleset)) return {};
  try {
    const own = { ...(await import(`../plug-ins/${ruleset}/index.js`)).default };
    for (const name of LISTED) own[name] &&= guarded(own[name]);
    return {
      ...own,
      styles: [...(own.styles ?? [])].map((url) => new URL(url)),
      pages: [...(own.pages ?? [])],
    };
  } catch (error) {
    reportError(error);
    return {};
  }
}

/** @param {(given: unknown) => unknown} part */
const guarded = (part) => (/** @type {unknown} */ given) => {
  try {
    return part(given);
  } catch (error) {
    reportError(error);
    return undefined;
  }
};

/** @param {string} ruleset @returns {Promise<Loaded>} */
export async function moduleOf(ruleset) {
  const own = Object.hasOwn(GAMES, ruleset) ? (await GAMES[ruleset]()).default : await plugInModule(ruleset);
  await Promise.all((own.styles ?? []).map(addStyles));
  return { table: plainTable, setup: plainSetup, secrets: () => true, ...own };
}
