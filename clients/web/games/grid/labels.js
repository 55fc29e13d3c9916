// Names and link costs. A map leaves room for them at one small size, and each grows from there while it can.

/** @import { City, Link } from "./types.js" */
import { h } from "../../shell/dom.js";

/** @typedef {{ x: number, y: number, w: number, h: number, r: number }} Shape A rounded box: centre, half sizes of its core, radius. */
/** @typedef {{ size: number, shapes: (size: number) => Shape[] }} Label The places where it could go at a size, best first. */

const [SMALLEST, LARGEST, DISC, GAP] = [15, 22, 20, 1.5];
const [LARGEST_COST, BADGE] = [20, 13];
// The height of a name to aim for, in the map's panel on a 1280 by 800 screen.
const [WANTED_PIXELS, LAPTOP] = [13, { width: 600, height: 490 }];
const SIDES = [0, 1, -1].flatMap((across) =>
  [0, 1, -1].flatMap((down) => (across || down ? [[across, down]] : [])),
);
// Two names on one line must not read as one.
const WORD_SPACE = 12;
const FONT = '700 100px "Helvetica Neue", Arial, "Liberation Sans", sans-serif';
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = FONT;

/** @param {Shape} a @param {Shape} b */
const gap = (a, b) =>
  Math.hypot(
    Math.max(0, Math.abs(a.x - b.x) - a.w - b.w - (a.w && b.w && WORD_SPACE)),
    Math.max(0, Math.abs(a.y - b.y) - a.h - b.h),
  ) -
  a.r -
  b.r;

/** @param {City} city @returns {Label} */
function nameLabel({ name, x, y, label }) {
  const ems = ruler.measureText(name).width / 100;
  const own = { above: [0, -1], left: [-1, 0], right: [1, 0] }[label] ?? [0, 1];
  /** @param {number[]} side @param {number} size */
  const beside = ([across, down], size) => {
    const [w, h] = [(ems * size) / 2, size / 2];
    // A corner is nearer to the disc than the box around it is.
    const reach = across && down ? DISC * 0.72 : DISC;
    return { x: x + across * (reach + 4 + w), y: y + down * (reach + 2.5 + h), w, h, r: 0 };
  };
  return { size: SMALLEST, shapes: (size) => [own, ...SIDES].map((side) => beside(side, size)) };
}

/** A badge goes on its city's rim, wherever it is furthest from everything else. @param {City} city @param {Shape[]} shapes */
function badgeShape(city, shapes) {
  const others = shapes.filter(({ x, y }) => x !== city.x || y !== city.y);
  const places = Array.from({ length: 16 }, (_, i) => {
    const [across, down] = [Math.cos(((i - 2) * Math.PI) / 8), Math.sin(((i - 2) * Math.PI) / 8)];
    return { x: city.x + 26 * across, y: city.y + 26 * down, w: 0, h: 0, r: BADGE };
  });
  const room = places.map((place) => Math.min(12, ...others.map((other) => gap(place, other))));
  return places[room.indexOf(Math.max(...room))];
}

/** @param {City[]} zone @param {Link[]} links @param {(city: City) => string | undefined} badgeOf */
export function labelsOf(zone, links, badgeOf) {
  const names = zone.map(nameLabel);
  // Where the cities carry the fees and every link is free, a row of zeros would only be clutter.
  const costs = (links.some(({ cost }) => cost) ? links : []).flatMap(({ a, b, cost }) => {
    const [from, to] = [a, b].map((id) => zone.find((city) => city.id === id));
    if (!from || !to) return [];
    const shape = (/** @type {number} */ size) => ({
      x: (from.x + to.x) / 2,
      y: (from.y + to.y) / 2,
      w: 0,
      h: 0,
      r: (size * 11) / SMALLEST,
    });
    return { cost, size: SMALLEST, shapes: (/** @type {number} */ size) => [shape(size)] };
  });
  /** @type {Label[]} */
  const all = [...names, ...costs];
  const shapes = [
    ...all.map(({ shapes }) => shapes(SMALLEST)[0]),
    ...zone.map(({ x, y }) => ({ x, y, w: 0, h: 0, r: DISC })),
  ];
  const badges = zone.filter(badgeOf).map((city) => {
    const shape = badgeShape(city, shapes);
    shapes.push(shape);
    const { x, y } = shape;
    return h(
      "g.trait",
      h("rect", { x: x - BADGE, y: y - 11, width: 2 * BADGE, height: 22, rx: 7 }),
      h("text", { x, y: y + 6.5 }, badgeOf(city)),
    );
  });
  // A large zone is drawn small, so its names need to grow further.
  const { width, height } = boundsOf(shapes, 0);
  const largest = Math.max(LARGEST, WANTED_PIXELS * Math.max(width / LAPTOP.width, height / LAPTOP.height));
  // Names take the room first, since a cost is one or two digits on a plain disc.
  for (const [labels, most] of /** @type {[Label[], number][]} */ ([
    [names, largest],
    [costs, LARGEST_COST],
  ])) {
    for (let size = SMALLEST + 1; size <= most; size++) {
      for (const label of labels.filter((each) => each.size >= size - 2)) {
        const index = all.indexOf(label);
        const grown = label
          .shapes(size)
          .find((shape) => shapes.every((other, i) => i === index || gap(shape, other) >= GAP));
        if (grown) [label.size, shapes[index]] = [size, grown];
      }
    }
  }
  const drawn = all.map(({ size }, i) => {
    const { x, y, r } = shapes[i];
    const text = { x, y: y + 0.35 * size, "font-size": size };
    return i < names.length
      ? h("text.name", text, zone[i].name)
      : h("g.cost", h("circle", { cx: x, cy: y, r }), h("text", text, costs[i - names.length].cost));
  });
  return { drawn: [badges, drawn], bounds: boundsOf(shapes, 22) };
}

/** @param {{ x: number, y: number, w?: number, h?: number, r?: number }[]} shapes @param {number} margin */
export function boundsOf(shapes, margin) {
  const xs = shapes.flatMap(({ x, w = 0, r = 0 }) => [x - w - r - margin, x + w + r + margin]);
  const ys = shapes.flatMap(({ y, h = 0, r = 0 }) => [y - h - r - margin, y + h + r + margin]);
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}
