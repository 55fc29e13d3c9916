// A replay's analysis: the chances as a curve, and each costly move beside a better one.

/** @import { Child } from "../dom.js" */
/** @import { Command, Context, Entry, Game, Table } from "../types.js" */
import { gamePath, get, post, sleep } from "../api.js";
import { chancesBar, chancesCurve } from "../chances.js";
import { h } from "../dom.js";
import { plainly } from "../play/hint.js";
import { redraw } from "../screen.js";
import { seatMark, seatName } from "../widgets.js";
import { isolated } from "../wording.js";

/** @typedef {{ version: number, seat: number, loss: number, better: Command, reason: string }} Moment */
/** @typedef {{ points: { version: number, chances: number[] }[], moments: Moment[] }} Result */
/** @typedef {{ seen: Game, draft: Record<string, any>, previews: Map<string, any> }} Lesson What the seat saw, with the better move filled in. */

const POLL_MS = 1000;

export class Analysis {
  /** @type {Result | null} */
  #result = null;
  /** In thousandths, while the server works on it. @type {number | null} */
  #progress = null;
  /** @type {Map<number, Lesson | null>} */
  #lessons = new Map();
  /** @type {Child} */
  #curve = null;

  /** @param {Game} game @param {Entry[]} steps @param {Table} table @param {string | null} watch @param {AbortSignal} signal */
  constructor(game, steps, table, watch, signal) {
    this.game = game;
    this.steps = steps;
    this.table = table;
    this.watch = watch;
    this.signal = signal;
  }

  get asked() {
    return this.#result !== null || this.#progress !== null;
  }

  async start() {
    try {
      for (this.#progress = 0; !this.#result; redraw()) {
        const answer = await get(`${gamePath(this.game.id)}/analysis`, { watch: this.watch }, this.signal);
        if (answer.points) this.#result = answer;
        else {
          this.#progress = answer.progress;
          await sleep(POLL_MS);
        }
      }
    } finally {
      this.#progress = null;
    }
  }

  /** The step that shows the table just before each costly move. */
  get #turningPoints() {
    return (this.#result?.moments ?? []).map(({ version }) => this.#stepOf(version - 1));
  }

  /** @param {number} version */
  #stepOf(version) {
    return version - this.steps[0].version;
  }

  /** @param {number} version */
  #momentAfter(version) {
    return this.#result?.moments.find((moment) => moment.version === version + 1);
  }

  /** The button that starts it, or those that jump to its turning points. @param {number} step @param {(step: number) => void} go */
  buttons(step, go) {
    if (this.game.status !== "finished" || this.game.live?.sealed) return null;
    if (this.#progress !== null)
      return h("span.tag", { role: "status" }, `Analysing… ${Math.floor(this.#progress / 10)}%`);
    if (!this.#result) return h("button.quiet", { onclick: () => this.start() }, "Analyse");
    const points = this.#turningPoints;
    if (!points.length) return h("span.tag", "No costly moves found");
    const [earlier, later] = [
      points.findLast((each) => each < step) ?? points.at(-1),
      points.find((each) => each > step) ?? points[0],
    ];
    return h(
      "div.row.nowrap",
      h("button.quiet", { "aria-label": "Previous turning point", onclick: () => go(earlier ?? 0) }, "‹"),
      h("button.quiet", { onclick: () => go(later) }, "Next turning point"),
    );
  }

  curve() {
    if (!this.#result) return null;
    const share = (/** @type {number} */ version) => this.#stepOf(version) / (this.steps.length - 1 || 1);
    const { seats } = this.game;
    this.#curve ??= h(
      "div.curve",
      chancesCurve(
        seats,
        this.#result.points.map(({ version, chances }) => ({ x: share(version), chances })),
      ),
      this.#result.moments.map(({ version, seat }) => {
        const mark = seatMark(seats[seat]);
        mark.props.style = { left: `${100 * share(version - 1)}%` };
        return mark;
      }),
    );
    return this.#curve;
  }

  /** @param {number} version */
  chances(version) {
    return chancesBar(
      this.game.seats,
      this.#result?.points.findLast((point) => point.version <= version)?.chances,
    );
  }

  /** Just before a costly move, the table as its seat saw it, with the better move drawn on it. @param {Context} context @returns {Context} */
  withBetterMove(context) {
    const moment = this.#momentAfter(context.game.version);
    const lesson = moment && this.#lesson(moment, context);
    if (!moment || !lesson) return context;
    // The table gets a copy, so that a click on it cannot change the move that is called better.
    return this.#contextOf({ ...lesson, draft: structuredClone(lesson.draft) }, moment, context);
  }

  /** @param {Context} context @param {Child} form The table's own form, filled in. @param {(moment: Moment) => unknown} tryIt */
  note(context, form, tryIt) {
    const moment = this.#momentAfter(context.game.version);
    if (!moment) return null;
    const { seats } = this.game;
    const better =
      context.hint && (this.table.describe?.(moment.better, context) ?? plainly(moment.better, context));
    return h(
      "div.notice.moment",
      { role: "status" },
      h(
        "p",
        h("b", seatName(seats[moment.seat]), ` loses ${(moment.loss / 10).toFixed(1)} points here.`),
        better && [" Better: ", isolated(better, seats), "."],
      ),
      h("button", { onclick: () => tryIt(moment) }, "Try it"),
      h(
        "div.why",
        { role: "group", "aria-label": "Why", tabindex: 0 },
        h("p", isolated(moment.reason, seats)),
        h("p.muted", "Points rate the expected result from 0 to 100, which can mean more than who wins."),
        context.hint &&
          form &&
          h("details", h("summary", "The better move, filled in"), h("div.stack", { inert: true }, form)),
      ),
    );
  }

  /** Null until it has been fetched. @param {Moment} moment @param {Context} context */
  #lesson(moment, context) {
    if (!this.#lessons.has(moment.version)) {
      this.#lessons.set(moment.version, null);
      const query = { watch: this.watch, at: moment.version - 1, seat: moment.seat };
      get(gamePath(this.game.id), query, this.signal)
        .then((seen) => {
          const lesson = { seen: { ...seen, seats: this.game.seats }, draft: {}, previews: new Map() };
          this.table.adopt?.(moment.better, this.#contextOf(lesson, moment, context));
          this.#lessons.set(moment.version, lesson);
          redraw();
        })
        // The note is still shown, and only the drawing is missing.
        .catch(() => {});
    }
    return this.#lessons.get(moment.version);
  }

  /** @param {Lesson} lesson @param {Moment} moment @param {Context} context @returns {Context} */
  #contextOf({ seen, draft, previews }, { seat, better }, context) {
    /** @param {Command} command */
    const preview = (command) =>
      post(`${gamePath(seen.id)}/preview`, { seat, command }, { watch: this.watch, at: seen.version });
    /** @param {Command} command */
    const peek = (command) => {
      const key = JSON.stringify(command);
      if (!previews.has(key)) {
        previews.set(key, undefined);
        preview(command).then(
          (result) => previews.set(key, result) && redraw(),
          () => {},
        );
      }
      return previews.get(key);
    };
    const offers = seen.you?.offers ?? [];
    return {
      ...context,
      game: seen,
      state: seen.state,
      seat,
      offers,
      myTurn: true,
      replay: false,
      draft,
      hint: better,
      preview,
      peek,
    };
  }
}
