// A live game, for its players and for spectators.

/** @import { Command, Context, Game, Page } from "../types.js" */
import { call, gamePath, get, me, post } from "../api.js";
import { clockInWords } from "../clock.js";
import { decisionBox } from "../decision.js";
import { h } from "../dom.js";
import { Frame, keepFocus } from "../frame.js";
import { moduleOf } from "../modules.js";
import { recall, remember, SPEEDS } from "../prefs.js";
import { charts, reasons, standings, verdict } from "../results.js";
import { rulesetOf } from "../rulesets.js";
import { afterDraw, dialog, expectMoves, redraw, run } from "../screen.js";
import { actingHost, isOver, mayHaveRecord, mySeats, Session } from "../session.js";
import { gameLink, loadGame, saveGame, showRules } from "../site.js";
import { abandon, changeKeys, waysOut } from "../ways-out.js";
import { checkbox, choice, counted, linkField, select } from "../widgets.js";
import { waitingRoom } from "./waiting.js";

// More events than this at once mean that the page is catching up, so they are not animated.
const MOST_ANIMATED = 40;

/**
 * `current()` builds the Context that a table is drawn from. `local` is the state kept between redraws.
 * @param {Session} session
 */
function contextSource(session) {
  const local = { busy: false, prompt: "", version: 0, draft: {} };
  /** @type {Map<string, { promise: Promise<any>, result?: any }>} */
  let previews = new Map();

  /** @returns {Context} */
  function current() {
    const { game, path } = session;
    const { seat = null, prompt, offers = [] } = game.you ?? {};
    if (local.prompt !== `${seat} ${prompt}`)
      Object.assign(local, { prompt: `${seat} ${prompt}`, draft: {} });
    if (local.version !== game.version) [local.version, previews] = [game.version, new Map()];
    /** @param {Command} command */
    const previewOf = (command) => {
      const [key, cache] = [JSON.stringify([seat, command]), previews];
      const found = cache.get(key) ?? { promise: post(`${path}/preview`, { seat, prompt, command }) };
      if (!cache.has(key)) {
        cache.set(key, found);
        found.promise.then(
          (result) => {
            found.result = result;
            redraw();
          },
          // Keep a refusal in the cache, but drop any other failure so that the preview is tried again.
          (error) => {
            const refused = error.status >= 400 && error.status < 429;
            if (!refused) cache.delete(key);
          },
        );
      }
      return found;
    };
    return {
      game,
      seat,
      offers,
      state: game.state,
      content: session.content,
      entries: session.entries.slice(0, game.version),
      myTurn: seat !== null && game.waiting_on.includes(seat) && offers.length > 0,
      replay: false,
      draft: local.draft,
      preview: (command) => previewOf(command).promise,
      peek: (command) =>
        (local.busy ? previews.get(JSON.stringify([seat, command])) : previewOf(command))?.result,
      async send(command) {
        if (local.busy) return;
        local.busy = true;
        try {
          // Let pending previews finish: one that reached the server after the move would be refused as stale.
          await Promise.allSettled([...previews.values()].map(({ promise }) => promise));
          await session.act("commands", { seat, prompt, command });
        } finally {
          local.busy = false;
        }
      },
      async order(order) {
        const route = `${path}/standing-order`;
        // No prompt: it changes as rivals bid, and the order is meant for the whole auction.
        await (order
          ? call("PUT", route, { body: { seat, order } })
          : call("DELETE", route, { query: { seat } }));
        await session.sync();
      },
    };
  }
  return { current, local };
}

/** @param {Session} session */
function share(session) {
  dialog("Share this game", () => {
    const { game, watch } = session;
    const key = game.visibility === "private" ? (game.watch_key ?? watch) : null;
    return h(
      "div.stack",
      linkField("Link for spectators", gameLink(game.id, { watch: key })),
      h(
        "p.muted",
        `Anyone with the link can watch, and sees no secrets. ${counted(game.live?.watchers ?? 0, "person is", "people are")} watching.`,
      ),
      key &&
        actingHost(game) === me()?.id &&
        h("div.row", h("button", { onclick: () => changeKeys(session) }, "Make new links")),
    );
  });
}

/** @param {Session} session */
async function save({ game, watch }) {
  if (!mayHaveRecord(game)) {
    throw new Error(
      game.status === "abandoned"
        ? "An abandoned game keeps its secrets, so it cannot be saved. You can still watch its replay."
        : "A save holds every secret, so this game can be saved once it is finished. Until then the server keeps it.",
    );
  }
  await saveGame(game, watch);
}

