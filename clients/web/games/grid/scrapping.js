// Giving up a plant, to make room for a new one.

/** @import { Fuel, Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { select, setter, tip } from "../../shell/widgets.js";
import { plantCard } from "./cards.js";
import { formFor } from "./form.js";
import { districts, fuelOf, fuelWords, KINDS, plantOf, sameFuel } from "./words.js";

/** @param {Grid} grid @param {number} plant @param {Fuel} kept */
function losses({ content, state, seat }, plant, kept) {
  const { fuel } = state.companies[seat ?? 0];
  const { mine, powers } = plantOf(content, plant);
  const spilt = fuelOf((kind) => fuel[kind] - kept[kind]);
  const lost = mine ? "its uranium sales" : `power for ${districts(content, powers)}`;
  if (KINDS.some((kind) => spilt[kind]))
    return `You lose ${lost}, and ${fuelWords(content, spilt)} that will not fit.`;
  return `You lose ${lost}${KINDS.some((kind) => kept[kind]) ? ", and keep all your fuel" : ""}.`;
}

/** @param {Grid} grid */
export function scrap(grid) {
  const { content, state, draft, offers } = grid;
  const chosen = offers.find((offer) => offer.plant === draft.scrap);
  /** @type {Fuel[]} */
  const holdings = (chosen?.keep_fuel ?? []).map((/** @type {Fuel} */ each) => fuelOf((kind) => each[kind]));
  const kept = holdings.find((each) => draft.keep && sameFuel(each, draft.keep)) ?? holdings[0];
  const stored = state.companies[grid.seat ?? 0].stored;
  const cards = offers.map((offer) =>
    plantCard(content, offer.plant, {
      look: ["small"],
      stored: stored.find(({ plant }) => plant === offer.plant)?.fuel,
      pressed: offer === chosen,
      onclick: () => setter(draft, "scrap")(offer.plant),
    }),
  );
  const { props, button } = formFor(
    grid,
    chosen && { type: "scrap_plant", plant: chosen.plant, keep_fuel: kept },
    chosen ? `Scrap plant ${chosen.plant}` : "Scrap",
  );
  return h(
    "form.grid-decision",
    props,
    h("div.hand", cards),
    h(
      "div.ask",
      h("p", h("b", "Choose a plant to scrap"), ` to make room for plant ${state.scrapping?.new_plant}.`),
      chosen
        ? h("p.outlook", losses(grid, chosen.plant, kept))
        : tip("Its fuel moves to your other plants, as far as it fits."),
      h(
        "div.row",
        holdings.length > 1 &&
          select(
            "Fuel to keep",
            holdings.map((fuel) => [fuel, `Keep ${fuelWords(content, fuel)}`]),
            kept,
            setter(draft, "keep"),
          ),
        button,
      ),
    ),
  );
}
