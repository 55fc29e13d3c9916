// Routes live after the #, so invites and watch keys in links reach no server's log.

/** @import { Route } from "./types.js" */
import { showTitle, startAlerts } from "./alerts.js";
import { Problem } from "./api.js";
import { h } from "./dom.js";
import { moduleOf } from "./modules.js";
import { PAGES } from "./pages/index.js";
import { tvPage } from "./pages/tv.js";
import { changedElsewhere, notePlayerShown } from "./player.js";
import { applyStyle } from "./prefs.js";
import { afterDraw, closeDialogs, show } from "./screen.js";
import { setRoutes, sitePage } from "./site.js";

/** @param {Route[]} pages @param {string[]} parts */
function match(pages, parts) {
  for (const { path, page } of pages) {
    const wanted = path.split("/").filter(Boolean);
    if (wanted.length === parts.length && wanted.every((part, i) => part[0] === ":" || part === parts[i])) {
      const named = wanted.flatMap((part, i) => (part[0] === ":" ? [[part.slice(1), parts[i]]] : []));
      return { page, params: Object.fromEntries(named) };
    }
  }
  return null;
}

const isBare = window !== top || location.pathname.startsWith("/tv");
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  // The bare TV may be in another site's frame, so no address can turn it into a page with a button.
  const [path, search] = isBare ? ["", location.search] : location.hash.slice(1).split("?");
  const parts = path.split("/").filter(Boolean);
  notePlayerShown();
  closeDialogs();
  showTitle("Turnbook");
  show(() => h("main.loading", { "aria-busy": true }, h("p", "Loading…")));
  try {
    const found =
      match(isBare ? [{ path: "", page: tvPage(true) }] : PAGES, parts) ??
      match((await moduleOf(parts[0])).pages ?? [], parts.slice(1));
    if (!found) throw new Problem(404, "not_found", "There is no such page.");
    const view = await found.page({ params: found.params, query: new URLSearchParams(search), signal });
    if (signal.aborted) return;
    afterDraw(() => scrollTo(0, 0));
    show(view);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Problem)) reportError(error);
    const buttons = [
      h("a.button.primary", { href: "#/" }, "Back to the lobby"),
      h("button", { onclick: route }, "Try again"),
    ];
    const reason = error instanceof Error ? error.message : "";
    show(() =>
      sitePage(
        h("div.card.narrow.stack", h("h1", "That did not open"), h("p", reason), h("div.row", buttons)),
      ),
    );
  }
}

if (location.pathname.includes("/oauth")) {
  history.replaceState(null, "", `/#/authorize?${new URLSearchParams(location.search)}`);
}
if (!isBare) startAlerts();
applyStyle();
setRoutes(PAGES);
addEventListener("hashchange", route);
addEventListener("storage", () => changedElsewhere() && route());
route();
