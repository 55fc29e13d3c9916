// Puts the parts of the table in their slots, and acts out events.

/** @import { GameEvent, Table } from "../../shell/types.js" */
/** @import { Plan } from "./building.js" */
/** @import { Grid } from "./types.js" */
import { isMove } from "../../shell/game-info.js";
import { announce, float, fly, pulse } from "../../shell/motion.js";
import { toast } from "../../shell/screen.js";
import { tip } from "../../shell/widgets.js";
import { bidding, openAuction } from "./auction.js";
import { buildBox, markerBox, planOf } from "./building.js";
import { companies } from "./companies.js";
import { buyFuel } from "./fuel.js";
import { status } from "./guide.js";
import { adopt, describe } from "./hints.js";
import { GameMap } from "./map.js";
import { fuelMarket, plantMarket } from "./markets.js";
import { power } from "./power.js";
import { scrap } from "./scrapping.js";
import { KINDS, offerOf, ownerOf } from "./words.js";

/** @param {Grid} grid */
function meanwhile({ state, content }) {
  const doing = {
    setup: "The Consortium's first markers are being placed.",
    bidding: "Each player may buy one plant a round.",
    supply: "Fuel is bought in reverse order, so the last player gets the best prices.",
    build: "Building goes in reverse order, so the last player chooses first.",
    administration: `Players run their plants, and are paid for the ${content.labels.districts} that they power.`,
  }[state.phase];
  return doing ? tip(doing) : null;
}

/** @param {Grid} grid @param {Plan | null} plan */
function decision(grid, plan) {
  const [fuel, build, plants] = ["buy_fuel", "build", "power"].map((type) => offerOf(grid, type));
  if (grid.replay || grid.game.status !== "playing") return null;
  if (offerOf(grid, "scrap_plant")) return scrap(grid);
  if (grid.state.auction) return bidding(grid, grid.state.auction);
  if (offerOf(grid, "open_auction")) return openAuction(grid);
  if (fuel) return buyFuel(grid, fuel);
  if (plan) return build ? buildBox(grid, build, plan) : markerBox(grid, plan);
  if (plants) return power(grid, plants);
  // An offer that is newer than this table still gets the shell's plain form.
  return grid.offers.length ? undefined : meanwhile(grid);
}

/** What is typed in an auction stays while rivals bid, until the seat itself has moved. @param {Grid} grid */
function draftKey({ state, entries, seat }) {
  const own = entries.findLast(
    (entry) => entry.seat === seat && isMove(entry) && !entry.undone_by && !entry.via,
  );
  return state.auction ? `auction ${state.round} ${state.auction.plant} ${own?.version}` : undefined;
}

/** @param {string} selector */
const find = (selector) => document.querySelector(`.table ${selector}`);

/** @param {GameEvent} event @param {Grid} grid @param {GameMap | null} map */
function actOut(event, grid, map) {
  const company = `[data-seat="${event.seat}"]`;
  const market = `[data-market="${event.market ?? "south"}"]`;
  /** @param {number} change */
  const cash = (change) =>
    change &&
    float(
      find(`${company} .money`),
      `${change < 0 ? "−" : "+"}$${Math.abs(change)}`,
      change < 0 ? "loss" : "gain",
    );
  switch (event.type) {
    case "round_began":
      return announce(`Round ${event.round}`);
    case "stage_began":
      if (!grid.replay && event.stage > 1)
        toast(
          grid.content.cities.some(({ spaces }) => spaces)
            ? `${event.text} More spaces are open in the cities.`
            : `${event.text} Each city now has room for ${event.stage}, and the new space costs $${grid.content.tables.space_costs[event.stage - 1]}.`,
        );
      return announce(`${grid.content.labels.stage} ${event.stage}`);
    case "uranium_phased_out":
      return announce("Nuclear phase-out");
    case "outage_began":
      return announce("Outage");
    case "uranium_sold":
    case "last_income_paid":
      return cash(event.income);
    case "bid_raised":
      return pulse(find(".bidders .leader"));
    case "plant_sold":
      return cash(-event.price);
    case "build_ended":
      if (event.built && grid.state.companies[event.seat].cities.length >= grid.content.tables.ends_at)
        announce("Last round");
      return cash(-event.cost);
    case "fuel_bought":
      for (const kind of KINDS) {
        const units = [
          ...document.querySelectorAll(`.table ${market}[data-fuel="${kind}"] .gone svg`),
        ].reverse();
        for (const [i, unit] of units.slice(0, event.fuel[kind]).entries())
          fly(unit, find(`${company} .held`), i * 70);
      }
      return cash(-event.cost);
    case "fuel_restocked":
      for (const kind of KINDS)
        if (event.fuel[kind])
          float(find(`${market}[data-fuel="${kind}"] .next`), `+${event.fuel[kind]}`, "gain");
      return;
    case "district_built":
      map?.surge(event.route, ownerOf(grid, event.seat).colour);
      return float(find(`[data-city="${event.city}"]`), `$${event.cost}`);
    case "consortium_placed":
      return pulse(find(`[data-city="${event.city}"] .disc`));
    case "districts_powered":
      for (const plant of event.plants) pulse(find(`[data-move="plant-${plant}"]`));
      for (const city of grid.state.companies[event.seat].cities.slice(0, event.powered))
        pulse(find(`[data-city="${city}"] .disc`));
      return cash(event.income);
  }
}

/** @returns {Table} */
export function table() {
  /** @type {GameMap | null} */
  let map = null;
  return {
    /** @param {Grid} grid */
    view(grid) {
      map ??= new GameMap(grid.content);
      const plan = planOf(grid);
      const buying = grid.state.phase === "bidding" || grid.state.phase === "supply";
      return {
        status: status(grid),
        left: {
          name: grid.content.labels.company === "company" ? "Companies" : "Players",
          body: companies(grid),
        },
        centre: { name: "Map", body: map.view(grid, plan) },
        right: { name: "Markets", body: [plantMarket(grid), fuelMarket(grid)] },
        decision: decision(grid, plan),
        focus: buying ? "right" : "centre",
      };
    },
    animate(events, grid) {
      // A new stage outranks the new round that comes with it.
      for (const event of events.toSorted(
        (a, b) => Number(a.type === "stage_began") - Number(b.type === "stage_began"),
      ))
        actOut(event, grid, map);
    },
    adopt,
    describe,
    draftKey,
  };
}
