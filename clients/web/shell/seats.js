// Choosing who sits in each seat, for any form that creates a game or a campaign.

/** @import { Ruleset } from "./types.js" */

/** @typedef {{ who: string, name: string, colour: string, handle?: string }} SeatForm `who` is "me", "open" or "bot:ID". */

/** The values that `who` can take, each with its label. @param {Ruleset} ruleset @returns {[string, string][]} */
export const seatChoices = (ruleset) => [
  ...ruleset.bot_profiles.map(
    ({ id, name }) => /** @type {[string, string]} */ ([`bot:${id}`, `${name} (bot)`]),
  ),
  ["me", "A person at this screen"],
  ["open", "A friend, by invite link"],
];

/** Turns a seat's form into the object that the API takes. @param {SeatForm} form */
export function seatRequest({ who, name, colour }) {
  const [kind, bot] = who.split(":");
  return { kind, bot, colour, name: name.trim() || undefined };
}

/** Throws if two seats could be taken for each other. @param {Pick<SeatForm, "name" | "colour">[]} forms @param {"name" | "colour"} field */
export function requireDistinct(forms, field) {
  const values = forms.map((form) => form[field].trim().toLowerCase()).filter(Boolean);
  if (new Set(values).size < values.length)
    throw new Error(`Two seats have the same ${field}. Change one, so that everyone can tell them apart.`);
}
