// A game's clock settings: the form that chooses them, and the sentences that explain them.

/** @import { Game } from "./types.js" */
import { h } from "./dom.js";
import { checkbox, counted, selectField, setter } from "./widgets.js";

/** @type {[number | null, string][]} */
const TURNS = [
  [null, "None"],
  [30, "30 seconds"],
  [60, "1 minute"],
  [180, "3 minutes"],
  [600, "10 minutes"],
  [28800, "8 hours"],
  [86400, "1 day"],
  [259200, "3 days"],
];
/** @type {[number | null, string][]} */
const BANKS = [
  [null, "None"],
  [300, "5 minutes"],
  [1200, "20 minutes"],
  [3600, "1 hour"],
  [86400, "1 day"],
  [604800, "7 days"],
];
/** @type {[string, string][]} */
const TIMEOUTS = [
  ["bot", "A bot makes the move"],
  ["plain", "The plainest move is made"],
  ["resign", "The player loses the seat"],
];

/** The night is held in this browser's time, and sent in UTC. */
export const newClock = () => ({
  turn_seconds: /** @type {number | null} */ (null),
  bank_seconds: /** @type {number | null} */ (null),
  on_timeout: "bot",
  quiet: false,
  from: "22:00",
  to: "07:00",
});
/** @typedef {ReturnType<typeof newClock>} ClockForm */

/** Moves a time of day such as "22:00" by some minutes. @param {string} time @param {number} by */
function shifted(time, by) {
  const [hours, minutes] = time.split(":").map(Number);
  return new Date((1440 + hours * 60 + minutes + by) * 60_000).toISOString().slice(11, 16);
}
const toUtc = (/** @type {string} */ time) => shifted(time, new Date().getTimezoneOffset());
const toLocal = (/** @type {string} */ time) => shifted(time, -new Date().getTimezoneOffset());

/** The settings that the API takes. @param {ClockForm} form */
export function clockSettings({ turn_seconds, bank_seconds, on_timeout, quiet, from, to }) {
  if (!turn_seconds) return {};
  if (quiet && !(from && to)) throw new Error("Say when the night begins and ends.");
  return {
    turn_seconds,
    bank_seconds,
    on_timeout,
    night: quiet ? { from: toUtc(from), to: toUtc(to) } : null,
  };
}

/** @param {ClockForm} form @param {boolean} [required] */
export function clockFields(form, required = false) {
  /** @param {string} label @param {"from" | "to"} key */
  const time = (label, key) =>
    h(
      "label.field.grow",
      label,
      h("input", {
        type: "time",
        value: form[key],
        oninput: (/** @type {any} */ event) => setter(form, key)(event.target.value),
      }),
    );
  const turns = TURNS.slice(required ? 1 : 0);
  return [
    selectField("Time for each decision", turns, form.turn_seconds, setter(form, "turn_seconds")),
    form.turn_seconds && [
      selectField("Extra time for the whole game", BANKS, form.bank_seconds, setter(form, "bank_seconds")),
      selectField("When time runs out", TIMEOUTS, form.on_timeout, setter(form, "on_timeout")),
      checkbox("Stop the clocks at night", form.quiet, setter(form, "quiet")),
      form.quiet && h("div.row.nowrap", time("From, your time", "from"), time("Until", "to")),
    ],
  ];
}

/** @param {number} seconds */
function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [
    [86400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ];
  const [size, unit] = units.find(([each]) => seconds % each === 0) ?? [1, "second"];
  return counted(seconds / size, unit);
}

/** @param {Game} game */
export function clockInWords({ turn_seconds, bank_seconds, night, on_timeout }) {
  if (!turn_seconds) return "There is no clock.";
  const move = on_timeout === "bot" ? "a bot moves for you" : "the plainest move is made for you";
  return [
    `Each decision has ${duration(turn_seconds)}.`,
    bank_seconds && `Each player also has ${duration(bank_seconds)} extra for the whole game.`,
    night && `No clock runs from ${toLocal(night.from)} until ${toLocal(night.to)}, your time.`,
    on_timeout === "resign"
      ? "If your time runs out, you lose the seat."
      : `If your time runs out, ${move}, and three times running loses the seat.`,
  ]
    .filter(Boolean)
    .join(" ");
}
