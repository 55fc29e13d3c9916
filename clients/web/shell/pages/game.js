// A live game, for its players and for spectators.

/** @import { Game, Page } from "../types.js" */
import { onNotice, showTitle } from "../alerts.js";
import { call, gamePath, get, post } from "../api.js";
import { LiveChances } from "../chances.js";
import { clockInWords, isTimeLow } from "../clock.js";
import { h } from "../dom.js";
import { Frame, keepFocus } from "../frame.js";
import { actingHost, isOver, mySeats, ownSeats } from "../game-info.js";
import { gameLink, openGame, playerLink, rematchLink } from "../links.js";
import { moduleOf } from "../modules.js";
import { ContextSource } from "../play/context.js";
import { clockOverDialogs, decisionBox } from "../play/decision.js";
import { Hints } from "../play/hint.js";
import { Session } from "../play/session.js";
import { abandon, changeKeys, waysOut } from "../play/ways-out.js";
import { me } from "../player.js";
import { recall, remember, SPEEDS } from "../prefs.js";
import { loadGame, saveGame } from "../records.js";
import { charts, reasons, standings, verdict } from "../results.js";
import { rulesetOf } from "../rulesets.js";
import { afterDraw, dialog, expectMoves, redraw, run, showOverDialogs } from "../screen.js";
import { showRules } from "../site.js";
import { checkbox, choice, counted, linkField, seatName, select } from "../widgets.js";
import { tournamentLink } from "./tournament-info.js";
import { waitingRoom } from "./waiting.js";

// More events than this at once mean that the page is catching up, so they are not animated.
const MOST_ANIMATED = 40;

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

/** For people who have played each other. Play again also lets you change the settings. @param {Game} game */
function canRematch(game) {
  const people = new Set(game.seats.map((seat) => seat.player).filter(Boolean));
  const inSeries = game.tags.some((tag) => /^(campaign|tournament):/.test(tag));
  return ownSeats(game).length > 0 && people.size > 1 && !inSeries;
}

/** @param {Game} game */
function rematchButton(game) {
  const onclick = async () => openGame(await post(`${gamePath(game.id)}/rematch`));
  return (
    canRematch(game) &&
    h("button.primary", { key: "rematch", onclick }, game.live?.rematch ? "Join the rematch" : "Rematch")
  );
}

/** @type {Page} */
export async function gamePage({ params, query, signal }) {
  const watch = query.get("watch");
  /** @type {Game} */
  const first = await get(gamePath(params.id), { watch }, signal);
  const [module, ruleset] = await Promise.all([moduleOf(first.ruleset), rulesetOf(first.ruleset)]);
  const session = new Session(first, watch, module, signal);
  await session.start();
  const [table, frame] = [module.table(), new Frame(ruleset.name, module, session.chat)];
  const source = new ContextSource(session, table, new Hints(session, table));
  const current = () => source.current();
  const room = waitingRoom(session, ruleset, query.get("invite"), () => abandon(session));
  const chances = new LiveChances(watch, signal);
  const replayLink = gameLink(first.id, { watch }, "/replay");
  const tournament = first.tournament && {
    name: "Back to the tournament",
    href: tournamentLink(first.tournament.id, { watch }),
  };
  let [status, focused] = [session.game.status, ""];

  function showPrimer() {
    remember(`primed.${ruleset.id}`, true);
    dialog(
      `How to play ${ruleset.name}`,
      (close) => [
        module.primer?.(current()),
        session.game.turn_seconds && h("p", clockInWords(session.game)),
        h("div.row.end", h("button.primary", { onclick: close }, "Got it")),
      ],
      "wide",
    );
  }

  async function showResults() {
    const stats = module.charts && (await get(`${session.path}/stats`, { watch }, signal));
    const context = current();
    const next = tournament ??
      module.sequel?.(context) ?? { name: "Play again", href: rematchLink(context.game, watch) };
    dialog(
      verdict(context),
      () =>
        h(
          "div.stack",
          standings(context, module),
          reasons(context),
          context.game.claimed_by === undefined && module.resultNotes?.(context),
          h(
            "div.row",
            rematchButton(session.game),
            h("a.button", { class: !canRematch(session.game) && "primary", href: next.href }, next.name),
            h("a.button", { href: replayLink }, "Watch the replay"),
          ),
          stats && charts(stats, context, module),
        ),
      "wide results",
    );
  }

  function updateTitle() {
    const { game, myTurn } = current();
    const due =
      (myTurn || session.handOver !== null) && (isTimeLow(game, mySeats(game)) ? "Time is low" : "Your turn");
    showTitle(`${game.title ?? ruleset.name} · Turnbook`, due);
  }

  session.onChange = (events) => {
    const context = current();
    updateTitle();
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
  showOverDialogs(() => clockOverDialogs(session), signal);
  const ticking = setInterval(() => session.game.live?.deadlines.length && [updateTitle(), redraw()], 500);
  // Hidden tabs and finished games have no stream, so reload on a notice. `invited` may be the rematch.
  onNotice(({ event, data }) => {
    const concerns = isOver(session.game) ? event === "invited" : data.game === first.id && document.hidden;
    if (concerns) session.sync().catch(() => {});
  }, signal);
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
      SPEEDS.some(([ms]) => ms === now) ? SPEEDS : [...SPEEDS, [now, counted(now / 1000, "second")]],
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
    if (context.myTurn && focused !== source.decision) {
      focused = source.decision;
      frame.turnTo(slots.focus);
    }
    const speedSelect = speed(select);
    const actions = isOver(game) && [
      game.outcome && h("button.primary", { onclick: showResults }, "Results"),
      rematchButton(game),
      tournament && h("a.button", { href: tournament.href }, tournament.name),
      h("a.button", { href: replayLink }, "Replay"),
    ];
    return frame.view(context, slots, {
      extra: speedSelect && h("label.speed.wide-only", "Speed", speedSelect),
      tools: [
        { name: "Save", act: () => saveGame(session.game, watch, module, session.holder), bar: true },
        { name: "Load", act: loadGame, bar: true },
        { name: "Rules", act: () => showRules(ruleset.id, module.rules?.(current())), bar: true },
        { name: "New game", act: go(`#/new/${ruleset.id}`), bar: true },
        Boolean(module.primer) && { name: "How to play", act: showPrimer },
        { name: "Share", act: () => share(session) },
        { name: "Notifications", act: go("#/notifications") },
        { name: "Replay", act: go(replayLink) },
        Boolean(tournament) && { name: "Tournament", act: go(tournament?.href ?? "") },
        ...waysOut(session, seat),
      ],
      settings: () => [
        game.turn_seconds && h("p.muted", clockInWords(game)),
        h(
          "div.row",
          game.seats.map((seat) => seat.player && h("a", { href: playerLink(seat.player) }, seatName(seat))),
        ),
        speed(choice),
        checkbox("Show tips", recall("tips", true), (on) => remember("tips", on)),
      ],
      box: decisionBox(source, context, {
        decision: game.outcome
          ? (game.claimed_by === undefined && slots.decision) || standings(context, module)
          : game.status === "abandoned"
            ? null
            : ownSeats(game).length
              ? slots.decision
              : [chances.view(game), slots.decision],
        actions,
        tellsMoves: slots.tellsMoves,
      }),
    });
  };
}
