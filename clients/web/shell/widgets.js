// Small parts that the shell and the tables share.

/** @import { Child, Props } from "./dom.js" */
import { h } from "./dom.js";
import { recall } from "./prefs.js";
import { toast } from "./screen.js";

// Each seat has a shape as well as a colour. They fit a circle of radius 10 or so.
const SHAPES = [
  "M0-9.500A9.500 9.500 0 1 0 0 9.500A9.500 9.500 0 1 0 0-9.500Z",
  "M-8.500-8.500H8.500V8.500H-8.500Z",
  "M0-10.500L10.500 8H-10.500Z",
  "M0-11L11 0L0 11L-11 0Z",
  "M0-11L3.500-4.300L11-3L5.600 2.400L6.800 10L0 6.500L-6.800 10L-5.600 2.400L-11-3L-3.500-4.300Z",
  "M-4-10H4V-4H10V4H4V10H-4V4H-10V-4H-4Z",
  "M-5-9H5L10.500 0L5 9H-5L-10.500 0Z",
];

/** A seat's marker, for use inside an SVG. @param {{ seat: number, colour: string }} seat @param {Props} [props] */
export const seatShape = ({ seat, colour }, props = {}) =>
  h("path.seat-shape", { d: SHAPES[seat % SHAPES.length], fill: colour, ...props });

/** @param {{ seat: number, colour: string }} seat */
export const seatMark = (seat) =>
  h("svg.seat-mark", { viewBox: "-12 -12 24 24", "aria-hidden": true }, seatShape(seat));

/** The name to show, which tells apart seats whose names read alike. @param {{ name: string, label?: string }} seat */
export const labelOf = (seat) => seat.label ?? seat.name;

/**
 * A seat's marker and label. A right-to-left label does not reorder the text around it.
 * @param {{ seat: number, colour: string, name: string, label?: string }} seat
 */
export const seatName = (seat) =>
  h("span.seat-name", seatMark(seat), h("bdi", { title: labelOf(seat) }, labelOf(seat)));

/** @param {Child[]} items */
export const listed = (items) =>
  items.map((item, i) => [i ? (i < items.length - 1 ? ", " : " and ") : "", item]);

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) =>
  `${count < 0 ? "−" : ""}${Math.abs(count)} ${Math.abs(count) === 1 ? one : many}`;

/** "fast_bid" as "Fast bid". @param {string} name */
export const titled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, " ");

/** Guidance for a newcomer, which the menu can turn off. @param {...Child} text */
export const tip = (...text) => recall("tips", true) && h("p.tip", text);

/** @typedef {number | ""} Typed What is in a number field, which may be out of range, a fraction or nothing. */

/** @param {Typed} value @param {number} min @param {number} max @returns {value is number} */
export const inRange = (value, min, max) => Number.isInteger(value) && +value >= min && +value <= max;

/**
 * A number field between − and +. It passes on exactly what is typed, so check the value with `inRange`.
 * @param {string} label @param {Typed} value @param {number} min @param {number} max @param {(value: Typed) => unknown} set
 */
export function stepper(label, value, min, max, set) {
  /** @param {number} by @param {string} word @param {string} sign */
  const step = (by, word, sign) => {
    const next = Math.max(min, Math.min(max, Math.round(+value) + by));
    return h(
      "button",
      {
        type: "button",
        "aria-label": `${label}: ${word}`,
        // Not `disabled`, which would drop the keyboard's focus on reaching the end.
        "aria-disabled": next === value,
        onclick: () => set(next),
      },
      sign,
    );
  };
  const field = h("input", {
    type: "number",
    inputmode: "numeric",
    "aria-label": label,
    "aria-invalid": !inRange(value, min, max),
    min,
    max,
    value,
    oninput: (/** @type {any} */ { target }) => set(target.value === "" ? "" : target.valueAsNumber),
  });
  return h("span.stepper", step(-1, "less", "−"), field, step(1, "more", "+"));
}

/** Says why a form cannot be sent as it stands. @param {Child} text */
export const fault = (text) => text && h("p.fault", { role: "alert" }, text);

/** @template T @param {string} label @param {[T, string][]} options @param {T} value @param {(value: T) => unknown} set */
export function select(label, options, value, set) {
  const onchange = (/** @type {any} */ event) => set(options[event.target.selectedIndex][0]);
  return h(
    "select",
    { "aria-label": label, value: options.findIndex(([each]) => each === value), onchange },
    options.map(([, name], index) => h("option", { value: index }, name)),
  );
}

/** A select under its label. @template T @param {string} label @param {[T, string][]} options @param {T} value @param {(value: T) => unknown} set */
export const selectField = (label, options, value, set) =>
  h("label.field", label, select(label, options, value, set));

/** Radio buttons drawn as one row. @template T @param {string} label @param {[T, Child][]} options @param {T} value @param {(value: T) => unknown} set */
export const choice = (label, options, value, set) =>
  h(
    "fieldset.choice",
    h("legend", label),
    h(
      "div",
      options.map(([each, name]) =>
        h(
          "label",
          h("input", { type: "radio", name: label, checked: each === value, onchange: () => set(each) }),
          h("span", name),
        ),
      ),
    ),
  );

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => unknown} set */
export const checkbox = (label, checked, set) =>
  h(
    "label.check",
    h("input", {
      type: "checkbox",
      checked,
      onchange: (/** @type {any} */ event) => set(event.target.checked),
    }),
    h("span", label),
  );

/** @param {string} label @param {string} value @param {(value: string) => unknown} set @param {Props} [props] */
export const textInput = (label, value, set, props = {}) =>
  h("input", {
    type: "text",
    dir: "auto",
    maxlength: 60,
    "aria-label": label,
    value,
    oninput: (/** @type {any} */ event) => set(event.target.value),
    ...props,
  });

/** A name that must be given. @param {string} label @param {string} value @param {(value: string) => unknown} set @param {Props} [props] */
export const nameField = (label, value, set, props = {}) =>
  h(
    "label.field.grow",
    label,
    textInput(label, value, set, { required: true, pattern: ".*\\S.*", ...props }),
  );

/** A link to pass on, with a button that copies it. @param {string} label @param {string} hash */
export const linkField = (label, hash) => copyField(label, new URL(hash, location.href).href, "link");

/** A text with a button that copies it. @param {string} label @param {string} text */
export function copyField(label, text, what = label.toLowerCase()) {
  const copy = async (/** @type {any} */ event) => {
    event.currentTarget.previousSibling.select();
    try {
      await navigator.clipboard.writeText(text);
      toast(`${titled(what)} copied.`);
    } catch {
      // Browsers offer the clipboard API only over HTTPS.
      toast(`The ${what} is selected. Copy it from there.`);
    }
  };
  return h(
    "div.field",
    label,
    h(
      "div.row.nowrap",
      h("input.grow", { type: "text", readonly: true, "aria-label": label, value: text }),
      h("button", { type: "button", "aria-label": `Copy: ${label}`, onclick: copy }, "Copy"),
    ),
  );
}

/** A handler that stores its argument: `setter(form, "name")`. @template T @template {keyof T} K @param {T} target @param {K} key */
export const setter = (target, key) => (/** @type {T[K]} */ value) => {
  target[key] = value;
};
