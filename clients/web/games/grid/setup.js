// The options of a new game: map, zone, deck or edition.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Game, Setup, SetupContext } from "../../shell/types.js" */
/** @import { City, Content, Drawing, Link, Region } from "./types.js" */
import { h } from "../../shell/dom.js";
import { checkbox, choice, counted, setter, titled } from "../../shell/widgets.js";
import { allNotes } from "./local.js";
import { terrain, thumbnail, wires } from "./scenery.js";

/** @typedef {Drawing & { edition: string, regions: Region[], cities: City[], links: Link[], zones: string[][] }} ListedMap */
/** @typedef {{ id: string, name: string }} Named */
/** @typedef {{ editions: (Named & { labels: Record<string, string>, tables: { seats: number, regions: number, consortium: boolean }[] })[], maps: ListedMap[], decks: Named[] }} Catalogue */

/** @param {Named[]} items @returns {[string, string][]} */
const named = (items) => items.map(({ id, name }) => [id, name]);

/** @param {ListedMap} map @param {string[]} zone @param {(region: string) => unknown} toggle */
function picture(map, zone, toggle) {
  const inZone = (/** @type {string} */ region) => zone.includes(region);
  const network = wires(map.links, new Map(map.cities.map((city) => [city.id, city])), (city) =>
    inZone(city.region),
  );
  const names = map.regions.map(({ id, name }) => {
    const own = map.cities.filter(({ region }) => region === id);
    const [x, y] = /** @type {const} */ (["x", "y"]).map(
      (axis) => own.reduce((sum, city) => sum + city[axis], 0) / own.length,
    );
    return h("text.name.region-name", { x, y }, inZone(id) && "✓ ", name);
  });
  return h(
    "div.grid-map.picker",
    { class: map.outline.length ? "on-land" : "in-space" },
    h(
      "svg",
      { viewBox: `-30 -30 ${map.width + 60} ${map.height + 60}`, "aria-hidden": true },
      terrain(map, map.regions, map.cities, inZone, toggle),
      h(
        "g.labels",
        network,
        map.cities.map(({ x, y, region }) =>
          h(inZone(region) ? "circle.disc" : "circle.far-city", { cx: x, cy: y, r: inZone(region) ? 13 : 8 }),
        ),
        names,
      ),
    ),
  );
}

/** @type {WeakMap<ListedMap, Child>} */
const thumbnails = new WeakMap();

/** @param {ListedMap[]} maps @param {string} chosen @param {(id: string) => unknown} choose */
function mapPicker(maps, chosen, choose) {
  for (const map of maps) if (!thumbnails.has(map)) thumbnails.set(map, thumbnail(map));
  /** @type {[string, Child][]} */
  const options = maps.map((map) => [map.id, [thumbnails.get(map), map.name]]);
  return h("div.grid-maps", choice("Map", options, chosen, choose));
}

/** @param {ListedMap} map @param {string[]} zone */
const whyNot = (map, zone) =>
  map.rules.barred_zones?.some(
    (barred) => barred.length === zone.length && barred.every((id) => zone.includes(id)),
  )
    ? "Those regions leave a city with no route."
    : "The regions must be connected.";

/** @param {ListedMap} map @param {number} size @param {number} seats */
function zoneWanted(map, size, seats) {
  if (size === map.regions.length) return `Playing zone: the whole map for ${seats} players`;
  return `Playing zone: ${size} ${map.rules.route_cap ? "" : "connected "}regions for ${seats} players`;
}

/** The FNV-1a hash of a text. @param {string} text */
const hashOf = (text) =>
  [...text].reduce((sum, letter) => Math.imul(sum ^ (letter.codePointAt(0) ?? 0), 16777619), 2166136261) >>>
  0;

/** @param {Game} game @param {Content} content @returns {[string, string][]} */
export function terms({ options }, { map, regions }) {
  const zone = regions.filter(({ id }) => options.regions?.includes(id)).map(({ name }) => name);
  const variants = [
    options.random_costs && "random connection costs",
    options.fast_bid && "fast bid",
    options.hidden_money && "hidden money",
  ].filter(Boolean);
  return [
    ["Map", map.name],
    ["Zone", zone.join(", ") || "Drawn at the start"],
    options.edition ? ["Edition", titled(options.edition)] : ["Deck", titled(options.deck)],
    ["Variants", titled(variants.join(", ") || "none")],
  ];
}

