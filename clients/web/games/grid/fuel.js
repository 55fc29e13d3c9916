// Buying fuel.

/** @import { Command, Offer } from "../../shell/types.js" */
/** @import { Typed } from "../../shell/widgets.js" */
/** @import { Fuel, Grid, Kind } from "./types.js" */
import { h } from "../../shell/dom.js";
import { choice, fault, inRange, setter, stepper, tip, titled } from "../../shell/widgets.js";
import { formFor } from "./form.js";
import { phaseNotes } from "./local.js";
import { districts, fuelName, fuelOf, icon, KINDS } from "./words.js";

/** @type {Fuel} */
export const NO_FUEL = Object.freeze({ coal: 0, oil: 0, biomass: 0, uranium: 0 });

/** A `buy_fuel` command as the form holds it. There `fuel` leaves out the coal from storage. @param {Command} command */
export const draftOf = ({ fuel = {}, market, from_storage = 0 }) => ({
  fuel: { ...NO_FUEL, ...fuel, coal: (fuel.coal ?? 0) - from_storage },
  market,
  stored: from_storage,
});

/** @param {Fuel} fuel @param {number} stored @param {string | undefined} market */
const commandOf = (fuel, stored, market) => ({
  type: "buy_fuel",
  fuel: { ...fuel, coal: fuel.coal + stored },
  ...(market && { market }),
  ...(stored && { from_storage: stored }),
});

/** Sums leave out a field that holds no count. The form is refused meanwhile. @param {Typed} typed */
const countOf = (typed) => (inRange(typed, 0, Infinity) ? typed : 0);

/** @param {number[]} prices @param {number} count */
const sumOf = (prices, count) => prices.slice(0, count).reduce((a, b) => a + b, 0);

/** Where fuel is sold one unit a turn, each fuel is a button. @param {Grid} grid @param {Offer} offer */
function buyOneUnit(grid, offer) {
  const { content, state, send, peek } = grid;
  const mine = state.companies[grid.seat ?? 0];
  const supply = peek({ type: "buy_fuel", fuel: {} })?.can_supply;
  const wanted = KINDS.find((kind) => (grid.hint ?? offer.example).fuel?.[kind]);
  /** @param {Kind} kind */
  function button(kind) {
    const [[price], name] = [offer.prices[kind], fuelName(content, kind)];
    return h(
      "button",
      {
        type: "button",
        class: kind === wanted && "primary",
        disabled: !(price <= offer.money),
        onclick: () => send({ type: "buy_fuel", fuel: { [kind]: 1 } }),
      },
      icon(kind),
      price === undefined ? ` No ${name} for sale` : ` 1 ${name} for $${price}`,
    );
  }
  return h(
    "form.grid-decision",
    { onsubmit: () => send({ type: "buy_fuel", fuel: {} }) },
    h(
      "div.ask",
      h(
        "div.row.spread",
        h("div.row", KINDS.filter((kind) => offer.room[kind] > 0).map(button)),
        h("button", { class: !wanted && "primary" }, "Buy no more"),
      ),
      h(
        "p.outlook",
        { class: wanted && "short" },
        "One unit a turn. ",
        supply !== undefined &&
          `You can power ${districts(content, supply)}, own ${mine.cities.length}, and have $${offer.money}.`,
      ),
      phaseNotes(grid),
    ),
  );
}

