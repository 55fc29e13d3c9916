// A hint's command: in words, and as the forms hold it.

/** @import { Command } from "../../shell/types.js" */
/** @import { Grid } from "./types.js" */
import { listed } from "../../shell/widgets.js";
import { draftOf } from "./fuel.js";
import { cityName, fuelWords, KINDS } from "./words.js";

/** @param {Command} command @param {Grid} grid */
export function adopt(command, { draft }) {
  const { type, plant, bid, amount, plants = [], city, cities = [], free_jump, fuel, keep_fuel } = command;
  if (type === "buy_fuel") Object.assign(draft, draftOf(command));
  const drafts = {
    open_auction: { plant, amount: bid },
    bid: { amount },
    sealed_bid: { amount },
    scrap_plant: { scrap: plant, keep: keep_fuel },
    build: { cities, jump: free_jump },
    power: { running: plants, burn: fuel },
    place_consortium: { city },
  };
  Object.assign(draft, drafts[/** @type {keyof typeof drafts} */ (type)]);
}

/** @param {(string | number)[]} items */
const inWords = (items) => listed(items).flat().join("");

/** @param {Command} command @param {Grid} grid */
export function describe(command, { content, state, offers }) {
  const { plant, bid, amount, plants = [], cities = [], fuel = {}, keep_fuel, market } = command;
  const hasFuel = KINDS.some((kind) => fuel[kind]);
  switch (command.type) {
    case "open_auction":
      return offers.some((offer) => offer.plant === plant && offer.unopposed)
        ? `Buy plant ${plant} for $${bid}`
        : `Auction plant ${plant} from $${bid}`;
    case "bid":
    case "sealed_bid":
      return `Bid $${amount}`;
    case "pass":
      return state.auction && !state.auction.sealed ? "Drop out" : "Pass";
    case "scrap_plant":
      return `Scrap plant ${plant}${keep_fuel ? `, keeping ${fuelWords(content, keep_fuel)}` : ""}`;
    case "buy_fuel":
      return hasFuel ? `Buy ${fuelWords(content, fuel)}${market ? ` in the ${market}` : ""}` : "Buy no fuel";
    case "build":
      return cities.length
        ? `Build in ${inWords(cities.map((/** @type {string} */ city) => cityName(content, city)))}`
        : "Build nothing";
    case "power":
      return plants.length
        ? `Run ${plants.length > 1 ? "plants" : "plant"} ${inWords(plants)}${hasFuel ? ` on ${fuelWords(content, fuel)}` : ""}`
        : "Run no plant";
    case "place_consortium":
      return `Put the marker in ${cityName(content, command.city)}`;
  }
}
