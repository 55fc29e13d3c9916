// The server's audit of a game, as a verdict that opens its details.

/** @import { Game } from "./types.js" */
import { gamePath, get } from "./api.js";
import { h } from "./dom.js";
import { mayHaveRecord } from "./game-info.js";
import { keepOwnReceipt, receiptsOf } from "./receipts.js";
import { dialog, redraw } from "./screen.js";
import { counted } from "./widgets.js";

/** @typedef {{ valid: boolean, entries: number, problems: { version: number, detail: string }[] }} Audit */

/** @param {Audit} audit @param {Game} game */
const showAudit = (audit, game) =>
  dialog(audit.valid ? "This history is sound" : "This history fails its audit", () =>
    h(
      "div.stack",
      h(
        "p",
        audit.valid
          ? `The server checked the chain of hashes over ${counted(audit.entries, "entry", "entries")}, and played every move again from the original shuffle.`
          : "The stored history has been changed or damaged, so do not rely on this replay or its result. Tell whoever runs the server.",
      ),
      !audit.valid &&
        h(
          "ul.stack",
          audit.problems.map(({ version, detail }) =>
            h("li.notice", h("p", h("b", `Move ${version}: `), detail)),
          ),
        ),
      h("p", "To check it without trusting the server, save the game and run:"),
      h("pre", `turnbook audit FILE --receipt ${receiptsOf(game.id)[0] ?? `${game.version}:${game.hash}`}`),
    ),
  );

/** Starts the audit, and returns the function that draws its verdict. @param {Game} game @param {string | null} watch @param {AbortSignal} signal */
export function startAudit(game, watch, signal) {
  keepOwnReceipt(game);
  if (game.live?.sealed) return () => h("span.tag", "Audited once the round ends");
  if (!mayHaveRecord(game)) {
    const why = game.status === "abandoned" ? "Abandoned, so not audited" : "Audited once it is finished";
    return () => h("span.tag", why);
  }
  let verdict = h("span.tag", "Auditing…");
  get(`${gamePath(game.id)}/audit`, { watch, receipt: receiptsOf(game.id)[0] }, signal)
    .then(
      (/** @type {Audit} */ audit) =>
        h(
          "button.quiet",
          { class: audit.valid ? "good" : "bad", onclick: () => showAudit(audit, game) },
          audit.valid ? "✓ Audit passed" : "✗ Audit failed",
        ),
      (error) => h("span.tag.warning", { title: error.message }, "Audit unavailable"),
    )
    .then((view) => {
      verdict = view;
      redraw();
    });
  return () => verdict;
}
