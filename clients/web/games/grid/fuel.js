// Buying fuel, and burning it.

/** @import { Command, Offer } from "../../shell/types.js" */
/** @import { Fuel, Grid, Kind } from "./types.js" */
import { h } from "../../shell/dom.js";
import { choice, select, setter, stepper, tip, titled } from "../../shell/widgets.js";
import { plantCard } from "./cards.js";
import { phaseNotes } from "./local.js";
import { districts, fuelName, fuelWords, icon, KINDS, plantOf } from "./words.js";

/** @type {Fuel} */
export const NO_FUEL = Object.freeze({ coal: 0, oil: 0, biomass: 0, uranium: 0 });

/** A `buy_fuel` command as the form holds it. There `fuel` leaves out the coal from storage. @param {Command} command */
export const draftOf = ({ fuel, market, from_storage = 0 }) => ({
  fuel: { ...NO_FUEL, ...fuel, coal: (fuel.coal ?? 0) - from_storage },
  market,
  stored: from_storage,
});

/** @param {Grid} grid */
function commandOf({ draft: { fuel = NO_FUEL, market, stored = 0 } }) {
  return {
    type: "buy_fuel",
    fuel: { ...fuel, coal: fuel.coal + stored },
    ...(market && { market }),
    ...(stored && { from_storage: stored }),
  };
}

/** @param {number[]} prices @param {number} count */
const sumOf = (prices, count) => prices.slice(0, count).reduce((a, b) => a + b, 0);

/** Where fuel is sold one unit a turn, each fuel is a button. @param {Grid} grid @param {Offer} offer */
function buyOneUnit(grid, offer) {
  const { content, state, send, peek } = grid;
  const mine = state.companies[grid.seat ?? 0];
  const supply = peek({ type: "buy_fuel", fuel: {} })?.can_supply;
  const wanted = KINDS.find((kind) => offer.example.fuel[kind]);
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
  const { content, state, draft, send, peek } = grid;
  const prices = draft.market === "north" ? offer.north_prices : offer.prices;
  const [storage, stored] = [offer.storage_prices ?? [], draft.stored ?? 0];
  /** @type {Fuel} */
  const fuel = draft.fuel ?? NO_FUEL;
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
    while (total - priceOf(kind, fuel[kind]) + priceOf(kind, count) > offer.money) count--;
    return count;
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
      stepper(name, fuel[kind], 0, most(kind), (count) => setter(draft, "fuel")({ ...fuel, [kind]: count })),
    );
  }
  function storagePicker() {
    const room = Math.min(offer.room.coal, offer.coal_and_oil_room - fuel.oil) - fuel.coal;
    const affordable = stored + Math.floor((offer.money - total) / storage[0]);
    return h(
      "div.picker",
      { key: "storage" },
      h("span", icon("coal"), " ", h("b", "Stored coal"), " ", h("small", `$${storage[0]} each`)),
      stepper("Stored coal", stored, 0, Math.min(storage.length, room, affordable), setter(draft, "stored")),
    );
  }
  /** @type {[string, string][]} */
  const markets = [
    ["north", "North"],
    ["south", "South"],
  ];
  const kinds = KINDS.filter((kind) => offer.room[kind] > 0);
  // The last figure stays up while the next is fetched.
  draft.supply = peek(commandOf(grid))?.can_supply ?? draft.supply;
  const owned = state.companies[grid.seat ?? 0].cities.length;
  const short = draft.supply < Math.min(Math.max(owned, 1), state.companies[grid.seat ?? 0].capacity);
  return h(
    "form.grid-decision",
    { onsubmit: () => send(commandOf(grid)) },
    h(
      "div.ask",
      h(
        "div.row.spread",
        h(
          "div.row",
          offer.north_prices &&
            kinds.length > 0 &&
            choice("Market", markets, draft.market ?? "south", (market) =>
              Object.assign(draft, { market, fuel: NO_FUEL }),
            ),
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
          h(
            "button",
            { class: (total > 0 || !short) && "primary" },
            total ? `Buy for $${total}` : "Buy nothing",
          ),
        ),
      ),
      h(
        "p.outlook",
        { class: short && "short" },
        draft.supply !== undefined &&
          `${total ? "Then you can" : "You can"} power ${districts(content, draft.supply)}. You own ${owned}, and keep $${offer.money - total} to build with.`,
      ),
      phaseNotes(grid) ||
        tip(
          "A plant runs only with its whole demand, and stores twice that. Each unit bought raises the price.",
        ),
    ),
  );
}

/** @param {Grid} grid @param {Offer} offer */
export function power(grid, offer) {
  const { content, state, draft, send } = grid;
  const mine = state.companies[grid.seat ?? 0];
  /** @type {number[]} */
  const running = draft.running ?? offer.example.plants;
  /** @type {{ plants: number[], fuel: Fuel[], powered: number, income: number, fine?: number }[]} */
  const choices = offer.choices;
  const chosen = choices.find(
    ({ plants }) => plants.length === running.length && plants.every((plant) => running.includes(plant)),
  );
  // Running nothing is always offered, unless the map makes a company power all that it can.
  const mustPower = !choices.some(({ plants }) => !plants.length);
  const cards = mine.stored
    .filter(({ plant }) => !plantOf(content, plant).mine)
    .map(({ plant, fuel }) => {
      const on = running.includes(plant);
      const toggle = () =>
        Object.assign(draft, {
          running: on ? running.filter((each) => each !== plant) : [...running, plant],
          mix: 0,
        });
      const fuelled = choices.some(({ plants }) => plants.includes(plant));
      return plantCard(content, plant, {
        stored: fuel,
        look: ["small", on ? "running" : "idle"],
        pressed: on,
        badge: on ? "On" : fuelled ? "Off" : "No fuel",
        onclick: toggle,
      });
    });
  const burnt = chosen?.fuel[draft.mix ?? 0];
  return h(
    "form.grid-decision",
    { onsubmit: () => chosen && send({ type: "power", plants: chosen.plants, fuel: burnt }) },
    h("div.hand", cards),
    h(
      "div.ask",
      chosen && burnt
        ? h(
            "p",
            h("b", `Power ${chosen.powered} of your ${districts(content, mine.cities.length)}`),
            `, burning ${fuelWords(content, burnt)}.`,
          )
        : h(
            "p.outlook.short",
            mustPower
              ? `Choose plants that you have fuel for, and that power ${districts(content, choices[0].powered)}.`
              : "You lack the fuel for those plants. Switch one off.",
          ),
      h(
        "div.row",
        chosen &&
          chosen.fuel.length > 1 &&
          select(
            "Fuel to burn",
            chosen.fuel.map((fuel, i) => [i, `Burn ${fuelWords(content, fuel)}`]),
            draft.mix ?? 0,
            setter(draft, "mix"),
          ),
        h(
          "button.primary",
          { disabled: !chosen },
          chosen ? `Power ${districts(content, chosen.powered)}` : "Power",
        ),
        chosen &&
          h(
            "b.income",
            `Earns $${chosen.income}`,
            chosen.fine ? ` after the outage takes $${chosen.fine}` : "",
          ),
      ),
      phaseNotes(grid) || tip("Click a plant to switch it on or off. Fuel that you do not burn is kept."),
    ),
  );
}