/** @param {Grid} grid @param {Offer} offer */
export function buyFuel(grid, offer) {
  if (offer.most_units === 1) return buyOneUnit(grid, offer);
  const { content, state, draft, peek } = grid;
  const prices = draft.market === "north" ? offer.north_prices : offer.prices;
  /** @type {{ fuel: Record<Kind, Typed>, stored: Typed }} */
  const typed = { fuel: draft.fuel ?? NO_FUEL, stored: draft.stored ?? 0 };
  const [storage, stored] = [offer.storage_prices ?? [], countOf(typed.stored)];
  const fuel = fuelOf((kind) => countOf(typed.fuel[kind]));
  /** @param {Kind} kind @param {number} count @returns {number} */
  const priceOf = (kind, count) => sumOf(prices[kind], count);
  const total = KINDS.reduce((sum, kind) => sum + priceOf(kind, fuel[kind]), sumOf(storage, stored));
  /** @param {Kind} kind */
  function most(kind) {
    const shared = { coal: fuel.oil, oil: fuel.coal }[/** @type {string} */ (kind)];
    let count = Math.min(
      prices[kind].length,
      offer.room[kind] - (kind === "coal" ? stored : 0),
      shared === undefined ? Infinity : offer.coal_and_oil_room - shared - stored,
    );
    while (count > 0 && total - priceOf(kind, fuel[kind]) + priceOf(kind, count) > offer.money) count--;
    return Math.max(0, count);
  }
  /** @param {Kind} kind */
  function picker(kind) {
    const [name, next] = [titled(fuelName(content, kind)), prices[kind][fuel[kind]]];
    const limit =
      fuel[kind] < offer.room[kind] && next === undefined
        ? "sold out"
        : total + next > offer.money
          ? `$${next} is too dear`
          : "full";
    return h(
      "div.picker",
      { key: kind },
      h(
        "span",
        icon(kind),
        " ",
        h("b", name),
        " ",
        h("small", fuel[kind] < most(kind) ? `next $${next}` : limit),
      ),
      stepper(name, typed.fuel[kind], 0, most(kind), (count) =>
        setter(draft, "fuel")({ ...typed.fuel, [kind]: count }),
      ),
    );
  }
  const storageRoom = Math.min(offer.room.coal, offer.coal_and_oil_room - fuel.oil) - fuel.coal;
  const affordable = stored + Math.floor((offer.money - total) / storage[0]);
  const mostStored = storage.length ? Math.max(0, Math.min(storage.length, storageRoom, affordable)) : 0;
  const storagePicker = () =>
    h(
      "div.picker",
      { key: "storage" },
      h("span", icon("coal"), " ", h("b", "Stored coal"), " ", h("small", `$${storage[0]} each`)),
      stepper("Stored coal", typed.stored, 0, mostStored, setter(draft, "stored")),
    );
  /** @type {[string, string][]} */
  const markets = [
    ["north", "North"],
    ["south", "South"],
  ];
  const kinds = KINDS.filter((kind) => offer.room[kind] > 0);
  const excess = kinds.find((kind) => !inRange(typed.fuel[kind], 0, most(kind)));
  const wrong = excess
    ? `You can buy 0 to ${most(excess)} ${fuelName(content, excess)}, in whole units.`
    : !inRange(typed.stored, 0, mostStored) && `You can buy 0 to ${mostStored} stored coal, in whole units.`;
  const command = !wrong && commandOf(fuel, stored, draft.market);
  const supply = command ? peek(command)?.can_supply : undefined;
  const { cities, capacity } = state.companies[grid.seat ?? 0];
  const owned = cities.length;
  const short = supply < Math.min(Math.max(owned, 1), capacity);
  const label = wrong ? "Buy" : total ? `Buy for $${total}` : "Buy nothing";
  const { props, button } = formFor(grid, command, label, total > 0 || !short || grid.hint !== null);
  return h(
    "form.grid-decision",
    props,
    h(
      "div.ask",
      h(
        "div.row.spread",
        h(
          "div.row",
          offer.north_prices &&
            kinds.length > 0 &&
            choice("Market", markets, draft.market ?? "south", setter(draft, "market")),
          kinds.length ? kinds.map(picker) : h("p", "Your plants have no room for more fuel."),
          storage.length > 0 && storagePicker(),
        ),
        h(
          "div.row",
          kinds.length > 0 &&
            h(
              "button",
              { type: "button", onclick: () => Object.assign(draft, draftOf(offer.example)) },
              `Suggest fuel for my ${content.labels.districts}`,
            ),
          button,
        ),
      ),
      fault(wrong) ||
        h(
          "p.outlook",
          { class: short && "short" },
          `${total ? "Then you can" : "You can"} power ${supply === undefined ? `… ${content.labels.districts}` : districts(content, supply)}. `,
          `You own ${owned}, and keep $${offer.money - total} to build with.`,
        ),
      phaseNotes(grid) ||
        tip(
          "A plant runs only with its whole demand, and stores twice that. Each unit bought raises the price.",
        ),
    ),
  );
}
