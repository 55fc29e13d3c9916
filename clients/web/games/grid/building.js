// Choosing cities: a turn's builds, and the Consortium's opening markers. Every price comes from the server.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Grid, Route } from "./types.js" */
import { h } from "../../shell/dom.js";
import { select, tip } from "../../shell/widgets.js";
import { phaseNotes } from "./local.js";
import { cityName, districts, offerOf } from "./words.js";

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

/** Changes wait their turn, since each is priced on the one before. @param {Grid} grid @param {(cities: string[]) => string[]} change @param {string} [jumpTo] */
export function replan({ draft, preview, state, seat }, change, jumpTo) {
  const step = async () => {
    const cities = change(draft.cities ?? []);
    // A first city needs no jump.
    const eligible = cities.slice(state.companies[seat ?? 0].cities.length ? 0 : 1);
    const jump = eligible.find((city) => city === (jumpTo ?? draft.jump));
    Object.assign(draft, { priced: cities.length ? await preview(build(cities, jump)) : null, cities, jump });
  };
  draft.planning = (draft.planning ?? Promise.resolve()).then(step, step);
  return draft.planning;
}

/** @param {Grid} grid @param {Offer} offer @returns {{ city: string, cost: number }[]} */
const nextCities = ({ draft }, offer) => draft.priced?.next_cities ?? offer.cities;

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
  const chosen = draft.cities ?? [];
  return {
    open: new Map(nextCities(grid, offer).map(({ city, cost }) => [city, cost])),
    chosen,
    routes: draft.priced?.routes ?? [],
    pick: (city) =>
      replan(grid, (cities) => {
        if (cities.includes(city)) return cities.filter((each) => each !== city);
        return nextCities(grid, offer).some((each) => each.city === city) ? [...cities, city] : cities;
      }),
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

/** @param {Grid} grid @param {Offer} offer @param {Plan} plan */
export function buildBox(grid, offer, plan) {
  const { content, state, draft, send, peek } = grid;
  const mine = state.companies[grid.seat ?? 0];
  const { cost = 0, can_supply } = draft.priced ?? peek(build([])) ?? {};
  const owned = mine.cities.length + plan.chosen.length;
  const next = nextCities(grid, offer);
  /** @type {[string, string][]} */
  const options = next.map(({ city, cost }) => [city, `${cityName(content, city)} $${cost}`]);
  /** @type {{ city: string, cost: number }[]} */
  const jumps = (draft.priced ? draft.priced.next_free_jumps : offer.free_jumps) ?? [];
  /** @type {[string, string][]} */
  const jumpOptions = jumps.map(({ city, cost }) => [city, `${cityName(content, city)} $${cost}`]);
  const prompt = offer.first_district ? `for your first ${content.labels.district}` : "to build there";
  const onsubmit = async () => {
    await draft.planning?.catch(() => {});
    await send(build(draft.cities ?? [], draft.jump));
  };
  return h(
    "form.grid-decision",
    { onsubmit },
    h(
      "div.ask",
      plan.routes.length
        ? h(
            "ol.bidders",
            { "aria-label": "Chosen cities" },
            plan.routes.map((route) =>
              h(
                "li",
                cityName(content, route.city),
                route.leap && ` (${route.leap.replace("_", " ")})`,
                h("b", `$${route.cost}`),
              ),
            ),
          )
        : h(
            "p",
            next.length
              ? [h("b", "Click a glowing city"), ` ${prompt}.`]
              : `No city is within reach of your $${offer.money}.`,
          ),
      h(
        "div.row.spread",
        next.length > 0 &&
          select("Add a city", [["", "Add city"], ...options], "", (city) => city && plan.pick(city)),
        jumps.length > 0 &&
          select(
            "Free jump",
            [["", "Free jump"], ...jumpOptions],
            "",
            (city) => city && replan(grid, (cities) => [...cities, city], city),
          ),
        h(
          "div.row",
          plan.chosen.length > 0 &&
            h(
              "button",
              { type: "button", onclick: () => replan(grid, (cities) => cities.slice(0, -1)) },
              "Undo last",
            ),
          h(
            "button",
            { class: (plan.chosen.length > 0 || !next.length) && "primary" },
            plan.chosen.length ? `Build ${plan.chosen.length} for $${cost}` : "Build nothing",
          ),
        ),
      ),
      h(
        "p.outlook",
        { class: can_supply < owned && "short" },
        can_supply !== undefined &&
          `You would own ${districts(content, owned)}, with fuel to power ${can_supply}, and keep $${offer.money - cost}.`,
        owned >= content.tables.ends_at && h("b", " This ends the game."),
        outageWarning(grid, plan.chosen.length),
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
export function markerBox({ content, draft, send }, plan) {
  /** @type {[string, string][]} */
  const options = [...plan.open.keys()].map((city) => [city, cityName(content, city)]);
  return h(
    "form.grid-decision",
    { onsubmit: () => draft.city && send({ type: "place_consortium", city: draft.city }) },
    h(
      "div.ask",
      h("p", h("b", "Click a glowing city"), " for a Consortium marker."),
      h(
        "div.row",
        select("City", [["", "Or pick from a list…"], ...options], draft.city ?? "", (city) =>
          Object.assign(draft, { city }),
        ),
        h("button.primary", { disabled: !draft.city }, "Place marker"),
      ),
      tip(
        `The Consortium is an automatic rival that cannot win. Its cities stay closed until ${content.labels.stage} 2, so put it where you do not want to go.`,
      ),
    ),
  );
}
