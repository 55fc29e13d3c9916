// A game's clock: the form that sets it, the sentences that explain it, and the time that is left.

/** @import { Game } from "./types.js" */
import { serverNow } from "./api.js";
import { h } from "./dom.js";
import { checkbox, counted, selectField, setter } from "./widgets.js";

export const TIMEOUTS_TO_RESIGN = 3;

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

/** The form that would set this game's clock. @param {Game} game @returns {ClockForm} */
export const clockLike = ({ turn_seconds, bank_seconds, on_timeout, night }) => ({
  ...newClock(),
  ...{ turn_seconds, bank_seconds, on_timeout },
  ...(night && { quiet: true, from: toLocal(night.from), to: toLocal(night.to) }),
});

/** The usual choices, and the value itself if it is not among them. @param {typeof TURNS} usual @param {number | null} value @returns {typeof TURNS} */
const including = (usual, value) =>
  !value || usual.some(([each]) => each === value) ? usual : [...usual, [value, duration(value)]];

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
  const turns = including(TURNS.slice(required ? 1 : 0), form.turn_seconds);
  const banks = including(BANKS, form.bank_seconds);
  return [
    selectField("Time for each decision", turns, form.turn_seconds, setter(form, "turn_seconds")),
    form.turn_seconds && [
      selectField("Extra time for the whole game", banks, form.bank_seconds, setter(form, "bank_seconds")),
      selectField("When time runs out", TIMEOUTS, form.on_timeout, setter(form, "on_timeout")),
      form.on_timeout !== "resign" && h("p.muted", "Running out three times in a row loses the seat."),
      checkbox("Stop the clocks at night", form.quiet, setter(form, "quiet")),
      form.quiet && h("div.row.nowrap", time("From, your time", "from"), time("Until", "to")),
    ],
  ];
}

/** @type {[number, string][]} */
const UNITS = [
  [86400, "day"],
  [3600, "hour"],
  [60, "minute"],
  [1, "second"],
];

/** 5400 as "1 hour 30 minutes". @param {number} seconds */
export const duration = (seconds) =>
  UNITS.flatMap(([size, unit], i) => {
    const count = Math.floor((i ? seconds % UNITS[i - 1][0] : seconds) / size);
    return count ? counted(count, unit) : [];
  }).join(" ");

/** @param {Pick<Game, "turn_seconds" | "bank_seconds" | "night" | "on_timeout">} game */
export function clockInWords({ turn_seconds, bank_seconds, night, on_timeout }) {
  if (!turn_seconds) return "There is no clock.";
  const move = on_timeout === "bot" ? "a bot moves for you" : "the plainest move is made for you";
  return [
    `Each decision has ${duration(turn_seconds)}.`,
    bank_seconds && `Each player also has ${duration(bank_seconds)} extra for the whole game.`,
    night && `No clock runs from ${toLocal(night.from)} until ${toLocal(night.to)}, your time.`,
    on_timeout === "resign"
      ? "If your time runs out, you lose the seat."
      : `If your time runs out, ${move}, and three times in a row loses the seat.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {number} seconds */
function timeText(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days ${hours % 24} h`;
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** Whether one of these seats has under a quarter of a turn left. @param {Game} game @param {number[]} seats */
export const isTimeLow = (game, seats) =>
  (game.live?.deadlines ?? []).some(
    ({ seat, at }) => seats.includes(seat) && Date.parse(at) - serverNow() <= 250 * (game.turn_seconds ?? 0),
  );

/** The clock that runs out first among these seats, if any runs. @param {Game} game @param {number[]} seats */
export function timeLeft(game, seats) {
  const [deadline] = (game.live?.deadlines ?? [])
    .filter(({ seat }) => seats.includes(seat))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  if (!deadline) return null;
  const left = Math.max(0, Math.ceil((Date.parse(deadline.at) - serverNow()) / 1000));
  const bank = Math.ceil((game.banks_ms?.[deadline.seat] ?? 0) / 1000);
  const extra =
    left > bank
      ? `${timeText(left - bank)} + ${timeText(bank)} extra`
      : `${timeText(left)} of extra time left`;
  return h(
    "span.clock",
    { role: "timer", class: left <= 10 && "urgent" },
    bank ? extra : `${timeText(left)} left`,
  );
}
