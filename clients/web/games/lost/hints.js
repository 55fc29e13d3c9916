// A hint's command: in words, and as the controls hold it.

/** @import { Command } from "../../shell/types.js" */
/** @import { Context } from "./types.js" */
import { SIDES } from "./board.js";
import { nameOf, PILES } from "./cards.js";

// The fields that tell one button from another. A hint leaves out an amount that is the most, and a share of 0.
const CHOICES = ["type", "slot", "ability", "meter", "target", "card", "accept", "replace", "tool", "source"];

/** @param {Command} command @param {Command} hint */
export const isHinted = (command, hint) =>
  CHOICES.every((field) => (command[field] ?? null) === (hint[field] ?? null)) &&
  command.amount === (hint.amount ?? command.amount) &&
  ["shield", "recruit"].every((field) => (command[field] ?? 0) === (hint[field] ?? 0));

/** @param {Command} command @param {Context} context */
export function adopt({ type, ...fields }, { draft }) {
  if (type === "assign_damage") draft.split = { shield: fields.shield ?? 0, recruit: fields.recruit ?? 0 };
  else if (type === "reorder") draft.order = fields.cards;
  else if (type === "pick") draft.card = fields.card;
  else draft[fields.target ?? fields.meter ?? type] = fields.amount;
}

/** @param {string} target @param {number | "" | null} [amount] With none, as much as can be healed. */
export function healWords(target, amount) {
  if (target === "pilot") return amount == null ? "Make the pilot younger" : `Take off ${amount} years`;
  if (target === "ship") return amount == null ? "Repair the ship" : `Repair ${amount} damage`;
  return amount == null ? "Heal the recruit" : `Heal the recruit by ${amount}`;
}

/** @type {Record<string, string>} */
export const DRONES = { ship: "Repair the ship", shield: "Repair the shield", none: "Repair nothing" };
/** @type {Record<string, string>} */
const ABILITIES = { drift: "Use Planar Drift", retrofit: "Use Crisis Retrofit", done: "Move on" };

/** @param {Command} command @param {Context} context */
export function describe(command, { content, offers }) {
  const name = (/** @type {string} */ id) => nameOf(content, id);
  const offer = offers.find(({ type }) => type === command.type);
  const { shield = 0, recruit = 0, accept, amount } = command;
  switch (command.type) {
    case "flip":
      return `Flip the ${SIDES[command.slot ?? 0]} card`;
    case "push":
      return "Push your luck";
    case "assign_damage": {
      const shares = { shield, recruit, ship: offer?.points - shield - recruit };
      const parts = Object.entries(shares).flatMap(([on, points]) =>
        points ? `${points} on the ${on}` : [],
      );
      return `Take ${parts.join(" and ")}`;
    }
    case "drones":
      return DRONES[command.target];
    case "after_battle":
      return ABILITIES[command.ability] ?? healWords(command.meter, amount);
    case "reorder":
      return `Put back ${command.cards.map(name).join(", then ")}`;
    case "pick":
      return `Take ${command.card ? name(command.card) : "nothing"}`;
    case "heal":
      return healWords(command.target, amount);
    case "take_recruit":
      return accept ? `Take ${name(offer?.card)} aboard` : `Decline ${name(offer?.card)}`;
    case "take_tool":
      return accept ? `Swap out ${name(command.replace)}` : `Decline ${name(offer?.card)}`;
    case "use_tool":
      return `Spend ${name(command.tool)} to search ${PILES[command.source]}`;
    case "activate":
      return amount == null ? offer?.text : `Have ${name(offer?.card)} repair ${amount} damage`;
    default:
      return offer?.text;
  }
}
