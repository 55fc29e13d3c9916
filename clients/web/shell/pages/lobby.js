// The front page: the games that can be played here, your own, and those that are open, live or finished.

/** @import { Query } from "../api.js" */
/** @import { Loaded } from "../modules.js" */
/** @import { Game, Page, Ruleset } from "../types.js" */
import { get, me, serverNow } from "../api.js";
import { h } from "../dom.js";
import { moduleOf } from "../modules.js";
import { dialog, redraw } from "../screen.js";
import { mySeats } from "../session.js";
import { gameLink, showRules, sitePage } from "../site.js";
import { counted, seatName } from "../widgets.js";

const [PAGE, MOST, REFRESH_MS] = [6, 96, 5000];

/** @param {string} time */
function ago(time) {
  const minutes = Math.floor((serverNow() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440
    ? `${Math.floor(minutes / 60)} h ago`
    : `${counted(Math.floor(minutes / 1440), "day")} ago`;
}

/** @param {Game} game @param {string} name @param {Loaded | undefined} module */
function gameRow(game, name, module) {
  const mine = mySeats(game);
  const myTurn = mine.some((seat) => game.waiting_on.includes(seat));
  const own = game.seats.filter((seat) => [seat.player, seat.kept_for].includes(me()?.id ?? ""));
  const questioned = [...(game.proposal?.waiting_on ?? []), ...(game.undo_request?.waiting_on ?? [])];
  const asked = own.some(({ seat }) => questioned.includes(seat));
  const resume = mine.length ? "Resume" : own.some((seat) => seat.can_return) ? "Return" : "Watch";
  const won = game.outcome?.ranking.filter((placing) => placing.won).map(({ seat }) => seat) ?? [];
  const verb = {
    waiting: mine.length ? "Waiting" : own.length ? "Invited" : "Join",
    playing: asked ? "Answer" : game.paused ? "Paused" : myTurn ? "Your turn" : resume,
    finished: "Replay",
    abandoned: "Abandoned",
  }[game.status];
  const facts = [
    game.title && name,
    module?.summary?.(game),
    game.rated && "rated",
    game.live?.watchers && `${game.live.watchers} watching`,
    ago(game.updated_at),
  ];
  return h(
    "li",
    { key: game.id },
    h(
      "a.game-row",
      { href: gameLink(game.id, {}, game.status === "finished" ? "/replay" : "") },
      h(
        "span",
        h("strong", h("bdi", game.title ?? name)),
        " ",
        h("span.muted", facts.filter(Boolean).join(" · ")),
      ),
      h("span.tag", { class: (myTurn || asked) && "due" }, verb),
      h(
        "span.players",
        game.seats.map((seat) => h("span", seatName(seat), won.includes(seat.seat) && h("b", " (won)"))),
      ),
    ),
  );
}

/** @param {Ruleset} ruleset */
async function showLeaders(ruleset) {
  /** @type {{ items: { rank: number, name: string, bot: string | null, rating: number, games: number, wins: number, provisional: boolean }[] }} */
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
        [h("bdi", each.name), each.bot && " (bot)"],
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
  const player = me()?.id;
  /** @param {string} name @param {Query} query @param {string} empty */
  const list = (name, query, empty) => ({
    name,
    query,
    empty,
    limit: PAGE,
    items: /** @type {Game[]} */ ([]),
    next: null,
  });
  const own = player ? [list("Your games", { player }, "")] : [];
  const others = [
    list("Open", { status: "waiting" }, "No game is looking for players. Start one, and invite a friend."),
    list("Live", { status: "playing" }, "Nobody is playing in public just now."),
    list("Finished", { status: "finished" }, "Finished games appear here, to replay and audit."),
  ];
  /** @param {ReturnType<typeof list>} each */
  const load = async (each) =>
    Object.assign(each, await get("/v1/games", { ...each.query, limit: each.limit }, signal));
  const loadAll = () => Promise.all([...own, ...others].map(load));
  const [loaded] = await Promise.all([Promise.all(rulesets.map(({ id }) => moduleOf(id))), loadAll()]);
  const modules = new Map(rulesets.map(({ id }, index) => [id, loaded[index]]));
  // A failed refresh leaves the lists as they were until the next one.
  const refreshing = setInterval(() => {
    if (!document.hidden) loadAll().then(redraw, () => {});
  }, REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(refreshing));

  /** @param {ReturnType<typeof list>} each */
  const section = (each) =>
    h(
      "section.game-list",
      { "aria-label": each.name },
      h("h2", each.name),
      each.items.length
        ? h(
            "ul",
            each.items.map((game) =>
              gameRow(
                game,
                rulesets.find(({ id }) => id === game.ruleset)?.name ?? game.ruleset,
                modules.get(game.ruleset),
              ),
            ),
          )
        : h("p.muted", each.empty),
      each.next &&
        each.limit < MOST &&
        h(
          "button.quiet",
          { onclick: () => load(Object.assign(each, { limit: each.limit * 2 })) },
          "Show more",
        ),
    );

  return () =>
    sitePage(
      h(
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
      h(
        "div.own-games",
        own.map((each) => each.items.length > 0 && section(each)),
      ),
      h("div.lists", others.map(section)),
    );
}
