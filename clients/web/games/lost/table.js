// Puts the parts in the shell's slots, and animates what has just happened.

/** @import { GameEvent, Table } from "../../shell/types.js" */
/** @import { Context } from "./types.js" */
import { announce, calm, float, pulse } from "../../shell/motion.js";
import { board } from "./board.js";
import { nameOf } from "./cards.js";
import { answerByKey, decision } from "./decisions.js";
import { adopt, describe } from "./hints.js";
import { questPanel, shipPanel, status } from "./panels.js";
import { isRoll } from "./story.js";

/** The first of these that is in sight. @param {...string} selectors */
const seen = (...selectors) =>
  selectors
    .map((selector) => document.querySelector(selector))
    .find((found) => found?.getClientRects().length) ?? null;

/** @param {GameEvent[]} events @param {Context} context */
function animate(events, { content }) {
  if (calm()) return;
  // On a phone the meters are on another tab, so their changes rise from the board.
  const pilot = seen('[data-meter="pilot"]', ".lost-piles");
  const ship = seen('[data-meter="ship"]', ".lost-stage");
  for (const event of events) {
    const { type, card } = event;
    if (isRoll(event)) {
      const frames = { rotate: ["-400deg", "12deg", "0deg"], scale: [0.4, 1.2, 1] };
      seen(".lost-die")?.animate(frames, { duration: 500, easing: "ease-out" });
    } else if (type === "damage_dealt") {
      if (event.enemy) float(seen(".lost-foe .lost-pips"), `−${event.enemy}`, "gain");
      if (!event.ship) continue;
      float(ship, `+${event.ship} damage`, "loss");
      seen(".lost-stage")?.animate({ translate: ["0", "-5px", "4px", "-2px", "0"] }, 300);
    } else if (type === "pilot_aged") float(pilot, `+${event.years} years`, "loss");
    else if (type === "healed" && event.amount && event.target !== "recruit") {
      const unit = event.target === "pilot" ? "years" : "damage";
      float(
        seen(`[data-meter="${event.target}"]`)?.closest(".card") ?? seen(".lost-piles"),
        `−${event.amount} ${unit}`,
        "gain",
      );
    } else if (type === "card_dealt") {
      const frames = { opacity: [0, 1], translate: ["0 -60px", "0 0"], scale: [0.6, 1] };
      seen(`.lost-slots > :nth-child(${event.slot + 1})`)?.animate(frames, {
        duration: 350,
        easing: "ease-out",
      });
    } else if (type === "card_discarded") {
      pulse(seen(`[data-pile="${event.pile === "lost" ? "Lost stack" : "Graveyard"}"]`));
    } else if (type === "artifact_gained" || type === "homelink_gained") {
      announce(event.activates ? "Homelink activated" : nameOf(content, card));
    }
  }
}

/** @returns {Table} */
export function table() {
  // Adding the same listener again does nothing, and away from this table it finds no button.
  document.addEventListener("keydown", answerByKey);
  return {
    view: (context) => ({
      status: status(context),
      left: { name: "Ship", body: shipPanel(context) },
      centre: { name: "Table", body: board(context) },
      right: { name: "Way home", body: questPanel(context) },
      decision: decision(context),
      focus: "centre",
      tellsMoves: true,
    }),
    animate,
    adopt,
    describe,
  };
}
