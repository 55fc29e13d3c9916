// The one place that draws: the current page, with any dialogs and messages over it.

/** @import { Child } from "./dom.js" */
import { h, patch } from "./dom.js";
import { withMoves } from "./motion.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
/** @type {() => Child} */
let page = () => null;
/** @type {() => Child} */
let banner = () => null;
/** @type {(() => void)[]} */
let afterDrawCalls = [];
/** @type {{ key: number, view: () => Child, close: (answer?: any) => void }[]} */
let dialogs = [];
/** @type {{ key: number, text: string, bad: boolean }[]} */
let toasts = [];
let drawQueued = false;
let frameRequested = false;
let animateMoves = false;
let lastKey = 0;

/** A press beside a dialog closes it, unless that would lose a form or something that is shown only once. @param {any} event */
const dismisses = ({ target, currentTarget }) =>
  target === currentTarget && !target.querySelector("form, .shown-once");

function draw() {
  drawQueued = false;
  const messages = h(
    "div.toasts",
    { role: "status" },
    toasts.map(({ key, text, bad }) => h("p.toast", { key, class: bad && "bad" }, text)),
  );
  // A modal dialog hides all else from view and from screen readers, so messages go inside the top one.
  const layers = dialogs.map(({ key, view, close }, index) =>
    h(
      "dialog",
      {
        key,
        "aria-labelledby": `dialog-${key}`,
        ref: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
        onclose: () => close(),
        onmousedown: (/** @type {Event} */ event) => dismisses(event) && close(),
      },
      view(),
      index === dialogs.length - 1 && messages,
    ),
  );
  const view = [page(), layers, !dialogs.length && messages];
  if (animateMoves) withMoves(root, () => patch(root, view, run));
  else patch(root, view, run);
  animateMoves = false;
  const calls = afterDrawCalls;
  afterDrawCalls = [];
  for (const call of calls) call();
}

/** Event handlers need not call this: each is followed by a redraw, and again once its promise resolves. */
export function redraw() {
  if (!drawQueued) queueMicrotask(draw);
  drawQueued = true;
}

/** Redraws at the next animation frame, for updates that may come faster than the screen refreshes. */
export function redrawSoon() {
  if (frameRequested) return;
  frameRequested = true;
  requestAnimationFrame(() => {
    frameRequested = false;
    redraw();
  });
}

/** At the next drawing, elements marked `data-move` glide to their new places. */
export function expectMoves() {
  animateMoves = true;
}

/** @param {() => void} call */
export function afterDraw(call) {
  afterDrawCalls.push(call);
}

/** Runs a user's action, shows any error as a toast, and redraws. @param {() => unknown} action */
export async function run(action) {
  try {
    const result = action();
    redraw();
    if (!(result instanceof Promise)) return;
    await result;
    redraw();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return redraw();
    toast(error instanceof Error ? error.message : String(error), true);
    // These errors are bugs rather than refusals, so they also go to the console.
    if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
  }
}

/** @param {() => Child} view */
export function show(view) {
  page = view;
  redraw();
}

/** Puts a line at the top of every dialog, until `signal` aborts. @param {() => Child} view @param {AbortSignal} signal */
export function showOverDialogs(view, signal) {
  banner = view;
  signal.addEventListener("abort", () => {
    banner = () => null;
  });
}

export function closeDialogs() {
  for (const dialog of dialogs) dialog.close();
}

/** @param {string} text */
export function toast(text, bad = false) {
  const key = ++lastKey;
  toasts = [...toasts.filter((other) => other.text !== text).slice(-2), { key, text, bad }];
  setTimeout(
    () => {
      toasts = toasts.filter((other) => other.key !== key);
      redraw();
    },
    bad ? 7000 : 3500,
  );
  redraw();
}

/**
 * Opens a modal dialog, and resolves to the argument of `close`, or undefined if it was dismissed.
 * @param {Child} title @param {(close: (answer?: any) => void) => Child} body @param {string} [kind] A class.
 * @returns {Promise<any>}
 */
export function dialog(title, body, kind) {
  return new Promise((resolve) => {
    const key = ++lastKey;
    /** @param {any} [answer] */
    const close = (answer) => {
      // The native close() restores the focus to where it was.
      document.getElementById(`dialog-${key}`)?.closest("dialog")?.close();
      dialogs = dialogs.filter((other) => other.key !== key);
      resolve(answer);
      redraw();
    };
    const view = () =>
      h(
        "div.sheet",
        { class: kind },
        h(
          "div.sheet-head",
          h("h2", { id: `dialog-${key}` }, title),
          h("button.quiet.close", { type: "button", "aria-label": "Close", onclick: () => close() }, "×"),
        ),
        banner(),
        h("div.sheet-body", { tabindex: 0 }, body(close)),
      );
    dialogs.push({ key, view, close });
    redraw();
  });
}

/** @param {string} title @param {Child} text @param {string} yes @returns {Promise<boolean | undefined>} */
export function confirm(title, text, yes) {
  return dialog(title, (close) => [
    h("p", text),
    h(
      "div.row.end",
      h("button", { onclick: () => close(false) }, "Cancel"),
      h("button.primary", { onclick: () => close(true) }, yes),
    ),
  ]);
}

/** Opens the page at the present address anew. */
export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
