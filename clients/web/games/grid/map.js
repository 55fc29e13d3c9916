// The map of a game: who has built where, and what building would cost.

/** @import { Plan } from "./building.js" */
/** @import { City, Content, Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { calm } from "../../shell/motion.js";
import { afterDraw, redraw, redrawSoon } from "../../shell/screen.js";
import { labelOf, seatName, seatShape } from "../../shell/widgets.js";
import { Camera } from "./camera.js";
import { boundsOf, labelsOf } from "./labels.js";
import { isBlocked, rulesButton, spacesOf, traitsOf } from "./local.js";
import { line, terrain, wires } from "./scenery.js";
import { CONSORTIUM, ownerOf } from "./words.js";

// Where markers lie in a city's disc, as x, y and scale, by how many there are.
const SPOTS = [
  [],
  [[0, 0, 1.35]],
  [
    [-9, 0, 0.88],
    [9, 0, 0.88],
  ],
  [
    [0, -9, 0.78],
    [-9, 6, 0.78],
    [9, 6, 0.78],
  ],
];
const SPOTS_UNDER_A_PRICE = [
  [],
  [[0, 11, 0.65]],
  [
    [-7, 10, 0.6],
    [7, 10, 0.6],
  ],
];
// A pointer that only crosses a city asks the server nothing.
const DWELL_MS = 70;

/** The corner that is furthest from any city, where the buttons hide nothing. @param {City[]} cities */
function emptiestCorner(cities) {
  const { x, y, width, height } = boundsOf(cities, 0);
  const corners = [
    [1, 1],
    [0, 1],
    [1, 0],
    [0, 0],
  ].map(([east, south]) => ({
    classes: [!east && "west", !south && "north"],
    room: Math.min(
      ...cities.map((city) => Math.hypot(city.x - x - east * width, city.y - y - south * height)),
    ),
  }));
  return corners.reduce((best, corner) => (corner.room > best.room ? corner : best)).classes;
}

/** What an empty city shows: a town, or else how its spaces differ from the usual. @param {Grid} grid @param {City} city */
function vacancy(grid, city) {
  const spaces = spacesOf(grid.content, city);
  if (isBlocked(grid, city)) return h("path.cross", { d: "M-9-9 9 9M9-9-9 9" });
  if (spaces[0].stage > grid.state.stage)
    return h("path.town", { d: "M-8 10V-2h2v-4a6 6 0 0 1 12 0v4h2v12zM-3-2h6v-4a3 3 0 0 0-6 0z" });
  if (spaces.length === 1) return h("text.space-cost", { y: 6 }, spaces[0].cost);
  return h("path.town", { d: "M-11 8V-1h6v-9h8v6h8V8z" });
}

/** @param {Grid} grid @param {import("./types.js").Route} route @param {string | undefined} from */
function sumOf({ content }, { route, route_cost, space_cost, leap }, from) {
  if (route.length > 1) return ` = route $${route_cost} from ${from} + space $${space_cost}`;
  if (leap === "free_jump") return " for the space, with your free jump";
  if (!route_cost) return " for the space, with no route";
  const way = content.map.rules.route_cap ? "direct connection" : "crossing";
  return ` = ${way} $${route_cost} + space $${space_cost}`;
}

export class GameMap {
  /** @type {City | null} */
  #pointed = null;
  #dwell = 0;
  #turn = "";
  /** The cities that have been on offer in this turn. @type {Set<string>} */
  #framed = new Set();
  /** @type {{ key: string, d: string, colour: string }[]} */
  #surges = [];

  /** @param {Content} content */
  constructor(content) {
    const { map, regions, cities, links } = content;
    this.cities = new Map(cities.map((city) => [city.id, city]));
    this.zone = cities.filter((city) => city.in_zone);
    const { drawn, bounds } = labelsOf(
      this.zone,
      links,
      (city) => traitsOf(content, city).find(({ badge }) => badge)?.badge,
    );
    this.camera = new Camera(bounds, () => this.#pointed && redrawSoon());
    const network = wires(links, this.cities, (city) => Boolean(city.in_zone));
    const inZone = (/** @type {string} */ id) => regions.some((region) => region.id === id && region.in_zone);
    const outside = cities.map(
      ({ x, y, in_zone }) => !in_zone && h("circle.far-city", { cx: x, cy: y, r: 7 }),
    );
    this.ground = h("g", { "aria-hidden": true }, terrain(map, regions, cities, inZone), network, outside);
    this.labels = h("g.labels", { "aria-hidden": true }, drawn);
  }

  /** @param {string[]} ids */
  #places(ids) {
    return ids.flatMap((id) => this.cities.get(id) ?? []);
  }

