// Parts of the pages that are forms and lists of a player's own things.

/** @import { Child, Props } from "./dom.js" */
import { serverNow } from "./api.js";
import { h } from "./dom.js";
import { counted, setter, textInput } from "./widgets.js";

/** A required text field under its label. @param {string} label @param {any} form @param {string} key @param {Props} [props] */
export const field = (label, form, key, props = {}) =>
  h("label.field.grow", label, textInput(label, form[key], setter(form, key), { required: true, ...props }));

/** For handles and codes, which a phone must not correct. */
export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false", dir: "ltr" };

/** @param {"current-password" | "new-password"} autocomplete */
export const password = (autocomplete) => ({
  type: "password",
  maxlength: 256,
  minlength: autocomplete === "new-password" && 15,
  autocomplete,
});

/** @param {string} title @param {...Child} content */
export const card = (title, ...content) =>
  h("section.card.stack", { "aria-label": title }, h("h2", title), content);

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((serverNow() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440
    ? `${Math.floor(minutes / 60)} h ago`
    : `${counted(Math.floor(minutes / 1440), "day")} ago`;
}

/** @param {string} time */
export const dateOf = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
