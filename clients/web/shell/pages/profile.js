// Anyone's public page: their ratings, how those have moved, and their games.

/** @import { Game, Page, Ruleset } from "../types.js" */
import { get, withQuery } from "../api.js";
import { block } from "../chat.js";
import { h } from "../dom.js";
import { card, dateOf } from "../forms.js";
import { moduleOf } from "../modules.js";
import { me } from "../player.js";
import { lineChart } from "../results.js";
import { dialog } from "../screen.js";
import { sitePage } from "../site.js";
import { counted } from "../widgets.js";
import { gameRow } from "./game-row.js";

const PAGE = 12;

/** @typedef {{ ruleset: string, rank: number, rating: number, games: number, wins: number, provisional: boolean }} Rating */

/** @param {string} player @param {Rating} rating @param {string} name @param {AbortSignal} signal */
async function ratingCard(player, rating, name, signal) {
  const query = { ruleset: rating.ruleset, limit: 200 };
  /** @type {{ before: number, rating: number }[]} */
  const changes = (await get(`/v1/players/${player}/rating-history`, query, signal)).items.toReversed();
  const skipped = Math.max(0, rating.games - changes.length);
  const points = [changes[0]?.before ?? rating.rating, ...changes.map((each) => each.rating)].map(
    (value, i) => [skipped + i, value],
  );
  return card(
    name,
    h(
      "p",
      h("b.place", rating.rating),
      ` · rank ${rating.rank} · ${counted(rating.wins, "win")} in ${counted(rating.games, "game")}`,
      rating.provisional && " · provisional",
    ),
    lineChart(
      { title: "Rating", x: "Rated games", fromZero: false, series: [{ name: "Rating", points }] },
      [],
    ),
  );
}

/** @param {string} handle @param {Ruleset[]} rulesets */
const invite = (handle, rulesets) =>
  dialog("Invite to which game?", () =>
    h(
      "div.menu",
      rulesets.map(
        ({ id, name, max_seats }) =>
          max_seats > 1 && h("a.button", { href: withQuery(`#/new/${id}`, { with: handle }) }, name),
      ),
    ),
  );

/** @type {Page} */
export async function profilePage({ params, signal }) {
  const [player, catalogue] = await Promise.all([
    params.id.startsWith("@")
      ? get("/v1/players", { handle: params.id.slice(1) }, signal)
      : get(`/v1/players/${encodeURIComponent(params.id)}`, {}, signal),
    get("/v1/rulesets", {}, signal),
  ]);
  /** @type {Ruleset[]} */
  const rulesets = catalogue.items;
  const nameOf = (/** @type {string} */ ruleset) =>
    rulesets.find(({ id }) => id === ruleset)?.name ?? ruleset;
  const modules = new Map(
    await Promise.all(rulesets.map(async ({ id }) => /** @type {const} */ ([id, await moduleOf(id)]))),
  );
  const games = { items: /** @type {Game[]} */ ([]), next: /** @type {string | null} */ (null) };
  async function loadGames() {
    const page = await get("/v1/games", { player: player.id, limit: PAGE, cursor: games.next }, signal);
    Object.assign(games, { items: [...games.items, ...page.items], next: page.next });
  }
  const [ratings] = await Promise.all([
    Promise.all(
      player.ratings.map((/** @type {Rating} */ each) =>
        ratingCard(player.id, each, nameOf(each.ruleset), signal),
      ),
    ),
    loadGames(),
  ]);
  const own = player.id === me()?.id;
  document.title = `${player.name} · Turnbook`;

  return () =>
    sitePage(
      h(
        "div.page-head",
        h("h1", h("bdi", player.name)),
        h("p", player.handle ? `@${player.handle}` : "A guest", ` · here since ${dateOf(player.created_at)}`),
        h(
          "div.row",
          own && h("a.button", { href: "#/account" }, "Account"),
          !own &&
            player.handle &&
            h("button.primary", { onclick: () => invite(player.handle, rulesets) }, "Invite to a game"),
          !own && me() && h("button.quiet", { onclick: () => block(player.id, player.name) }, "Block"),
        ),
      ),
      ratings.length ? h("div.columns", ratings) : h("p.muted", "No rated games yet."),
      h(
        "section.game-list.own-games",
        { "aria-label": "Games" },
        h("h2", "Games"),
        games.items.length
          ? h(
              "ul",
              games.items.map((game) => gameRow(game, nameOf(game.ruleset), modules.get(game.ruleset))),
            )
          : h("p.muted", "None to show."),
        games.next && h("button.quiet", { onclick: loadGames }, "Show more"),
      ),
    );
}