/** @param {Omit<SetupContext, "catalogue"> & { catalogue: Catalogue }} given @returns {Setup} */
export function setup({ ruleset, catalogue, keep, like, seed }) {
  const solus = ruleset.id === "solus-grid";
  const usual = {
    edition: catalogue.editions[0].id,
    map: "germany",
    deck: catalogue.decks[0].id,
    random_costs: true,
    fast_bid: false,
    hidden_money: false,
  };
  const form = keep({
    .../** @type {typeof usual} */ (
      Object.fromEntries(Object.entries(usual).map(([name, value]) => [name, like?.[name] ?? value]))
    ),
    // `fits` names the map and size that the zone is for. `seed` is the one it was drawn by, or null if it was chosen.
    picked: {
      zone: /** @type {string[]} */ (like?.regions ?? []),
      fits: like?.regions ? `${like.map} ${like.regions.length}` : "",
      seed: /** @type {string | null} */ (null),
    },
  });
  const { picked } = form;

  /** @param {number} seats */
  function now(seats) {
    // Countries come before the galaxy, which has no outline.
    const maps = catalogue.maps
      .filter(({ edition }) => edition === form.edition)
      .sort((a, b) => Number(!a.outline.length) - Number(!b.outline.length));
    const map = maps.find(({ id }) => id === form.map) ?? maps[0];
    const edition = catalogue.editions.find(({ id }) => id === form.edition) ?? catalogue.editions[0];
    const tables = edition.tables.find((each) => each.seats === seats);
    const size = map.rules.regions_in_play?.[seats - 2] ?? tables?.regions ?? 0;
    const legal = map.zones.filter((zone) => zone.length === size);
    const isPicked = (/** @type {string[]} */ zone) =>
      zone.length === picked.zone.length && zone.every((id) => picked.zone.includes(id));
    const draw = () => {
      const others = legal.length > 1 ? legal.filter((zone) => !isPicked(zone)) : legal;
      Object.assign(picked, { zone: others[Math.floor(Math.random() * others.length)], seed: null });
    };
    if (picked.fits !== `${map.id} ${size}` || (picked.seed !== null && picked.seed !== seed())) {
      const drawn = seed() ? hashOf(seed()) % legal.length : Math.floor(Math.random() * legal.length);
      Object.assign(picked, { zone: legal[drawn], seed: seed() });
    }
    picked.fits = `${map.id} ${size}`;
    const lack = size - picked.zone.length;
    const wrongSize =
      lack > 0 ? `Pick ${counted(lack, "more region")}.` : `Drop ${counted(-lack, "region")}.`;
    const fault = lack ? wrongSize : legal.some(isPicked) ? "" : whyNot(map, picked.zone);
    return { labels: edition.labels, maps, map, size, draw, fault, consortium: tables?.consortium };
  }

  /** @param {string} region */
  function toggle(region) {
    picked.seed = null;
    picked.zone = picked.zone.includes(region)
      ? picked.zone.filter((id) => id !== region)
      : [...picked.zone, region];
  }

  return {
    view(seats) {
      const { labels, maps, map, size, draw, fault, consortium } = now(seats);
      return h(
        "div.grid-setup",
        mapPicker(maps, map.id, setter(form, "map")),
        h(
          "div.stack",
          !solus &&
            choice(
              "Edition",
              catalogue.editions.map(({ id, name }) => [
                id,
                id === "original" ? "Original" : name.replace("Power Grid ", ""),
              ]),
              form.edition,
              setter(form, "edition"),
            ),
          h("p.muted", map.about),
          map.rules.notes &&
            h("details.grid-local", h("summary", `Special rules of ${map.name}`), allNotes(map, labels)),
          h(
            "div.field",
            zoneWanted(map, size, seats),
            h(
              "div.regions",
              map.regions.map(({ id, name }) =>
                h(
                  "button",
                  { type: "button", "aria-pressed": picked.zone.includes(id), onclick: () => toggle(id) },
                  name,
                ),
              ),
              h("button.quiet", { type: "button", onclick: draw }, "Random zone"),
            ),
          ),
          h(
            "p.zone-verdict",
            { role: "status", class: fault && "faulty" },
            fault || "✓ A good zone. Click regions to change it.",
          ),
          solus
            ? [
                choice("Power plant deck", named(catalogue.decks), form.deck, setter(form, "deck")),
                checkbox(
                  "Randomise connection costs, from 50% to 150%",
                  form.random_costs,
                  setter(form, "random_costs"),
                ),
              ]
            : [
                checkbox(
                  "Fast bid: one secret bid each, and the winner pays the least that would have won",
                  form.fast_bid,
                  setter(form, "fast_bid"),
                ),
                checkbox(
                  "Hidden money: each player sees only their own until the end",
                  form.hidden_money,
                  setter(form, "hidden_money"),
                ),
              ],
          consortium &&
            h(
              "p.muted",
              "With two players the Consortium joins in: an automatic rival that blocks cities and cannot win.",
            ),
        ),
        picture(map, picked.zone, toggle),
      );
    },
    options(seats) {
      const { map, fault } = now(seats);
      if (fault) throw new Error(`The playing zone is not ready. ${fault}`);
      const { deck, random_costs, edition, fast_bid, hidden_money } = form;
      return {
        map: map.id,
        regions: picked.zone,
        ...(solus ? { deck, random_costs } : { edition, fast_bid, hidden_money }),
      };
    },
  };
}
