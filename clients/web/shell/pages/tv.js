// The most interesting public game, and then the next. The bare form has no controls, for a broadcast.

/** @import { Loaded } from "../modules.js" */
/** @import { Entry, Game, GameEvent, Page, Table } from "../types.js" */
import { call, gamePath } from "../api.js";
import { chancesBar } from "../chances.js";
import { duration } from "../clock.js";
import { h } from "../dom.js";
import { Frame } from "../frame.js";
import { inOwnColours, isOver } from "../game-info.js";
import { gameLink } from "../links.js";
import { moduleOf } from "../modules.js";
import { onlooker } from "../onlooker.js";
import { latestLines } from "../play/news.js";
import { standings, verdict } from "../results.js";
import { rulesetOf } from "../rulesets.js";
import { afterDraw, expectMoves, redrawSoon } from "../screen.js";
import { sitePage } from "../site.js";
import { follow } from "../stream.js";
import { listed, seatName } from "../widgets.js";

/**
 * @typedef {object} Showing
 * @property {Game} game
 * @property {Loaded} module
 * @property {Table} table
 * @property {Frame} frame
 * @property {any} content
 * @property {Entry[]} entries
 * @property {GameEvent[]} unplayed The events that have not been acted out yet.
 * @property {number[] | null} chances
 */

const MOST_ANIMATED = 40;

/** @param {Game} game @param {AbortSignal} signal @returns {Promise<Showing>} */
async function tuneIn(game, signal) {
  // With no token, so that a player who tunes in to their own game shows no secret on a broadcast.
  const read = (/** @type {string} */ rest, query = {}) =>
    call("GET", gamePath(game.id) + rest, { query, signal, as: null });
  const [module, ruleset, content] = await Promise.all([
    moduleOf(game.ruleset),
    rulesetOf(game.ruleset),
    read("/content"),
  ]);
  /** @type {Entry[]} */
  const entries = [];
  for (let after = 0; after !== null && entries.length < game.version; ) {
    const page = await read("/entries", { after });
    entries.push(...page.items);
    after = page.next;
  }
  entries.length = Math.min(entries.length, game.version);
  const frame = new Frame(`TV: ${game.title ?? ruleset.name}`, module);
  return { game, module, table: module.table(), frame, content, entries, unplayed: [], chances: null };
}

/** After a game is hidden, the next is announced in a moment. Any other failure makes the stream reconnect. @param {any} error */
function skipIfHidden(error) {
  if (error.status !== 404) throw error;
  return null;
}

/** @param {Showing} showing */
const contextOf = ({ game, content, entries }) =>
  onlooker(game, content, entries.slice(0, game.version), false);

/** @param {Showing} showing @param {string} event @param {any} data */
function hear(showing, event, data) {
  if (event === "chances") showing.chances = data.chances;
  if (event === "entry" && data.version === showing.entries.length + 1) {
    showing.entries.push(data);
    showing.unplayed.push(...data.events);
  }
  if (event !== "game") return;
  showing.game = inOwnColours(data, showing.content, showing.module);
  const events = showing.unplayed.splice(0);
  if (!events.length || events.length > MOST_ANIMATED || document.hidden) return;
  expectMoves();
  afterDraw(() => showing.table.animate?.(events, contextOf(showing)));
}

/** @param {Showing} showing @param {boolean} offline */
function tableView(showing, offline) {
  const [context, { game, module }] = [contextOf(showing), showing];
  const slots = showing.table.view(context);
  const waited = listed(game.waiting_on.map((seat) => seatName(game.seats[seat])));
  const box = h(
    "section.decision",
    { "aria-label": "Now", tabindex: 0 },
    !isOver(game) && latestLines(context, module, !slots.tellsMoves),
    h(
      "h2.turn",
      h("span.tag", "TV"),
      isOver(game)
        ? h("span.verdict", verdict(context))
        : game.paused
          ? "Paused"
          : h("span.thinking", waited, " to play"),
      game.watch_delay_seconds > 0 && h("span.tag", `Delayed by ${duration(game.watch_delay_seconds)}`),
      offline && h("span.tag.warning", { role: "status" }, "Reconnecting…"),
    ),
    game.outcome
      ? standings(context, module)
      : [chancesBar(game.seats, showing.chances), h("div.decision-body", { tabindex: 0 }, slots.decision)],
  );
  const open = () => location.assign(gameLink(game.id));
  return showing.frame.view(context, slots, {
    tools: [{ name: "Stay with this game", act: open, bar: true }],
    box,
  });
}

/** @param {boolean} bare @returns {Page} */
export const tvPage =
  (bare) =>
  async ({ query, signal }) => {
    /** @type {Showing | null} */
    let showing = null;
    const status = { offline: false, lost: "" };
    const follower = {
      query: () => ({ ruleset: query.get("ruleset") }),
      onFrame: async (/** @type {string} */ event, /** @type {any} */ data) => {
        if (event === "featured") showing = await tuneIn(data, signal).catch(skipIfHidden);
        else if (showing) hear(showing, event, data);
        redrawSoon();
      },
      // A broadcast's page may count as hidden while it is captured.
      poll: bare ? undefined : async () => {},
      isOver: () => false,
    };
    follow("/v1/tv/stream", follower, status, signal);
    document.title = "TV · Turnbook";
    return () => {
      if (showing?.game.state)
        return h("div", { key: showing.game.id, class: bare && "bare" }, tableView(showing, status.offline));
      const waiting = h(
        "div.card.narrow.stack",
        h("h1", "Turnbook TV"),
        h(
          "p",
          { role: "status" },
          status.lost || "Waiting for a public game. It appears here as soon as one is being played.",
        ),
      );
      return bare ? h("main", waiting) : sitePage(waiting);
    };
  };
