// What never changes on a map: land or space, regions and links.

/** @import { City, Drawing, Link, Region } from "./types.js" */
import { h } from "../../shell/dom.js";

/** @typedef {{ x: number, y: number, across?: City }} Corner `across` lies beyond the edge that starts here. */

/** The ground that is nearer to one city than to any other. @param {City} city @param {City[]} cities @param {Drawing} map */
function cellOf(city, cities, { width, height }) {
  /** @type {Corner[]} */
  let corners = [
    { x: -200, y: -200 },
    { x: width + 200, y: -200 },
    { x: width + 200, y: height + 200 },
    { x: -200, y: height + 200 },
  ];
  for (const other of cities.filter((each) => each !== city)) {
    /** @param {Corner} point */
    const beyond = ({ x, y }) =>
      (x - city.x) ** 2 + (y - city.y) ** 2 - (x - other.x) ** 2 - (y - other.y) ** 2;
    corners = corners.flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const [a, b] = [beyond(from), beyond(to)];
      if (a <= 0 === b <= 0) return a <= 0 ? [from] : [];
      const cut = {
        x: from.x + ((to.x - from.x) * a) / (a - b),
        y: from.y + ((to.y - from.y) * a) / (a - b),
      };
      return a <= 0 ? [from, { ...cut, across: other }] : [{ ...cut, across: from.across }];
    });
  }
  return corners;
}

/** @param {{ x: number, y: number }[]} points */
export const line = (points) => `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/** @param {Drawing} map */
const coastOf = ({ outline, more_outlines = [] }) =>
  [outline, ...more_outlines].map((points) => `${line(points.map(([x, y]) => ({ x, y })))}Z`).join("");

/** @type {WeakMap<City[], Corner[][]>} */
const cellsByMap = new WeakMap();

/**
 * @param {Drawing} map @param {Region[]} regions @param {City[]} cities
 * @param {(region: string) => boolean} inZone @param {(region: string) => unknown} [onclick]
 */
export function terrain(map, regions, cities, inZone, onclick) {
  /** @param {Region} region @param {number} index */
  const props = ({ id }, index) => ({
    class: [`tint-${index % 7}`, !inZone(id) && "outside"],
    "data-region": id,
    onclick: onclick && (() => onclick(id)),
  });
  if (!map.outline.length) {
    return [
      stars(map),
      regions.map((region, index) =>
        h(
          "g.nebula",
          props(region, index),
          h(
            "radialGradient",
            { id: `nebula-${index}` },
            h("stop", { offset: 0, "stop-opacity": 0.5 }),
            h("stop", { offset: 1, "stop-opacity": 0 }),
          ),
          cities.map(
            ({ x, y, region: own }) =>
              own === region.id && [
                h("circle.cloud", { cx: x, cy: y, r: 150, fill: `url(#nebula-${index})` }),
                h("circle", { cx: x, cy: y, r: 70, fill: "transparent" }),
              ],
          ),
        ),
      ),
    ];
  }
  const cells = cellsByMap.get(cities) ?? cities.map((city) => cellOf(city, cities, map));
  cellsByMap.set(cities, cells);
  const coast = coastOf(map);
  const borders = cells.flatMap((cell, i) =>
    cell.flatMap((from, j) =>
      from.across && from.across.region < cities[i].region ? line([from, cell[(j + 1) % cell.length]]) : [],
    ),
  );
  return [
    h("clipPath", { id: "coast" }, h("path", { d: coast })),
    [64, 40, 18].map((width) => h("path.shallows", { d: coast, "stroke-width": width })),
    h(
      "g",
      { "clip-path": "url(#coast)" },
      regions.map((region, index) =>
        h("path.land", {
          ...props(region, index),
          d: cells.map((cell, i) => (cities[i].region === region.id ? `${line(cell)}Z` : "")).join(""),
        }),
      ),
      h("path.border", { d: borders.join("") }),
    ),
    h("path.coast", { d: coast }),
  ];
}

/** @param {Drawing} map */
function stars({ width, height }) {
  /** The same scatter every time. @param {number} n */
  const scatter = (n) => Math.abs((Math.sin(n * 12.9898) * 43758.5453) % 1);
  return [1.6, 2.6, 4].map((size, layer) => {
    const spots = Array.from({ length: 420 / (1 + 3 * layer) }, (_, i) => i * 2 + layer * 1000);
    const d = spots
      .map(
        (n) =>
          `M${Math.round((scatter(n) * 2 - 0.5) * width)} ${Math.round((scatter(n + 1) * 2 - 0.5) * height)}h0`,
      )
      .join("");
    return h("path.stars", { d, "stroke-width": size });
  });
}

/** @param {Link[]} links @param {Map<string, City>} cities @param {(city: City) => boolean} inZone */
export function wires(links, cities, inZone) {
  const all = links.map(({ a, b }) => /** @type {City[]} */ ([cities.get(a), cities.get(b)]));
  /** @param {boolean} open */
  const d = (open) => all.map((ends) => (ends.every(inZone) === open ? line(ends) : "")).join("");
  return h("g", h("path.link.outside", { d: d(false) }), h("path.link", { d: d(true) }));
}

/** A small picture for choosing among maps. @param {Drawing & { regions: Region[], cities: City[], links: Link[] }} map */
export function thumbnail(map) {
  const cities = new Map(map.cities.map((city) => [city.id, city]));
  /** @param {string} region */
  const dots = (region) => map.cities.map((city) => (city.region === region ? `${line([city])}h0` : ""));
  return h(
    "div.grid-map.thumbnail",
    { class: map.outline.length ? "on-land" : "in-space" },
    h(
      "svg",
      { viewBox: `-30 -30 ${map.width + 60} ${map.height + 60}`, "aria-hidden": true },
      map.outline.length > 0 && h("path.shore", { d: coastOf(map) }),
      wires(map.links, cities, () => true),
      map.regions.map(({ id }, index) =>
        h("path.dots", { class: `tint-${index % 7}`, d: dots(id).join("") }),
      ),
    ),
  );
}
