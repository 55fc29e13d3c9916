// A map's own rules: reading them from its data, and telling them to the player.

/** @import { City, Content, Drawing, Grid, Note } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { fuelName, plantOf } from "./words.js";

/** Each space of a city, with the stage that opens it. @param {Content} content @param {City} city */
export const spacesOf = (content, { spaces = content.tables.space_costs, open = [1, 2, 3] }) =>
  spaces.map((cost, i) => ({ cost, stage: open.findIndex((count) => count > i) + 1 }));

/** @param {Grid} grid @param {City} city */
export const isBlocked = ({ state }, city) => Boolean(state.special?.blocked?.includes(city.id));

/** Whether the map keeps the player from bidding on a plant. @param {Grid} grid @param {number} plant */
export function isBarred({ content, state, seat }, plant) {
  const marked = content.regions.filter((region) => region.no_uranium).map(({ id }) => id);
  if (seat === null || !marked.length || plantOf(content, plant).fuel !== "uranium") return false;
  const owned = state.companies[seat].cities;
  return !content.cities.some(({ id, region }) => owned.includes(id) && !marked.includes(region));
}

/** What is special about a city. One with a `badge` is marked on the map. @param {Content} content @param {City} city */
export function traitsOf(content, city) {
  const region = content.regions.find(({ id }) => id === city.region);
  const discount = `Its owners pay $${city.biomass_discount} less for each ${fuelName(content, "biomass")}`;
  return [
    city.entry && { badge: `${city.entry}`, text: `Entering costs $${city.entry}` },
    city.transit && { text: `Passing through costs $${city.transit}` },
    city.start && { badge: "★", text: "A start city" },
    city.foreign && { badge: "⚑", text: "Abroad: never a first city" },
    city.biomass_discount && { badge: `−${city.biomass_discount}`, text: discount },
    region?.no_uranium && { text: "Does not let you bid on uranium plants" },
  ].flatMap((trait) => /** @type {{ badge?: string, text: string } | undefined} */ (trait) || []);
}

/** @param {Note[]} notes */
const points = (notes) =>
  h(
    "ul.grid-notes",
    notes.map(({ text }) => h("li", text)),
  );

/** All of a map's notes, under the phases that they belong to. @param {Drawing} map @param {Record<string, string>} labels */
export function allNotes(map, labels) {
  const headings = { setup: "Set-up", ruling: "Where the sources differ", ...labels };
  return ["setup", "bidding", "supply", "build", "administration", "ruling"].map((about) => {
    const notes = (map.rules.notes ?? []).filter((note) => note.about === about);
    return notes.length > 0 && [h("h3", headings[/** @type {"setup"} */ (about)]), points(notes)];
  });
}

/** @param {Content} content */
export const rulesButton = ({ map, labels }) =>
  map.rules.notes &&
  h(
    "button.fit",
    {
      "aria-label": "Rules of this map",
      onclick: () => dialog(map.name, () => [h("p", map.about), allNotes(map, labels)]),
    },
    "Info",
  );

/** The map's rules for the decision in hand. @param {Grid} grid */
export function phaseNotes({ content, state }) {
  const notes = (content.map.rules.notes ?? []).filter(({ about }) => about === state.phase);
  return (
    notes.length > 0 &&
    h(
      "details.grid-local",
      { key: state.phase },
      h("summary", `How ${content.map.name} changes this phase`),
      points(notes),
    )
  );
}
