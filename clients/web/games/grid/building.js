// Choosing cities: a turn's builds, and the Consortium's opening markers. Every price comes from the server.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Grid, Route } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { fault, select, tip } from "../../shell/widgets.js";
import { formFor } from "./form.js";
import { phaseNotes } from "./local.js";
import { cityName, districts, offerOf } from "./words.js";

/** @typedef {{ city: string, cost: number }} Priced */

/**
 * What the map shows of the decision in hand.
 * @typedef {object} Plan
 * @property {Map<string, number | null>} open The cities that can be chosen next, with any price.
 * @property {string[]} chosen
 * @property {Route[]} routes
 * @property {(city: string) => unknown} pick
 * @property {(city: string) => Route | undefined} routeTo
 */

/** @param {string[]} cities @param {string} [jump] The city that the free jump is meant for. */
const build = (cities, jump) => ({ type: "build", cities, ...(jump && { free_jump: jump }) });

/** @param {Grid} grid @param {string[]} cities @param {string} [jumpTo] */
function choose({ draft, state, seat }, cities, jumpTo = draft.jump) {
  // A first city needs no jump.
  const eligible = cities.slice(state.companies[seat ?? 0].cities.length ? 0 : 1);
  Object.assign(draft, { cities, jump: eligible.find((city) => city === jumpTo) });
}

/**
 * The chosen cities as a command, with its price. `priced` is false until that has come, and `next` is from the offer.
 * @param {Grid} grid @param {Offer} offer
 */
function quoteOf({ draft, peek, refusal }, offer) {
  /** @type {string[]} */
  const chosen = draft.cities ?? [];
  const command = build(chosen, draft.jump);
  const preview = peek(command);
  const own = chosen.length > 0 && preview;
  return {
    ...{ chosen, command, preview, priced: !chosen.length || Boolean(preview) },
    refused: chosen.length > 0 && refusal(command),
    next: /** @type {Priced[]} */ (own ? (own.next_cities ?? []) : offer.cities).filter(
      ({ city }) => !chosen.includes(city),
    ),
    jumps: /** @type {Priced[]} */ ((own ? own.next_free_jumps : offer.free_jumps) ?? []),
  };
}

/** @param {Grid} grid @returns {Plan | null} */
export function planOf(grid) {
  const { draft, peek } = grid;
  const [offer, marker] = [offerOf(grid, "build"), offerOf(grid, "place_consortium")];
  if (marker) {
    return {
      open: new Map(marker.cities.map((/** @type {string} */ city) => [city, null])),
      chosen: draft.city ? [draft.city] : [],
      routes: [],
      pick: (city) => Object.assign(draft, { city: city === draft.city ? null : city }),
      routeTo: () => undefined,
    };
  }
  if (!offer) return null;
  const { chosen, preview, priced, next } = quoteOf(grid, offer);
  return {
    open: new Map(next.map(({ city, cost }) => [city, priced ? cost : null])),
    chosen,
    routes: preview?.routes ?? [],
    pick: (city) =>
      choose(grid, chosen.includes(city) ? chosen.filter((each) => each !== city) : [...chosen, city]),
    routeTo: (city) => peek(build([...chosen, city], draft.jump))?.routes.at(-1),
  };
}

/** @param {Grid} grid @param {number} adding */
function outageWarning({ state }, adding) {
  const { outage_above, built_this_round = 0 } = state.special ?? {};
  if (outage_above === undefined) return null;
  const spare = outage_above - built_this_round - adding;
  return spare < 0
    ? h("b", " This round has an outage.")
    : ` The grid can take ${spare} more without an outage.`;
}

