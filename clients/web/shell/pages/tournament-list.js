// The tournaments that a visitor can enter or follow.

/** @import { Page, Ruleset } from "../types.js" */
/** @import { Summary } from "./tournament-info.js" */
import { get } from "../api.js";
import { h } from "../dom.js";
import { ago } from "../forms.js";
import { me } from "../player.js";
import { sitePage } from "../site.js";
import { factsOf, progressOf, tournamentLink } from "./tournament-info.js";

const PAGE_SIZE = 20;

/** @type {Page} */
export async function tournamentsPage({ signal }) {
  /** @param {import("../api.js").Query} query @returns {Promise<{ items: Summary[], next: string | null }>} */
  const fetched = (query) => get("/v1/tournaments", { ...query, limit: PAGE_SIZE }, signal);
  const asked = [
    { heading: "You have entered", query: { player: "me" }, own: true },
    { heading: "You host", query: { host: "me" }, own: true },
    { heading: "Open for entries", query: { status: "waiting" } },
    { heading: "Under way", query: { status: "playing" } },
    { heading: "Finished", query: { status: "finished" } },
  ];
  // This comes first, since it finds out whether the server still knows this browser's player.
  /** @type {Ruleset[]} */
  const rulesets = (await get("/v1/rulesets", {}, signal)).items;
  const lists = await Promise.all(
    asked
      .filter(({ own }) => !own || me())
      .map(async (list) => ({ ...list, ...(await fetched(list.query)) })),
  );
  document.title = "Tournaments · Turnbook";

  /** @param {Summary} tournament */
  function row(tournament) {
    const game = rulesets.find(({ id }) => id === tournament.ruleset)?.name ?? tournament.ruleset;
    const facts = [game, ...factsOf(tournament), ago(tournament.updated_at)];
    return h(
      "li",
      { key: tournament.id },
      h(
        "a.game-row",
        { href: tournamentLink(tournament.id) },
        h("span", h("strong", h("bdi", tournament.name))),
        h("span.tag", progressOf(tournament)),
        h("span.players.muted", facts.filter(Boolean).join(" · ")),
      ),
    );
  }

  /** @param {(typeof lists)[number]} list */
  async function showMore(list) {
    const cursor = list.next;
    const { items, next } = await fetched({ ...list.query, cursor });
    if (list.next === cursor) Object.assign(list, { items: [...list.items, ...items], next });
  }

  return () => {
    const shown = new Set();
    const sections = lists.map((list) => {
      const items = list.items.filter(({ id }) => !shown.has(id) && shown.add(id));
      return (
        (items.length > 0 || list.next) &&
        h(
          "section.game-list",
          { key: list.heading, "aria-label": list.heading },
          h("h2", list.heading),
          h("ul", items.map(row)),
          list.next && h("button.quiet", { onclick: () => showMore(list) }, "Show more"),
        )
      );
    });
    return sitePage(
      h(
        "div.tournament-head",
        h(
          "div.page-head",
          h("h1", "Tournaments"),
          h("p", "Swiss and round robin, for people and bots. The server seats every round."),
        ),
        h("a.button.primary", { href: "#/tournaments/new" }, "New tournament"),
      ),
      shown.size ? sections : h("p.card.muted", "There are no tournaments yet."),
    );
  };
}
