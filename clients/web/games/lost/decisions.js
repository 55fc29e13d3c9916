// The bottom box: the question, a button for each answer, and the number keys that press them.

/** @import { Command, Offer } from "../../shell/types.js" */
/** @import { Act } from "./controls.js" */
/** @import { Context } from "./types.js" */
import { h } from "../../shell/dom.js";
import { confirm } from "../../shell/screen.js";
import { tip } from "../../shell/widgets.js";
import { ENDINGS } from "./board.js";
import { nameOf } from "./cards.js";
import { CONTROLS } from "./controls.js";
import { question } from "./guide.js";
import { isHinted } from "./hints.js";

/** @param {Offer} offer */
const anyTime = ({ type }) => type === "activate" || type === "use_tool";

/** @param {Context} context @param {Command} command */
async function sendIfMeant({ preview, send }, command) {
  /** @type {Pick<Context["state"], "ending">} */
  const { ending } = await preview(command);
  const safe = !ending || ending === "home";
  if (
    safe ||
    (await confirm(
      "This loses the game",
      `It would end so: ${ENDINGS[ending].toLowerCase()}.`,
      "Do it anyway",
    ))
  )
    await send(command);
}

/** @param {Context} context */
export function decision(context) {
  const { offers, content, myTurn, state } = context;
  if (!state.agenda.length) return null;
  const [asked, advice] = question(context);
  if (!myTurn) return h("p.muted", asked);
  let count = 0;
  /** A number key for each answer, and none for an ability that a slip would spend. @param {boolean} keyed @returns {Act} */
  const actor =
    (keyed) =>
    (label, command, { note, primary, risky, wrong } = {}) => {
      const key = keyed && ++count < 10 && count;
      const hinted = context.hint && !wrong && isHinted(command, context.hint);
      return h(
        "button.lost-act",
        {
          class: [(context.hint ? hinted : primary) && "primary", hinted && "lost-hinted"],
          "data-command": command.type,
          "aria-keyshortcuts": key && `${key}`,
          "aria-disabled": Boolean(wrong),
          onclick: () => !wrong && (risky ? sendIfMeant(context, command) : context.send(command)),
        },
        key && h("kbd", { "aria-hidden": true }, key),
        h("span", label, (wrong || note) && h("small", wrong || note)),
      );
    };
  /** @param {Offer} offer */
  const controls = (offer) => {
    const desk = {
      ...context,
      act: actor(!anyTime(offer)),
      name: (/** @type {string} */ id) => nameOf(content, id),
    };
    return CONTROLS[offer.type]?.(desk, offer) ?? desk.act(offer.text, offer.example);
  };
  const extras = offers.filter(anyTime);
  return [
    h("p.lost-question", asked),
    h("div.lost-answers", offers.filter((offer) => !anyTime(offer)).map(controls)),
    extras.length > 0 &&
      h(
        "div.lost-any-time",
        { role: "group", "aria-label": "At any time" },
        h("span.muted", "At any time:"),
        extras.map((offer) => h("div", { title: offer.text }, controls(offer))),
      ),
    advice && h("div.lost-tip", tip(advice)),
  ];
}

/** @param {KeyboardEvent} event */
export function answerByKey(event) {
  const elsewhere = /** @type {Element} */ (event.target).closest("input:not([type=radio]), select, dialog");
  if (
    elsewhere ||
    event.repeat ||
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    !/^[1-9]$/.test(event.key)
  )
    return;
  /** @type {HTMLElement | null} */ (
    document.querySelector(`.lost-act[aria-keyshortcuts="${event.key}"]`)
  )?.click();
}
