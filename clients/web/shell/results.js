// How a game ended, and its charts.

/** @import { Chart, Context, GameModule, Seat } from "./types.js" */
import { h } from "./dom.js";
import { labelOf, listed, seatMark, seatName, seatShape } from "./widgets.js";
import { isolated } from "./wording.js";

/** @param {Context} context */
export function verdict({ game }) {
  if (!game.outcome) return "This game was abandoned.";
  const winners = game.outcome.ranking.filter(({ won }) => won).map(({ seat }) => seatName(game.seats[seat]));
  if (!winners.length && game.seats.length > 1) return "Nobody wins.";
  if (!winners.length)
    return game.seats[0].resigned ? "The game is lost by resignation." : "The game is lost.";
  return [listed(winners), winners.length > 1 ? " share the win!" : " wins!"];
}

/** @param {Context} context @param {GameModule} module */
export const standings = (context, module) =>
  h(
    "ol.standings",
    context.game.outcome?.ranking.map((placing) =>
      h(
        "li",
        { class: placing.won && "won" },
        context.game.seats.length > 1 && h("b.place", placing.place),
        seatName(context.game.seats[placing.seat]),
        h(
          "span.score",
          context.game.claimed_by === undefined
            ? [
                module.score?.(placing, context) ?? `Score ${placing.score}`,
                placing.resigned && " (resigned)",
              ]
            : placing.resigned
              ? "Resigned"
              : "Last one playing",
        ),
      ),
    ),
  );

/** The log's last line, which says how the game was decided, and who was not rated. @param {Context} context */
export function reasons({ game, entries }) {
  const last = entries.at(-1);
  const unrated = game.played_by ? game.seats.filter(({ seat }) => !game.played_by?.includes(seat)) : [];
  return [
    last && h("p", isolated(last.events.at(-1)?.text ?? "", game.seats)),
    unrated.length > 0 &&
      h(
        "p.muted",
        game.seats.length - unrated.length < 2
          ? "No rating changes, because fewer than two players made a move."
          : ["Not rated, having made no move: ", listed(unrated.map(seatName)), "."],
      ),
    game.conceded_early &&
      game.seats.length - unrated.length >= 2 &&
      h("p.muted", "The game was conceded in its first quarter, so it lifts no rating above 1150."),
  ];
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 200, 34, 348, 10, 166];
const SPARE_COLOURS = ["#d55e00", "#56b4e9", "#009e73", "#cc79a7", "#e69f00", "#0072b2"];

/** Round numbers that cover a range in a few steps. @param {number} low @param {number} high @param {number} most */
function ticks(low, high, most) {
  const rough = Math.max((high - low) / most, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((each) => each * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(Math.ceil(high / step) - first, 1) + 1 },
    (_, i) => (first + i) * step,
  );
}

/** @param {Chart} chart @param {Seat[]} seats */
export function lineChart(chart, seats) {
  const series = chart.series.map(({ seat, name = "", points }, index) => ({
    points,
    who: seats[seat ?? -1] ?? { seat: index, name, colour: SPARE_COLOURS[index % SPARE_COLOURS.length] },
  }));
  const all = series.flatMap(({ points }) => points);
  if (!all.length) return null;
  const xs = [...new Set(all.map(([x]) => x))].sort((a, b) => a - b);
  const ys = ticks(
    Math.min(chart.fromZero === false ? Infinity : 0, ...all.map(([, y]) => y)),
    Math.max(...all.map(([, y]) => y)),
    5,
  );
  /** @param {number} value @param {number[]} range */
  const share = (value, range) => (value - range[0]) / (range[range.length - 1] - range[0] || 1);
  const x = (/** @type {number} */ value) => LEFT + 8 + share(value, xs) * (RIGHT - LEFT - 8);
  const y = (/** @type {number} */ value) => BOTTOM - share(value, ys) * (BOTTOM - TOP);
  const drawing = h(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${chart.title} by ${chart.x.toLowerCase()}`,
    },
    ys.map((value) => [
      h("path.rule", { d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      h("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, value),
    ]),
    xs.map(
      (value, i) =>
        i % Math.ceil(xs.length / 12) === 0 &&
        h("text", { x: x(value), y: BOTTOM + 16, "text-anchor": "middle" }, value),
    ),
    h("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 3, "text-anchor": "middle" }, chart.x),
    series.map(({ who, points }) => {
      const line = points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ");
      return [
        h("polyline.casing", { points: line }),
        h("polyline", { points: line, stroke: who.colour }),
        points.map(
          ([a, b], i) =>
            i % Math.ceil(points.length / 30) === 0 &&
            seatShape(who, { transform: `translate(${x(a)} ${y(b)}) scale(.4)` }),
        ),
      ];
    }),
  );
  const figures = h(
    "table",
    h(
      "tr",
      h("th", chart.x),
      series.map(({ who }) => h("th", h("bdi", labelOf(who)))),
    ),
    xs.map((at) =>
      h(
        "tr",
        h("th", at),
        series.map(({ points }) => h("td", points.find(([a]) => a === at)?.[1])),
      ),
    ),
  );
  return h(
    "figure.chart.card",
    h("figcaption", chart.title),
    drawing,
    h(
      "div.legend",
      series.map(({ who }) => h("span.seat-name", seatMark(who), h("bdi", labelOf(who)))),
    ),
    h("details", h("summary", "Figures"), h("div.scroll-x", { tabindex: 0 }, figures)),
  );
}

/** @param {any} stats @param {Context} context @param {GameModule} module */
export const charts = (stats, context, module) =>
  h(
    "div.charts",
    module.charts?.(stats, context).map((chart) => lineChart(chart, context.game.seats)),
  );
