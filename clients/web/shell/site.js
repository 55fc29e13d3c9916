// The layout around ordinary pages, and the actions that several pages offer.

/** @import { Child } from "./dom.js" */
/** @import { Game, ShownRules } from "./types.js" */
import { asPlayer, gamePath, post, request, withQuery } from "./api.js";
import { h } from "./dom.js";
import { markdown } from "./markdown.js";
import { applyStyle, pace, recall, STYLES } from "./prefs.js";
import { dialog, run } from "./screen.js";
import { choice } from "./widgets.js";

export const brand = () =>
  h(
    "a.brand",
    { href: "#/", "aria-label": "Turnbook lobby" },
    h(
      "svg",
      { viewBox: "-16 -16 32 32", "aria-hidden": true },
      h("ellipse", { rx: 15, ry: 6.5, transform: "rotate(-30)" }),
      h("path", { d: "M0-14L2.600-2.600L14 0L2.600 2.600L0 14L-2.600 2.600L-14 0L-2.600-2.600Z" }),
    ),
    h("span", "Turnbook"),
  );

export const styleChoice = () =>
  choice("Visual style", Object.entries(STYLES), recall("style", "retro"), applyStyle);

/** Wraps content in the site's layout. A game's table uses Frame instead. @param {...Child} content */
export function sitePage(...content) {
  const other = recall("style", "retro") === "retro" ? "classic" : "retro";
  return h(
    "div.site",
    h(
      "header.bar",
      brand(),
      h(
        "nav.tools",
        { "aria-label": "Site" },
        h("button", { onclick: loadGame }, "Load"),
        h(
          "button",
          { key: "style", onclick: () => applyStyle(other), title: "Change the visual style" },
          STYLES[other],
        ),
        h("a.button.wide-only", { href: "/docs" }, "API"),
      ),
    ),
    h("main", content),
  );
}

/** @param {string} id @param {import("./api.js").Query} [query] */
export const gameLink = (id, query, page = "") => withQuery(`#/games/${id}${page}`, query);

/** @param {Game} game */
export function openGame(game) {
  location.hash = gameLink(game.id);
}

/** By default without what a campaign has to unlock. @param {string} ruleset @param {ShownRules} [shown] */
export async function showRules(ruleset, { spoilers = false, more } = {}) {
  const response = await request("GET", `/v1/rulesets/${ruleset}/rules`, { query: { spoilers } });
  const rules = markdown(await response.text());
  dialog("Rules", () => h("div.prose", rules, more), "wide");
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Game} game @param {string | null} watch */
export async function saveGame(game, watch) {
  const record = await request("GET", `${gamePath(game.id)}/record`, { query: { watch } });
  download(await record.blob(), `${game.ruleset}-${game.id.slice(0, 8)}-v${game.version}.json`);
}

export function loadGame() {
  const picker = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".json,application/json",
  });
  picker.onchange = () =>
    run(async () => {
      const file = picker.files?.[0];
      if (!file) return;
      // The save of a private game stays private. Zero bytes are dropped so that UTF-16 matches too.
      const secret = /"visibility"\s*:\s*"private"/.test((await file.text()).replaceAll("\0", ""));
      const query = { pace_ms: pace(), visibility: secret ? "private" : null };
      try {
        openGame(await asPlayer(recall("name", ""), () => post("/v1/games/import", file, query)));
      } catch (error) {
        throw new Error(`${file.name} was not loaded. ${/** @type {Error} */ (error).message}`);
      }
    });
  picker.click();
}
