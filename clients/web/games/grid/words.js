// Names and symbols, in each edition's own words.

/** @import { Content, Fuel, Grid, Kind, Plant } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted, listed } from "../../shell/widgets.js";

/** @type {Kind[]} */
export const KINDS = ["coal", "oil", "biomass", "uranium"];
// In place of money that the viewer may not know.
export const HIDDEN = -1;
export const CONSORTIUM = { seat: 6, name: "Consortium", colour: "#8b929a" };

/** @param {Content} content @param {string} kind */
export const fuelName = (content, kind) =>
  kind === "hybrid" ? "coal or oil" : (content.labels[kind] ?? kind);

/** The API leaves out amounts of 0, and this fills them in. @param {(kind: Kind) => number | undefined} amount */
export const fuelOf = (amount) =>
  /** @type {Fuel} */ (Object.fromEntries(KINDS.map((kind) => [kind, amount(kind) ?? 0])));

/** @param {Partial<Fuel>} a @param {Partial<Fuel>} b */
export const sameFuel = (a, b) => KINDS.every((kind) => (a[kind] ?? 0) === (b[kind] ?? 0));

/** @param {Content} content @param {Fuel} fuel */
export const fuelWords = (content, fuel) =>
  listed(KINDS.filter((kind) => fuel[kind]).map((kind) => `${fuel[kind]} ${fuelName(content, kind)}`))
    .flat()
    .join("") || "no fuel";

/** @param {Content} content @param {number} count */
export const districts = ({ labels }, count) => counted(count, labels.district, labels.districts);

/** @param {Content} content @param {number} number */
export const plantOf = (content, number) =>
  /** @type {Plant} */ (content.plants.find((plant) => plant.number === number));

/** @param {Plant} plant */
export const storeOf = (plant) => plant.room ?? 2 * plant.demand;

/** @param {Content} content @param {string} id */
export const cityName = (content, id) => content.cities.find((city) => city.id === id)?.name ?? id;

/** @param {Grid} grid @param {number | "consortium"} occupant */
export const ownerOf = ({ game }, occupant) =>
  occupant === "consortium" ? CONSORTIUM : game.seats[occupant];

/** @param {Grid} grid @param {string} type */
export const offerOf = ({ offers }, type) => offers.find((offer) => offer.type === type);

/** Each is an outline and its detail, so that fuels differ by shape as well as by colour. @type {Record<string, string[]>} */
const ICONS = {
  coal: ["M1.500 9.500 4 3.500 10 2l4.500 4.500-1 6.500-8 1z", "M4 3.500 7.500 8l7-1.500M7.500 8l-2 6"],
  oil: [
    "M8 1c2.500 3.600 5 6 5 9a5 5 0 0 1-10 0c0-3 2.500-5.400 5-9z",
    "M5.500 10a2.500 2.500 0 0 0 2 2.500",
  ],
  biomass: ["M2.500 2.500h11v11h-11z", "M2.500 6h11M2.500 10h11"],
  uranium: [
    "M8 1.200a6.800 6.800 0 1 0 0 13.600A6.800 6.800 0 0 0 8 1.200z",
    "M8 8 5.700 4h4.600zM8 8h4.600l-2.300 4zM8 8l-2.300 4-2.300-4z",
  ],
  renewable: ["M14 2c.500 8-2.500 12-7 12-3 0-5-2-5-5 0-4.500 5-7 12-7z", "M2 14.500 10 6"],
  fusion: ["M8 .500 10 6l5.500 2-5.500 2-2 5.500L6 10 .500 8 6 6z"],
  mine: ["M1 14.500 6 4l2.500 4L10 6l5 8.500z", "M6 14.500v-2a2 2 0 0 1 4 0v2"],
  district: ["M8 1.500 15 8h-2v6.500H3V8H1z"],
  power: ["M9.500.800 3 9h4l-1 6.200L13 6.500H8.700z"],
};

/** @param {string} name @returns {import("../../shell/dom.js").Child} */
export function icon(name) {
  if (name === "hybrid") return [icon("coal"), icon("oil")];
  const [outline, detail] = ICONS[name] ?? ICONS.power;
  return h(
    `svg.grid-icon.${name}`,
    { viewBox: "0 0 16 16", "aria-hidden": true },
    h("path", { d: outline }),
    detail && h("path.detail", { d: detail }),
  );
}
