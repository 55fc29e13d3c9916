// The location cards, under a plaque for each zone.

/** @import { Choosing, Location, Zone } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted, seatMark } from "../../shell/widgets.js";
import { amount, icon, owned, pile, planet } from "./art.js";
import { target } from "./controls.js";
import { allShips, nameOf } from "./words.js";

/** @type {Record<string, string>} */
const SUBJECTS = { hensler: "bases", ufss: "funding", military: "military" };

/** What a HUB's workers give value to. @param {Location | undefined} place */
export const hubSubject = (place) => SUBJECTS[place?.hub ?? ""] ?? `zone ${place?.zone}`;

/** @param {Choosing} context @param {Location} place */
function card({ state, content, game, targets }, place) {
  const { id, name, base, zone } = place;
  const hub = state.hubs.find(({ location }) => location === id);
  const builder = state.corporations.find(({ bases }) => bases.includes(id));
  const cities = content.campaign?.cities.filter(({ location }) => location === id).map((city) => city.name);
  const ships = state.corporations.flatMap(({ seat, ships }) =>
    ships
      .filter(({ location }) => location === id)
      .map(({ ship }) =>
        owned(
          "ship",
          game.seats[seat],
          `${nameOf(allShips(content), ship)} of ${game.seats[seat].label}`,
          `ship-${seat}-${ship}`,
        ),
      ),
  );
  const ore = state.mines[id] ?? 0;
  return h(
    "li.so-place",
    {
      key: id,
      class: [`so-zone-${zone}`, hub && "so-hub"],
      "data-location": id,
      style: { "grid-area": `${place.row + 1} / ${place.column + 1}` },
    },
    planet(place),
    h(
      "b.so-name",
      name,
      h("span.unseen", `, zone ${zone}`),
      content.megastructure.location === id && amount("star", "", `Site of ${content.megastructure.name}`),
    ),
    hub && [
      h(
        "span.so-line",
        h("b.so-value", { title: "Worker Value" }, hub.value),
        h("small", `${hubSubject(place)} HUB`),
      ),
      hub.bonus && h("span.so-line.so-bonus", nameOf(content.components.hub_bonuses, hub.bonus)),
    ],
    base &&
      !builder &&
      h(
        "span.so-line",
        amount("base", "", "A base costs"),
        amount("credits", base.credits, counted(base.credits, "credit")),
        amount("ore", base.ore, `${base.ore} ore`),
      ),
    place.mine && h("span.so-line", "Mine", ore ? amount("ore", ore, `${ore} ore`) : " (empty)"),
    h(
      "span.so-pieces",
      hub && pile(hub.workers),
      builder && owned("base", game.seats[builder.seat], `Base of ${game.seats[builder.seat].label}`),
      ships,
    ),
    cities?.map((city) => h("bdi.so-city", { title: `The city of ${city}, which scores nothing` }, city)),
    target(targets, `location:${id}`),
  );
}

/** @param {Choosing} context @param {Zone} zone @param {Location[]} places */
function plaque({ state, game, content, targets }, { zone, value, megastructure, presence, points }, places) {
  const columns = places.filter((place) => place.zone === zone).map(({ column }) => column);
  const seats = state.corporations.map(({ seat, outposts }) => {
    const count = outposts.filter((each) => each === zone).length;
    const label = `${game.seats[seat].label}: presence ${presence[seat]} with ${counted(count, "outpost")}, ${points[seat]} IP`;
    return (
      presence[seat] > 0 &&
      h(
        "span.so-presence",
        { role: "img", "aria-label": label, title: label, class: points[seat] > 0 && "so-scoring" },
        seatMark(game.seats[seat]),
        h("b", presence[seat]),
        count > 0 && h("small", icon("outpost"), count),
        points[seat] > 0 && h("small.so-prize", `${points[seat]} IP`),
      )
    );
  });
  return h(
    "li.so-plaque",
    {
      key: zone,
      class: `so-zone-${zone}`,
      "data-zone": zone,
      style: { "grid-column": `${Math.min(...columns) + 1} / ${Math.max(...columns) + 2}` },
    },
    h(
      "span.so-line",
      h("b.so-name", `Zone ${zone}`),
      `value ${value}`,
      megastructure && [
        amount(
          "star",
          `+${content.printed.limits.megastructure_points}`,
          `Extra points for ${content.megastructure.name}`,
        ),
      ],
    ),
    h("span.so-pieces", seats.some(Boolean) ? seats : "No presence"),
    target(targets, `zone:${zone}`),
  );
}

/** @param {Choosing} context */
export function map(context) {
  const { content, state } = context;
  const places = content.components.locations.filter(({ id }) => !content.omitted.includes(id));
  const style = { "--columns": `${Math.max(...places.map(({ column }) => column)) + 1}` };
  /** @param {number} zone */
  const show = (zone) =>
    document
      .querySelector(`.so-plaque[data-zone="${zone}"]`)
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  return h(
    "div.so-map",
    h(
      "div.so-map-head",
      h("span.so-line", icon("star"), content.megastructure.name),
      state.zones.length > 2 &&
        h(
          "span.so-jumps",
          "Zone",
          state.zones.map(({ zone }) =>
            h("button", { "aria-label": `Show zone ${zone}`, onclick: () => show(zone) }, zone),
          ),
        ),
      content.components.stand_in &&
        h("span.tag", { title: content.components.about }, "Stand-in map and cards"),
    ),
    h(
      "div.so-sky",
      { tabindex: 0, role: "group", "aria-label": "Map", style },
      h(
        "ul.so-grid",
        { "aria-label": "Zones" },
        state.zones.map((zone) => plaque(context, zone, places)),
      ),
      h(
        "ul.so-grid.so-places",
        { "aria-label": "Locations" },
        places.map((place) => card(context, place)),
      ),
    ),
  );
}