  /** Sends a current along a route that has just been built. @param {string[]} route @param {string} colour */
  surge(route, colour) {
    if (route.length < 2 || calm()) return;
    const surge = { key: route.join(), d: line(this.#places(route)), colour };
    this.#surges.push(surge);
    redraw();
    setTimeout(() => {
      this.#surges = this.#surges.filter((other) => other !== surge);
      redraw();
    }, 1800);
  }

  /** @param {City | null} city */
  #point(city, wait = 0) {
    clearTimeout(this.#dwell);
    this.#dwell = setTimeout(() => {
      this.#pointed = city;
      redraw();
    }, wait);
  }

  /** @param {Grid} grid @param {City} city @param {Plan | null} plan */
  #city(grid, city, plan) {
    const owners = (grid.state.occupants[city.id] ?? []).map((occupant) => ownerOf(grid, occupant));
    const [chosen, price] = [plan?.chosen.includes(city.id), plan?.open.get(city.id)];
    const active = chosen || plan?.open.has(city.id);
    const builder = grid.state.phase === "setup" ? CONSORTIUM : grid.game.seats[grid.seat ?? 0];
    const markers = chosen ? [...owners, builder] : owners;
    const priced = typeof price === "number";
    const spots = (priced ? SPOTS_UNDER_A_PRICE : SPOTS)[markers.length] ?? [];
    const label = [
      city.name,
      priced && `$${price}`,
      isBlocked(grid, city) && "blocked",
      ...traitsOf(grid.content, city).map(({ text }) => text),
      owners.length && `built in by ${owners.map(labelOf).join(", ")}`,
    ];
    const pick = () => active && plan?.pick(city.id);
    return h(
      "g.city",
      {
        key: city.id,
        transform: `translate(${city.x} ${city.y})`,
        class: [chosen ? "chosen" : active && "open", isBlocked(grid, city) && "blocked"],
        "data-city": city.id,
        role: active ? "button" : "img",
        tabindex: active ? 0 : -1,
        "aria-label": label.filter(Boolean).join(", "),
        "aria-pressed": active ? Boolean(chosen) : null,
        onclick: () => (active ? pick() : this.#point(city)),
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key !== "Enter" && event.key !== " ") return null;
          event.preventDefault();
          return pick();
        },
        onpointerenter: (/** @type {PointerEvent} */ event) =>
          event.pointerType === "mouse" && this.#point(city, DWELL_MS),
        onpointerleave: () => this.#point(null),
        onfocus: (/** @type {any} */ event) => {
          if (!event.target.matches(":focus-visible")) return;
          this.camera.follow(city);
          this.#point(city, DWELL_MS);
        },
        onblur: () => this.#point(null),
      },
      active && h("circle.glow", { r: 28 }),
      h("circle.disc", { r: 20 }),
      !markers.length && !priced && vacancy(grid, city),
      priced
        ? h("text.price", { y: markers.length ? 2 : 6, class: price > 99 && "long" }, `$${price}`)
        : null,
      spots.map(([x, y, scale], i) =>
        h(
          "g",
          { key: markers[i].seat, transform: `translate(${x} ${y}) scale(${scale})` },
          seatShape(markers[i]),
        ),
      ),
    );
  }

  /** @param {Grid} grid @param {City} city @param {Plan | null} plan @param {import("./types.js").Route | undefined} route */
  #tooltip(grid, city, plan, route) {
    const { content, state } = grid;
    const occupants = state.occupants[city.id] ?? [];
    const { x, y, scale, width } = this.camera.project(city);
    // It goes on the side away from the route, which it would otherwise cover.
    const from = this.cities.get(route?.route.at(-2) ?? "");
    const below = y < 190 || (from && from.y < city.y && y < this.camera.project(city).height - 190);
    const style = {
      left: `${Math.max(110, Math.min(width - 110, x))}px`,
      top: `${y + (below ? 30 : -30) * scale}px`,
    };
    const mine = grid.seat !== null && occupants.includes(grid.seat);
    const closed =
      plan && state.phase === "build" && !plan.open.has(city.id) && !plan.chosen.includes(city.id);
    const [spaces, blocked] = [spacesOf(content, city), isBlocked(grid, city)];
    const hasRoom = spaces[occupants.length]?.stage <= state.stage;
    const restricts = content.map.rules.notes?.some(({ about }) => about === "build");
    const outOfReach = restricts ? "Beyond your means, or not open to you now" : "Beyond your means";
    return h(
      "div.tooltip",
      { style, class: below && "below" },
      h("p", h("b", city.name), " ", h("small", content.regions.find(({ id }) => id === city.region)?.name)),
      route &&
        h("p.quote", h("b", `$${route.cost}`), sumOf(grid, route, this.cities.get(route.route[0])?.name)),
      blocked && h("p.quote", "Blocked for the whole game"),
      closed && !mine && !blocked && h("p.quote", hasRoom ? outOfReach : "No space is free"),
      traitsOf(content, city).map(({ text }) => h("p", h("small", text))),
      (blocked ? [] : spaces).map(({ cost, stage }, i) =>
        h(
          "p.space",
          h("small", `$${cost}`),
          i < occupants.length
            ? seatName(ownerOf(grid, occupants[i]))
            : h("small", stage <= state.stage ? "empty" : `from ${content.labels.stage} ${stage}`),
        ),
      ),
    );
  }

  /** On a small screen, a turn to build zooms in as far as it can with every city on offer in view. @param {Grid} grid @param {Plan | null} plan */
  #frame(grid, plan) {
    const turn = plan ? `${grid.seat} ${grid.game.you?.prompt}` : "";
    const isNew = turn !== this.#turn;
    if (isNew) [this.#turn, this.#framed] = [turn, new Set()];
    const added = [...(plan?.open.keys() ?? []), ...(plan?.chosen ?? [])].filter(
      (id) => !this.#framed.has(id),
    );
    for (const id of added) this.#framed.add(id);
    if (innerWidth >= 1000 || !(isNew || added.length)) return;
    const places = this.#places([...this.#framed]);
    afterDraw(() => this.camera.frame(places.length ? boundsOf(places, 60) : null, isNew));
  }

  /** @param {Grid} grid @param {Plan | null} plan */
  view(grid, plan) {
    const { camera } = this;
    const pointed = this.#pointed;
    const route =
      pointed && plan?.open.has(pointed.id)
        ? plan.routeTo(pointed.id)
        : plan?.routes.find(({ city }) => city === pointed?.id);
    const colour = grid.game.seats[grid.seat ?? 0].colour;
    this.#frame(grid, plan);
    return h(
      "div.grid-map",
      { class: grid.content.map.outline.length ? "on-land" : "in-space" },
      h(
        "svg.board",
        {
          role: "group",
          "aria-label": `Map of ${grid.content.map.name}. Arrow keys pan; plus and minus zoom.`,
          tabindex: 0,
          ref: (/** @type {SVGSVGElement} */ svg) => camera.attach(svg),
        },
        this.ground,
        h(
          "g",
          plan?.routes.map(
            (each) =>
              each.route.length > 1 && h("path.route", { d: line(this.#places(each.route)), stroke: colour }),
          ),
          route &&
            route.route.length > 1 &&
            ["path.route.casing", "path.route.quoted"].map((kind) =>
              h(kind, { d: line(this.#places(route.route)) }),
            ),
          this.#surges.map(({ key, d, colour }) =>
            h("path.route.surge", { key, d, stroke: colour, pathLength: 1 }),
          ),
        ),
        h(
          "g",
          this.zone.map((city) => this.#city(grid, city, plan)),
        ),
        this.labels,
      ),
      h(
        "div.zoom",
        { class: emptiestCorner(this.zone) },
        h("button", { "aria-label": "Zoom in", onclick: () => camera.zoom(1.4) }, "+"),
        h("button", { "aria-label": "Zoom out", onclick: () => camera.zoom(1 / 1.4) }, "−"),
        h("button.fit", { "aria-label": "Fit the map", onclick: () => camera.fit() }, "Fit"),
        rulesButton(grid.content),
      ),
      pointed && this.#tooltip(grid, pointed, plan, route),
    );
  }
}
