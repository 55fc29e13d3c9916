/**
 * The folder that draws each ruleset. One that is not listed gets its plug-in's own table, or else the plain one.
 * @type {Record<string, () => Promise<{ default: import("../shell/types.js").GameModule }>>}
 */
export const GAMES = {
  "solus-grid": () => import("./grid/index.js"),
  "power-grid": () => import("./grid/index.js"),
  "solus-lost": () => import("./lost/index.js"),
  "solar-175": () => import("./solar/index.js"),
};
