// Each seat's chance of winning, as a bar, and as a curve over a whole game.

/** @import { Game, Seat } from "./types.js" */
import { gamePath, get, Problem } from "./api.js";
import { h } from "./dom.js";
import { redrawSoon } from "./screen.js";
import { seatName } from "./widgets.js";

const [LEAST_DELAY_SECONDS, LEAST_PAUSE_MS] = [120, 500];

/** @param {number} thousandths */
const percent = (thousandths) =>
  thousandths > 0 && thousandths < 5
    ? "<1%"
    : thousandths >= 995 && thousandths < 1000
      ? ">99%"
      : `${Math.round(thousandths / 10)}%`;

/** @param {Seat[]} seats @param {number[] | null | undefined} chances */
export const chancesBar = (seats, chances) =>
  chances &&
  h(
    "div.chances",
    { role: "group", "aria-label": "Chances of winning" },
    h(
      "div.chances-bar",
      seats.map(({ seat, colour }) =>
        h("i", { style: { background: colour, "flex-grow": `${chances[seat]}` } }),
      ),
      // A solo game can be lost.
      h("i", { style: { "flex-grow": `${Math.max(0, 1000 - chances.reduce((a, b) => a + b))}` } }),
    ),
    h(
      "div.legend",
      h("span.muted", "Chance to win"),
      seats.map((seat) => h("span", seatName(seat), " ", h("b", percent(chances[seat.seat])))),
    ),
  );

/** @param {Seat[]} seats @param {{ x: number, chances: number[] }[]} points `x` is from 0 to 1. */
export const chancesCurve = (seats, points) =>
  h(
    "svg",
    {
      viewBox: "0 0 1000 1000",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Each seat's chance of winning, move by move",
    },
    seats.map(({ seat, colour }) => {
      const line = points
        .map(({ x, chances }) => `${Math.round(1000 * x)},${1000 - chances[seat]}`)
        .join(" ");
      return [h("polyline.casing", { points: line }), h("polyline", { points: line, stroke: colour })];
    }),
  );

/** A running game's chances, fetched as it moves, for a spectator. */
export class LiveChances {
  /** @type {number[] | null} */
  #chances = null;
  #version = 0;
  #busy = false;

  /** @param {string | null} watch @param {AbortSignal} signal */
  constructor(watch, signal) {
    this.watch = watch;
    this.signal = signal;
  }

  /** @param {Game} game */
  view(game) {
    if (game.status !== "playing" || !(game.advice || game.watch_delay_seconds >= LEAST_DELAY_SECONDS))
      return null;
    if (!this.#busy && this.#version !== game.version) this.#fetch(game);
    return chancesBar(game.seats, this.#chances);
  }

  /** @param {Game} game */
  async #fetch({ id, version }) {
    [this.#busy, this.#version] = [true, version];
    try {
      this.#chances = (await get(`${gamePath(id)}/chances`, { watch: this.watch }, this.signal)).chances;
    } catch (error) {
      // A ruleset with no chances is not asked again. Other failures leave the last ones up.
      if (error instanceof Problem && error.code === "no_chances") return;
    }
    redrawSoon();
    setTimeout(() => {
      this.#busy = false;
      redrawSoon();
    }, LEAST_PAUSE_MS);
  }
}
