// The front page: your own games, those that can be played here, and those that are open, live or finished.

/** @import { Child } from "../dom.js" */
/** @import { Loaded } from "../modules.js" */
/** @import { Game, Page, Ruleset } from "../types.js" */
import { onNotice, showTitle } from "../alerts.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { playerLink } from "../links.js";
import { moduleOf } from "../modules.js";
import { dialog, redraw } from "../screen.js";
import { showRules, sitePage } from "../site.js";
import { demandOf, gameRow } from "./game-row.js";
import { pastGames, unfinishedGames } from "./own-games.js";

const [PAGE, MOST, REFRESH_MS] = [6, 96, 5000];

/** @param {Ruleset} ruleset */
async function showLeaders(ruleset) {
  /** @type {{ items: { rank: number, name: string, player: string | null, rating: number, games: number, wins: number, provisional: boolean }[] }} */
  const { items } = await get(`/v1/rulesets/${ruleset.id}/leaderboard`);
  const head = h(
    "tr",
    ["Rank", "Player", "Rating", "Games", "Wins"].map((name) => h("th", name)),
  );
  const rows = items.map((each) =>
    h(
      "tr",
      [
        each.rank,
        each.player
          ? h("a", { href: playerLink(each.player) }, h("bdi", each.name))
          : [h("bdi", each.name), " (bot)"],
        `${each.rating}${each.provisional ? "?" : ""}`,
        each.games,
        each.wins,
      ].map((cell) => h("td", cell)),
    ),
  );
  dialog(`${ruleset.name} ratings`, () =>
    rows.length
      ? [
          h("table", head, rows),
          items.some((each) => each.provisional) &&
            h(
              "p.muted",
              "A rating with ? is provisional: it rests on few games, and still rises just by playing.",
            ),
        ]
      : h("p", "Nobody has finished a rated game yet."),
  );
}

/** @param {Ruleset} ruleset @param {Loaded | undefined} module */
function tile(ruleset, module) {
  const { id, name, min_seats, max_seats } = ruleset;
  return h(
    "li.tile.card",
    h("div.cover", { "aria-hidden": true }, module?.cover?.(id)),
    h("h2", name),
    h("p.muted", max_seats === 1 ? "Solo" : `${min_seats} to ${max_seats} players, bots or people`),
    h("p.grow", module?.blurb?.(id)),
    h(
      "div.row",
      h("a.button.primary", { href: `#/new/${id}`, "aria-label": `Play ${name}` }, "Play"),
      module?.pages?.map(({ path, link }) => link && h("a.button", { href: `#/${id}/${path}` }, link)),
      h("button.quiet", { onclick: () => showRules(id), "aria-label": `Rules of ${name}` }, "Rules"),
      max_seats > 1 &&
        h(
          "button.quiet",
          { onclick: () => showLeaders(ruleset), "aria-label": `Ratings in ${name}` },
          "Ratings",
        ),
    ),
  );
}

/** @type {Page} */
export async function lobbyPage({ signal }) {
  /** @type {Ruleset[]} */
  const rulesets = (await get("/v1/rulesets", {}, signal)).items;
  const loaded = await Promise.all(rulesets.map(({ id }) => moduleOf(id)));
  const modules = new Map(rulesets.map(({ id }, index) => [id, loaded[index]]));
  /** @param {string} name @param {(limit: number) => Promise<{ items: Game[], next: unknown }>} fetch */
  const list = (name, fetch, empty = "") => ({
    ...{ name, fetch, empty, limit: PAGE },
    ...{ items: /** @type {Game[]} */ ([]), next: /** @type {unknown} */ (null) },
  });
  /** @typedef {ReturnType<typeof list>} List */
  /** @param {string} status */
  const anyones = (status) => (/** @type {number} */ limit) =>
    get("/v1/games", { status, limit, sort: status === "playing" ? "interest" : null }, signal);
  const own = list("Your games", async (limit) => {
    const games = await unfinishedGames(signal);
    // None that waits for the player is behind Show more.
    const shown = Math.max(limit >= MOST ? games.length : limit, games.filter(demandOf).length);
    return { items: games.slice(0, shown), next: games.length > shown };
  });
  const past = list("Your past games", (limit) => pastGames(limit, signal));
  const others = [
    list("Open", anyones("waiting"), "No game is looking for players. Start one, and invite a friend."),
    list("Live", anyones("playing"), "Nobody is playing in public just now."),
    list("Finished", anyones("finished"), "Finished games appear here, to replay and audit."),
  ];
  /** @param {List} each */
  const load = async (each) => Object.assign(each, await each.fetch(each.limit));
  /** @type {Child[]} */
  let awaiting = [];
  async function loadRest() {
    const rows = loaded.map((module) => module.awaiting?.(signal) ?? []);
    [awaiting] = await Promise.all([Promise.all(rows).then((all) => all.flat()), load(past)]);
  }
  await Promise.all([[own, ...others].map(load), loadRest()].flat());

  async function refresh() {
    const before = own.items;
    await Promise.all([own, ...others].map(load));
    const ended = before.some(({ id }) => own.items.every((game) => game.id !== id));
    if (ended || awaiting.length) await loadRest();
    redraw();
  }
  const timers = [
    // A failed refresh leaves the lists as they were until the next one.
    setInterval(() => document.hidden || refresh().catch(() => {}), REFRESH_MS),
    setInterval(() => [own, ...others].some(hasClock) && redraw(), 1000),
  ];
  let soon = 0;
  // Notices reach a hidden tab too, whose title then counts the games that wait. Several may come at once.
  onNotice(() => {
    clearTimeout(soon);
    soon = setTimeout(() => signal.aborted || refresh().catch(() => {}), 300);
  }, signal);
  signal.addEventListener("abort", () => timers.forEach(clearInterval));

  /** @param {Game} game */
  const row = (game) =>
    gameRow(
      game,
      rulesets.find(({ id }) => id === game.ruleset)?.name ?? game.ruleset,
      modules.get(game.ruleset),
    );

  /** @param {List} each @param {Child[]} rows */
  const section = (each, rows = each.items.map(row)) =>
    (rows.length > 0 || each.empty) &&
    h(
      "section.game-list",
      { key: each.name, "aria-label": each.name, class: !each.empty && "own-games" },
      h("h2", each.name),
      rows.length ? h("ul", rows) : h("p.muted", each.empty),
      Boolean(each.next) &&
        each.limit < MOST &&
        h(
          "button.quiet",
          { onclick: () => load(Object.assign(each, { limit: each.limit * 2 })) },
          "Show more",
        ),
    );

  return () => {
    const due = own.items.filter(demandOf).length;
    showTitle("Turnbook", due > 0 && `${due} waiting for you`);
    const ownRows = own.items.map(row).toSpliced(due, 0, .../** @type {any[]} */ (awaiting));
    return sitePage(
      ownRows.length
        ? [h("h1.unseen", "Lobby"), section(own, ownRows)]
        : h(
            "div.page-head.hero",
            h("h1", "Pull up a chair"),
            h(
              "p",
              "Play against bots or friends, with no account. Every move is kept, to watch, replay and check.",
            ),
          ),
      h(
        "ul.tiles",
        rulesets.map((ruleset) => tile(ruleset, modules.get(ruleset.id))),
      ),
      section(past),
      h(
        "div.lists",
        others.map((each) => section(each)),
      ),
    );
  };
}

/** @param {{ items: Game[] }} list */
const hasClock = ({ items }) => items.some((game) => game.live?.deadlines.length);
