// The layout around ordinary pages, with the site's header.

/** @import { Child } from "./dom.js" */
/** @import { Route, ShownRules } from "./types.js" */
import { request } from "./api.js";
import { h } from "./dom.js";
import { markdown } from "./markdown.js";
import { refusedNotice } from "./player.js";
import { applyStyle, recall, STYLES } from "./prefs.js";
import { loadGame } from "./records.js";
import { dialog } from "./screen.js";
import { choice } from "./widgets.js";

/** @type {Route[]} */
let routes = [];

/** The router gives its pages here, since they import this module and so it cannot import them. @param {Route[]} all */
export function setRoutes(all) {
  routes = all;
}

/** A link to each page that has a `link`, for the site's header and a table's menu. */
export const siteLinks = () =>
  routes.map(({ path, link }) => {
    const [label, href] = [typeof link === "function" ? link() : link, `#/${path}`];
    const current = location.hash.split("?")[0] === href;
    return label && h("a.button", { key: path, href, "aria-current": current ? "page" : null }, label);
  });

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
      h("nav.tools", { "aria-label": "Site" }, siteLinks(), h("button", { onclick: loadGame }, "Load")),
    ),
    h("main", refusedNotice(), content),
    h(
      "footer.row.centred",
      h(
        "button.quiet",
        { key: "style", onclick: () => applyStyle(other), title: "Change the visual style" },
        STYLES[other],
      ),
      h("a", { href: "/docs" }, "API"),
    ),
  );
}

/** By default without what a campaign has to unlock. @param {string} ruleset @param {ShownRules} [shown] */
export async function showRules(ruleset, { spoilers = false, more } = {}) {
  const response = await request("GET", `/v1/rulesets/${ruleset}/rules`, { query: { spoilers } });
  const rules = markdown(await response.text());
  dialog("Rules", () => h("div.prose", rules, more), "wide");
}
