// The maps that the forms do not allow. The API accepts them, with `warnings`.

/** @import { Location } from "./types.js" */

/** @param {Location} one @param {Location} other */
const touch = (one, other) => Math.abs(one.column - other.column) <= 1 && Math.abs(one.row - other.row) <= 1;

/** The section that opens each zone beyond zone 2. @type {Record<number, number>} */
const ZONE_SECTIONS = { 3: 1, 4: 3, 5: 8, 6: 10 };

/**
 * Why a game should not be played on this map, or null.
 * @param {object} game
 * @param {Location[]} game.locations
 * @param {number[]} game.sections Those in play.
 * @param {string[]} [game.omitted]
 * @param {{ name: string, location: string, zone: number }[]} game.structures Those that it might build.
 */
export function mapFault({ locations, sections, omitted = [], structures }) {
  const open = (/** @type {number} */ zone) => zone <= 2 || sections.includes(ZONE_SECTIONS[zone]);
  const cards = locations.filter(({ id, zone }) => open(zone) && !omitted.includes(id));
  const reached = new Set(cards.filter(({ zone }) => zone <= 2));
  for (const here of reached) for (const card of cards) if (touch(here, card)) reached.add(card);
  const cutOff = cards.filter((card) => !reached.has(card)).map(({ name }) => name);
  if (cutOff.length)
    return `No ship could fly to ${cutOff.join(", ")}. Put the cards on the way there in play.`;
  const lost = structures.find(({ location }) => !cards.some(({ id }) => id === location));
  if (!lost) return null;
  return open(lost.zone)
    ? `The site of the megastructure "${lost.name}" must stay on the map.`
    : `The megastructure "${lost.name}" is in zone ${lost.zone}, so it needs section ${ZONE_SECTIONS[lost.zone]}.`;
}