/** A button that lists cities, for the keyboard and for a small map. @param {Grid} grid @param {string} label @param {Priced[] | null} cities Null while they are priced. @param {(city: string) => unknown} add */
function cityList({ content }, label, cities, add) {
  async function open() {
    const city = await dialog(label, (close) =>
      h(
        "div.menu",
        cities?.map(({ city, cost }, i) =>
          h("button", { autofocus: !i, onclick: () => close(city) }, `${cityName(content, city)} $${cost}`),
        ),
      ),
    );
    if (city) add(city);
  }
  const props = { type: "button", "aria-haspopup": "dialog", "aria-disabled": !cities?.length };
  return h("button", { ...props, onclick: () => cities?.length && open() }, label);
}

/** @param {Grid} grid @param {Offer} offer @param {Plan} plan */
export function buildBox(grid, offer, plan) {
  const { content, state } = grid;
  const { chosen, command, preview, priced, refused, next, jumps } = quoteOf(grid, offer);
  const { cost = 0, can_supply } = preview ?? {};
  const owned = state.companies[grid.seat ?? 0].cities.length + chosen.length;
  const prompt = offer.first_district ? `for your first ${content.labels.district}` : "to build there";
  const price = priced ? ` for $${cost}` : refused ? "" : " for $…";
  const { props, button } = formFor(
    grid,
    priced && command,
    chosen.length ? `Build ${chosen.length}${price}` : "Build nothing",
    chosen.length > 0 || !next.length || grid.hint !== null,
  );
  /** @param {string} city @param {number} i */
  const chip = (city, i) => {
    const route = plan.routes.at(i);
    const leap = route?.leap && ` (${route.leap.replace("_", " ")})`;
    return h("li", cityName(content, city), leap, route && h("b", `$${route.cost}`));
  };
  return h(
    "form.grid-decision",
    props,
    h(
      "div.ask",
      chosen.length
        ? h("ol.bidders", { "aria-label": "Chosen cities" }, chosen.map(chip))
        : h(
            "p",
            next.length
              ? [h("b", "Click a glowing city"), ` ${prompt}.`]
              : `No city is within reach of your $${offer.money}.`,
          ),
      h(
        "div.row.spread",
        h(
          "div.row",
          offer.cities.length > 0 && cityList(grid, "Add city", priced ? next : null, plan.pick),
          jumps.length > 0 &&
            cityList(grid, "Free jump", priced ? jumps : null, (city) =>
              choose(grid, [...chosen, city], city),
            ),
        ),
        h(
          "div.row",
          chosen.length > 0 &&
            h("button", { type: "button", onclick: () => choose(grid, chosen.slice(0, -1)) }, "Undo last"),
          button,
        ),
      ),
      fault(refused) ||
        h(
          "p.outlook",
          { class: can_supply < owned && "short" },
          `You would own ${districts(content, owned)}, with fuel to power ${can_supply ?? "…"}, and keep $${priced ? offer.money - cost : "…"}.`,
          owned >= content.tables.ends_at && h("b", " This ends the game."),
          outageWarning(grid, chosen.length),
        ),
      phaseNotes(grid) ||
        tip(
          offer.first_district
            ? "Start among cheap links: each later city also costs the route to it."
            : `A price is the cheapest route plus the space. Only powered ${content.labels.districts} earn money.`,
        ),
    ),
  );
}

/** @param {Grid} grid @param {Plan} plan */
export function markerBox(grid, plan) {
  const { content, draft } = grid;
  const { props, button } = formFor(
    grid,
    draft.city && { type: "place_consortium", city: draft.city },
    "Place marker",
  );
  /** @type {[string, string][]} */
  const options = [...plan.open.keys()].map((city) => [city, cityName(content, city)]);
  return h(
    "form.grid-decision",
    props,
    h(
      "div.ask",
      h("p", h("b", "Click a glowing city"), " for a Consortium marker."),
      h(
        "div.row",
        select("City", [["", "From a list…"], ...options], draft.city ?? "", (city) =>
          Object.assign(draft, { city }),
        ),
        button,
      ),
      tip(
        `The Consortium is an automatic rival that cannot win. Its cities stay closed until ${content.labels.stage} 2, so put it where you do not want to go.`,
      ),
    ),
  );
}
