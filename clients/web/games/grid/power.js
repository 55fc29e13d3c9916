// Running plants, and choosing the fuel that they burn.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Fuel, Grid, Kind, Plant } from "./types.js" */
import { h } from "../../shell/dom.js";
import { select, setter, tip } from "../../shell/widgets.js";
import { plantCard } from "./cards.js";
import { formFor } from "./form.js";
import { phaseNotes } from "./local.js";
import { districts, fuelOf, fuelWords, KINDS, plantOf, storeOf } from "./words.js";

/** The mix most like the one wanted. Switching a coal plant leaves the oil alone, and the other way round. @param {Fuel[]} mixes @param {Partial<Fuel>} wanted */
function nearest(mixes, wanted) {
  /** @param {Fuel} mix */
  const distance = (mix) => {
    const [coal, oil] = [mix.coal - (wanted.coal ?? 0), mix.oil - (wanted.oil ?? 0)].map(Math.abs);
    return 100 * Math.min(coal, oil) + coal + oil;
  };
  return mixes.reduce((best, mix) => (distance(mix) < distance(best) ? mix : best));
}

/**
 * A company's fuel is pooled. This draws what is to be burnt on the plants that run, and the rest where it fits.
 * @param {Plant[]} plants @param {number[]} running @param {Fuel} burnt @param {Fuel} held
 */
function layOut(plants, running, burnt, held) {
  const laid = new Map(plants.map((plant) => [plant, fuelOf(() => 0)]));
  /** @param {Plant} plant @param {Kind} kind */
  const burns = (plant, kind) =>
    plant.fuel === kind || (plant.fuel === "hybrid" && (kind === "coal" || kind === "oil"));
  /** @param {Fuel} fuel @param {(plant: Plant) => number} room */
  function spread(fuel, room) {
    for (const kind of KINDS) {
      // Hybrids come last, since only they can take the other fuel.
      const takers = [...laid]
        .filter(([plant]) => burns(plant, kind))
        .sort(([a], [b]) => Number(a.fuel === "hybrid") - Number(b.fuel === "hybrid"));
      for (let unit = 0; unit < fuel[kind]; unit++) {
        const taker = takers.find(
          ([plant, on]) => KINDS.reduce((sum, each) => sum + on[each], 0) < room(plant),
        );
        const [, on] = taker ?? takers.at(-1) ?? [];
        if (on) on[kind]++;
      }
    }
  }
  spread(burnt, (plant) => (running.includes(plant.number) ? plant.demand : 0));
  spread(
    fuelOf((kind) => held[kind] - burnt[kind]),
    storeOf,
  );
  return laid;
}

/** @param {Grid} grid @param {Offer} offer */
export function power(grid, offer) {
  const { content, state, draft } = grid;
  const mine = state.companies[grid.seat ?? 0];
  /** @type {number[]} */
  const running = draft.running ?? offer.example.plants ?? [];
  /** @type {{ plants: number[], fuel: Fuel[], powered: number, income: number, fine?: number }[]} */
  const choices = offer.choices;
  const chosen = choices.find(
    ({ plants }) => plants.length === running.length && plants.every((plant) => running.includes(plant)),
  );
  const mixes = chosen?.fuel.map((mix) => fuelOf((kind) => mix[kind])) ?? [];
  const burnt = chosen && (draft.burn ? nearest(mixes, draft.burn) : mixes[0]);
  // Running nothing is always offered, unless the map makes a company power all that it can.
  const mustPower = !choices.some(({ plants }) => !plants.length);
  const plants = mine.plants.map((number) => plantOf(content, number)).filter((plant) => !plant.mine);
  const cards = [...layOut(plants, running, burnt ?? fuelOf(() => 0), mine.fuel)].map(
    ([{ number }, fuel]) => {
      const on = running.includes(number);
      const fuelled = mustPower || choices.some((choice) => choice.plants.includes(number));
      const lack = KINDS.some((kind) => fuel[kind]) ? "Too little" : "No fuel";
      return plantCard(content, number, {
        stored: fuel,
        look: ["small", on ? "running" : "idle"],
        pressed: on,
        badge: on ? "On" : fuelled ? "Off" : lack,
        onclick: () =>
          setter(draft, "running")(on ? running.filter((each) => each !== number) : [...running, number]),
      });
    },
  );
  const { props, button } = formFor(
    grid,
    chosen && { type: "power", plants: chosen.plants, fuel: burnt },
    chosen ? `Power ${districts(content, chosen.powered)}` : "Power",
  );
  return h(
    "form.grid-decision",
    props,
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
        mixes.length > 1 &&
          select(
            "Fuel to burn",
            mixes.map((fuel) => [fuel, `Burn ${fuelWords(content, fuel)}`]),
            burnt,
            setter(draft, "burn"),
          ),
        button,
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
