// The right panel: the plant market and the fuel market.

/** @import { Grid, Kind } from "./types.js" */
import { h } from "../../shell/dom.js";
import { listed, titled } from "../../shell/widgets.js";
import { choosePlant } from "./auction.js";
import { plantCard, popOut } from "./cards.js";
import { isBarred } from "./local.js";
import { fuelName, icon, KINDS, plantOf } from "./words.js";

/** @param {Grid} grid @param {number} number */
function forSale(grid, number) {
  const { content, state, offers, draft } = grid;
  const offer = offers.find((each) => each.type === "open_auction" && each.plant === number);
  const lot = state.auction?.plant === number;
  return plantCard(content, number, {
    moves: true,
    badge: lot
      ? "At auction"
      : isBarred(grid, number)
        ? "Barred"
        : state.plant_market.rebate === number && `${titled(content.labels.rebate)} $1`,
    look: [offer && "offered", (lot || draft.plant === number) && "chosen"],
    onclick: () =>
      popOut(
        content,
        plantOf(content, number),
        offer && { name: "Select for auction", act: () => choosePlant(grid, offer) },
        state.plant_market.rebate === number,
      ),
  });
}

/** @param {Grid} grid */
export function plantMarket(grid) {
  const { content, state } = grid;
  const { current, future, deck_size, stage3_waiting, top_card_low } = state.plant_market;
  const { pile = [], held_plants = [], deck_stage, stage2_card } = state.special ?? {};
  const waiting = stage3_waiting ? 3 : stage2_card === "waiting" && 2;
  const deck = deck_stage === 2 ? "second deck" : "deck";
  const next = top_card_low ? ", top card 15 or lower" : "";
  return h(
    "div.grid-market.card",
    h(
      "div.market-head",
      h("h2.panel-title", "Plants for sale"),
      h("small", `${deck_size} in the ${deck}${next}`),
    ),
    h(
      "div.plants.for-sale",
      { class: current.length === 5 ? "five" : current.length === 6 && "six" },
      current.map((number) => forSale(grid, number)),
    ),
    (future.length > 0 || waiting) && [
      h("h3", "Future market: not yet for sale"),
      h(
        "div.plants",
        { class: future.length + Number(Boolean(waiting)) > 4 && "five" },
        future.map((number) => plantCard(content, number, { moves: true, look: ["future"] })),
        waiting && h("div.stage-card", content.labels.stage, h("b", waiting)),
      ),
    ],
    pile.length > 0 && h("small", "Put aside for the second deck: ", listed(pile)),
    held_plants.length > 0 && h("small", `Held for ${content.labels.stage} 2: `, listed(held_plants)),
  );
}

/**
 * A row of slots, grouped by price. Units fill the dear end.
 * @param {Kind} kind @param {number[]} slots @param {number} first The cheapest slot that is filled.
 * @param {{ taken?: number, last?: number, cap?: number, marked?: number }} [how] Units lie before `last`.
 */
function slotRow(
  kind,
  slots,
  first,
  { taken = 0, last = slots.length, cap = Infinity, marked = slots[first] } = {},
) {
  /** @param {number} i */
  const look = (i) => (i < first || i >= last ? "gone" : i < first + taken && "taken");
  return h(
    "div.slots",
    { "aria-hidden": true },
    [...new Set(slots)].map((cost) =>
      h(
        "span.slot",
        { class: [cost === marked && "next", cost > cap && "capped"] },
        h("small", cost),
        slots.map((each, i) => each === cost && h("span.unit", { class: look(i) }, icon(kind))),
      ),
    ),
  );
}

/** @param {Grid} grid @param {Kind} kind @param {"north" | "south"} market */
function track({ content, state, draft }, kind, market) {
  const { tables } = content;
  const {
    north_market,
    coal_storage,
    surcharge = 0,
    price_cap = Infinity,
    oil_shift = 0,
  } = state.special ?? {};
  const north = market === "north";
  const printed = (north ? tables.north_slots : tables.fuel_slots)?.[kind] ?? [];
  if (!printed.length) return null;
  const stock = (north ? north_market : state.fuel_market)?.[kind] ?? 0;
  // A glut moves the oil towards the cheap end, and what passes that end piles up on the cheapest slot.
  const shift = kind === "oil" && stock ? oil_shift : 0;
  const piled = Math.max(0, stock + shift - printed.length);
  const slots = [...Array(piled).fill(printed[0]), ...printed].map((price) => price + surcharge);
  const first = slots.length - shift - stock;
  const taken = (draft.market ?? "south") === market ? (draft.fuel?.[kind] ?? 0) : 0;
  const stopped = kind === "uranium" && state.uranium_phased_out;
  const restock = (north ? tables.north_resupply : tables.resupply)?.[state.stage - 1][kind];
  const storage = kind === "coal" && content.map.rules.coal_storage_price;
  const next = slots[first] ?? (state.fuel_supply.coal > 0 && storage);
  const price = next > price_cap ? "above the cap" : next ? `$${next}` : "sold out";
  return h(
    "div.track",
    { "data-fuel": kind, "data-market": market },
    h(
      "p",
      h("b", titled(fuelName(content, kind))),
      h("span.price", price),
      h(
        "small",
        `${stock} left · ${stopped ? "phased out" : `+${restock} a round`}`,
        storage && ` · ${state.fuel_supply.coal} in storage at $${storage}`,
        kind === "coal" && coal_storage !== undefined && ` · ${coal_storage} in storage`,
        shift > 0 && ` · glut of ${shift}`,
      ),
    ),
    slotRow(kind, slots, first, { taken, last: slots.length - shift, cap: price_cap }),
  );
}

/** @param {Grid} grid */
function mineMarket({ content, state }) {
  const [slots, { mine_market = 0, mine_price } = {}] = [content.tables.mine_slots, state.special];
  return (
    slots &&
    h(
      "div.track",
      h(
        "p",
        h("b", "Mine market"),
        h("span.price", mine_price ? `pays $${mine_price}` : "full: pays nothing"),
      ),
      slotRow("uranium", slots, slots.length - mine_market, { marked: mine_price }),
    )
  );
}

/** @param {Grid} grid @param {string} title @param {"north" | "south"} market */
function marketCard(grid, title, market) {
  const { surcharge, price_cap } = grid.state.special ?? {};
  const notice = surcharge
    ? `All prices are $${surcharge} higher`
    : price_cap && `Nothing sells above $${price_cap}`;
  return h(
    "div.grid-market.card",
    {
      class: grid.state.phase === "supply" && (grid.state.special?.north_market ? "first" : "first-on-phone"),
    },
    h("div.market-head", h("h2.panel-title", title), notice ? h("small", notice) : null),
    KINDS.map((kind) => track(grid, kind, market)),
    mineMarket(grid),
  );
}

/** @param {Grid} grid */
export const fuelMarket = (grid) =>
  grid.state.special?.north_market
    ? [marketCard(grid, "Northern market", "north"), marketCard(grid, "Southern market", "south")]
    : marketCard(grid, "Fuel market", "south");