/** @type {Page} */
export async function gamePage({ params, query, signal }) {
  const watch = query.get("watch");
  /** @type {Game} */
  const first = await get(gamePath(params.id), { watch }, signal);
  const [module, ruleset] = await Promise.all([moduleOf(first.ruleset), rulesetOf(first.ruleset)]);
  const session = new Session(first, watch, module.secrets, signal);
  await session.start();
  const [table, frame, { current, local }] = [
    module.table(),
    new Frame(ruleset.name, module),
    contextSource(session),
  ];
  const room = waitingRoom(session, ruleset, query.get("invite"), () => abandon(session));
  const replayLink = gameLink(first.id, { watch }, "/replay");
  let [status, focused] = [session.game.status, ""];

  function showPrimer() {
    remember(`primed.${ruleset.id}`, true);
    dialog(
      `How to play ${ruleset.name}`,
      (close) => [
        module.primer?.(current()),
        h("div.row.end", h("button.primary", { onclick: close }, "Got it")),
      ],
      "wide",
    );
  }

  async function showResults() {
    const stats = module.charts && (await get(`${session.path}/stats`, { watch }, signal));
    const context = current();
    dialog(
      verdict(context),
      () =>
        h(
          "div.stack",
          standings(context, module),
          reasons(context),
          h(
            "div.row",
            h("a.button.primary", { href: `#/new/${ruleset.id}` }, "Play again"),
            h("a.button", { href: replayLink }, "Watch the replay"),
          ),
          stats && charts(stats, context, module),
        ),
      "wide results",
    );
  }

  session.onChange = (events) => {
    const context = current();
    const due = context.myTurn || session.handOver !== null;
    document.title = `${due ? "Your turn · " : ""}${context.game.title ?? ruleset.name} · Turnbook`;
    if (context.game.status === "finished" && status === "playing") run(showResults);
    status = context.game.status;
    if (
      status === "playing" &&
      module.primer &&
      mySeats(context.game).length &&
      !recall(`primed.${ruleset.id}`, false)
    ) {
      showPrimer();
    }
    keepFocus();
    if (!context.state || !events.length || events.length > MOST_ANIMATED || document.hidden) return;
    expectMoves();
    afterDraw(() => table.animate?.(events, context));
  };
  session.onChange([]);
  const ticking = setInterval(() => session.game.live?.deadlines.length && redraw(), 500);
  signal.addEventListener("abort", () => clearInterval(ticking));

  /** @param {number} pace_ms */
  async function setSpeed(pace_ms) {
    remember("pace", pace_ms);
    if (session.game.live) session.game.live.pace_ms = pace_ms;
    await call("PUT", `${session.path}/pace`, { body: { pace_ms } });
    await session.sync();
  }

  /** @template T @param {(label: string, options: [number, string][], value: number, set: typeof setSpeed) => T} control */
  function speed(control) {
    const { game } = session;
    if (actingHost(game) !== me()?.id || isOver(game) || !game.seats.some((seat) => seat.bot)) return null;
    const now = game.live?.pace_ms ?? 0;
    return control(
      "Speed",
      SPEEDS.some(([ms]) => ms === now) ? SPEEDS : [...SPEEDS, [now, `${now} ms`]],
      now,
      setSpeed,
    );
  }

  /** @param {string} hash */
  const go = (hash) => () => location.assign(hash);

  return () => {
    const context = current();
    const { game, seat } = context;
    if (!game.state || game.status === "waiting") return room();
    const slots = table.view(context);
    if (context.myTurn && focused !== local.prompt)
      [focused, frame.tab] = [local.prompt, slots.focus ?? frame.tab];
    const speedSelect = speed(select);
    const actions = isOver(game) && [
      game.outcome && h("button.primary", { onclick: showResults }, "Results"),
      h("a.button", { href: replayLink }, "Replay"),
    ];
    return frame.view(context, slots, {
      extra: speedSelect && h("label.speed.wide-only", "Speed", speedSelect),
      tools: [
        { name: "Save", act: () => save(session), bar: true },
        { name: "Load", act: loadGame, bar: true },
        { name: "Rules", act: () => showRules(ruleset.id, module.rules?.(current())), bar: true },
        { name: "New game", act: go(`#/new/${ruleset.id}`), bar: true },
        Boolean(module.primer) && { name: "How to play", act: showPrimer },
        { name: "Share", act: () => share(session) },
        { name: "Replay", act: go(replayLink) },
        ...waysOut(session, seat),
      ],
      settings: () => [
        game.turn_seconds && h("p.muted", clockInWords(game)),
        speed(choice),
        checkbox("Show tips", recall("tips", true), (on) => remember("tips", on)),
      ],
      box: decisionBox(session, context, table, {
        decision: game.outcome
          ? (game.claimed_by === undefined && slots.decision) || standings(context, module)
          : game.status === "abandoned"
            ? null
            : slots.decision,
        actions,
        busy: local.busy,
      }),
    });
  };
}
