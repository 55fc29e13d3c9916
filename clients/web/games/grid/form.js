// The form around each decision. Its button and its submit handler are made together from one command.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Command } from "../../shell/types.js" */
/** @import { Grid } from "./types.js" */
import { h } from "../../shell/dom.js";

/**
 * @param {Grid} grid @param {Command | false | null | undefined} command None while the form is incomplete, wrong or unpriced.
 * @param {Child} label
 */
export function formFor({ send }, command, label, primary = true) {
  // Not `disabled`, which would drop the keyboard's focus while a price is fetched.
  const button = h("button", { key: "send", class: primary && "primary", "aria-disabled": !command }, label);
  return { button, props: { novalidate: true, onsubmit: () => command && send(command) } };
}
