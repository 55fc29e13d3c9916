// A game's history on a timeline, with its charts, its audit, and a way to play on from any point.

/** @import { Context, Entry, Game, Page } from "../types.js" */
import { entriesOf, gamePath, get, request } from "../api.js";
import { startAudit } from "../audit.js";
import { Chat } from "../chat.js";
import { h } from "../dom.js";
import { Frame } from "../frame.js";
import { inOwnColours, mayHaveRecord, sharesScreen } from "../game-info.js";
import { gameLink } from "../links.js";
import { moduleOf } from "../modules.js";
import { onlooker } from "../onlooker.js";
import { download, loadGame, playOn, saveGame } from "../records.js";
import { charts, standings, verdict } from "../results.js";
import { rulesetOf } from "../rulesets.js";
import { afterDraw, dialog, expectMoves, redraw, run } from "../screen.js";
import { showRules, sitePage } from "../site.js";
import { linkField, select, setter } from "../widgets.js";
import { isolated, sentenceOf } from "../wording.js";
import { Analysis } from "./analysis.js";

/** @type {[number, string][]} */
const RATES = [
  [1600, "½×"],
  [800, "1×"],
  [300, "3×"],
  [80, "10×"],
];

/** @param {string} label @param {string} path @param {() => unknown} onclick */
const playbackButton = (label, path, onclick, kind = "") =>
  h(
    "button.transport",
    { "aria-label": label, title: label, class: kind, onclick },
    h("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: path })),
  );

/** @type {Page} */
export async function replayPage({ params, query, signal }) {
  const [watch, path] = [query.get("watch"), gamePath(params.id)];
  /** @type {Game} */
  let game = await get(path, { watch }, signal);
  const back = gameLink(game.id, { watch });
  if (!game.state) {
    return () =>
      sitePage(
        h(
          "div.card.narrow.stack",
          h("h1", "Nothing to replay yet"),
          h("a", { href: back }, "Go to the game"),
        ),
      );
  }
  // A finished game has no secrets left. In a running one, people who share a screen must not see each other's.
  const viewpoint =
    game.status === "finished" && !game.live?.sealed
      ? { reveal: true }
      : { seat: sharesScreen(game) ? "none" : null };
  const chat = new Chat(game.id, watch, signal);
  const [module, ruleset, content, entries, stats] = await Promise.all([
    moduleOf(game.ruleset),
    rulesetOf(game.ruleset),
    get(`${path}/content`, { watch }, signal),
    entriesOf(game.id, { watch, states: true, ...viewpoint }, signal),
    get(`${path}/stats`, { watch }, signal),
    chat.load(),
  ]);
  chat.markRead();
  game = inOwnColours(game, content, module);
  const [table, frame] = [module.table(), new Frame(`${ruleset.name} replay`, module, chat)];
  const steps = entries.filter((entry) => entry.state);
  const last = steps.length - 1;
  const analysis = new Analysis(game, steps, table, watch, signal);
  if (query.has("analysis") && game.status === "finished") run(() => analysis.start());
  /** @param {Entry} entry */
  const startsChapter = (entry) =>
    !entry.undone_by && entry.events.some((event) => module.weight?.(event) === "heading");
  const chapters = steps.flatMap((entry, index) => (startsChapter(entry) ? [index] : []));
  const asked = steps.findIndex((entry) => entry.version === Number(query.get("at")));
  const now = {
    step: Math.max(asked, 0),
    playing: false,
    rate: 800,
    charts: false,
  };
  let [timer, addressTimer] = [0, 0];
  document.title = `${ruleset.name} replay · Turnbook`;
  const auditVerdict = startAudit(game, watch, signal);

  /** @returns {Context} */
  function current() {
    const { state, version } = steps[now.step];
    const ended = now.step === last && game.status !== "playing";
    /** @type {Game} */
    const then = {
      ...game,
      ...{
        state,
        version,
        you: null,
        waiting_on: [],
        undo_request: null,
        proposal: null,
        paused: false,
        live: undefined,
      },
      ...(ended ? {} : { status: "playing", outcome: null }),
    };
    return onlooker(then, content, entries.slice(0, version), true);
  }

  /** @param {number} wanted */
  function go(wanted, playing = false) {
    const step = Math.max(0, Math.min(last, wanted));
    if (step === now.step + 1 && (!playing || now.rate > 100)) {
      expectMoves();
      afterDraw(() => table.animate?.(steps[step].events, current()));
    }
    Object.assign(now, { step, playing: playing && step < last });
    clearTimeout(timer);
    clearTimeout(addressTimer);
    if (now.playing) timer = setTimeout(() => go(step + 1, true), now.rate);
    // Browsers limit how often the address may change.
    addressTimer = setTimeout(() => history.replaceState(null, "", here()), 300);
    redraw();
  }

  const here = () =>
    gameLink(game.id, { watch, at: steps[now.step].version, analysis: analysis.asked ? 1 : null }, "/replay");
  const toggle = () => go(now.step === last ? 0 : now.step, !now.playing);
  const earlier = () => go(chapters.findLast((step) => step < now.step) ?? 0);
  const later = () => go(chapters.find((step) => step > now.step) ?? last);
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => go(now.step - 1),
    ArrowRight: () => go(now.step + 1),
    PageUp: earlier,
    PageDown: later,
    Home: () => go(0),
    End: () => go(last),
    k: toggle,
  };
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const taken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (
      taken ||
      !keys[event.key] ||
      /** @type {Element} */ (event.target).closest("input:not([type=range]), select, dialog, .log")
    )
      return;
    event.preventDefault();
    keys[event.key]();
  };
  addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => [timer, addressTimer].forEach(clearTimeout));

  /** @param {Context} context @param {import("../dom.js").Child} note On a costly move, in place of the caption. */
  function timeline(context, note) {
    const { version, events } = steps[now.step];
    const secrets = module.secrets(game) || module.secrets(context.game);
    const caption = events
      .filter((event) => module.weight?.(event) !== "hidden")
      .slice(0, 2)
      .map(sentenceOf)
      .join(" ");
    return h(
      "section.decision.timeline",
      { "aria-label": "Timeline", tabindex: 0 },
      h(
        "div.decision-head",
        h(
          "h2.turn",
          context.game.outcome
            ? h("span.verdict", verdict(context))
            : `Move ${version} of ${steps[last].version}`,
        ),
        h(
          "div.row",
          auditVerdict(),
          analysis.buttons(now.step, go),
          (module.charts || game.outcome) &&
            h("button.quiet", { "aria-pressed": now.charts, onclick: toggleCharts }, "Charts"),
          mayHaveRecord(game) &&
            !context.game.outcome &&
            !note &&
            h(
              "button",
              { onclick: () => playOn(game, ruleset, { at: version, watch, secrets }) },
              "Play on from here",
            ),
        ),
      ),
      note || [h("p.caption", isolated(caption, game.seats)), analysis.chances(version)],
      h(
        "div.scrubber",
        analysis.curve(),
        h("input", {
          type: "range",
          "aria-label": "Move",
          "aria-valuetext": `Move ${version}`,
          min: 0,
          max: last,
          value: now.step,
          oninput: (/** @type {any} */ event) => go(event.target.valueAsNumber),
        }),
        h(
          "div.chapters",
          chapters.map((step) => h("i", { style: { left: `${(100 * step) / (last || 1)}%` } })),
        ),
      ),
      h(
        "div.row.centred",
        playbackButton("Previous round", "M2 2h2v12H2zM14 2v12L5 8z", earlier),
        playbackButton("Step back", "M11 2l1.500 1.500L8 8l4.500 4.500L11 14 5 8z", () => go(now.step - 1)),
        playbackButton(
          now.playing ? "Pause" : "Play",
          now.playing ? "M3 2h4v12H3zM9 2h4v12H9z" : "M4 2v12l10-6z",
          toggle,
          "primary",
        ),
        playbackButton("Step forward", "M5 2L3.500 3.500 8 8l-4.500 4.500L5 14l6-6z", () => go(now.step + 1)),
        playbackButton("Next round", "M12 2h2v12h-2zM2 2v12l9-6z", later),
        select("Replay speed", RATES, now.rate, setter(now, "rate")),
      ),
    );
  }

  function toggleCharts() {
    [now.charts, frame.tab] = [!now.charts, "centre"];
  }

  async function saveFigures() {
    const file = await request("GET", `${path}/stats`, { query: { watch, format: "csv" } });
    download(await file.blob(), `${game.ruleset}-${game.id.slice(0, 8)}.csv`);
  }

  return () => {
    const context = current();
    const shown = analysis.withBetterMove(context);
    const slots = table.view(shown);
    const note = analysis.note(shown, slots.decision, (trying) =>
      playOn(game, ruleset, { at: context.game.version, watch, secrets: false, trying }),
    );
    if (now.charts) {
      const whole = { ...context, game, state: steps[last].state };
      slots.centre = {
        name: "Charts",
        body: h("div.stack", charts(stats, whole, module), game.outcome && standings(whole, module)),
      };
    }
    return frame.view(context, slots, {
      tools: [
        game.status === "playing" && {
          name: "Back to the game",
          act: () => location.assign(back),
          bar: true,
        },
        mayHaveRecord(game) && { name: "Save", act: () => saveGame(game, watch, module), bar: true },
        { name: "Load", act: loadGame },
        { name: "Rules", act: () => showRules(ruleset.id, module.rules?.(context)), bar: true },
        { name: "New game", act: () => location.assign(`#/new/${ruleset.id}`), bar: true },
        {
          name: "Share",
          act: () =>
            dialog("Share this moment", () =>
              linkField(
                "Link to this move",
                gameLink(
                  game.id,
                  {
                    watch: game.visibility === "private" ? (game.watch_key ?? watch) : null,
                    at: context.game.version,
                  },
                  "/replay",
                ),
              ),
            ),
        },
        { name: "Figures as CSV", act: saveFigures },
      ],
      box: timeline(context, note),
    });
  };
}
