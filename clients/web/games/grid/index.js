// Solus Grid and Power Grid, which share one table.

/** @import { GameModule } from "../../shell/types.js" */
import { titled } from "../../shell/widgets.js";
import { skyline } from "./art.js";
import { primer } from "./guide.js";
import { setup, terms } from "./setup.js";
import { table } from "./table.js";
import { districts, HIDDEN } from "./words.js";

/** @type {Record<string, "heading" | "major" | "minor" | "hidden">} */
const WEIGHTS = {
  round_began: "heading",
  stage_began: "major",
  plant_sold: "major",
  bids_opened: "major",
  game_ended: "major",
  uranium_phased_out: "major",
  stage3_drawn: "major",
  stage2_card_drawn: "major",
  deck_stage_began: "major",
  outage_began: "major",
  plant_piled: "minor",
  mine_market_cleared: "minor",
  phase_began: "minor",
  order_set: "minor",
  plant_drawn: "minor",
  plant_buried: "minor",
  plant_discarded: "minor",
  rebate_placed: "minor",
  rebate_removed: "minor",
  fuel_restocked: "minor",
};

/** A lobby row has only a map's id, and these names do not follow from theirs. @type {Record<string, string>} */
const MAP_NAMES = {
  usa: "USA",
  "baden-wuerttemberg": "Baden-Württemberg",
  quebec: "Québec",
  "spain-portugal": "Spain & Portugal",
  "uk-ireland": "UK & Ireland",
};

/** Why the winner of a sealed auction pays less than they bid. @type {NonNullable<GameModule["note"]>} */
function sealedPrice({ type, seat, plant, price }, { events }) {
  const opened =
    type === "plant_sold" && events.find((each) => each.type === "bids_opened" && each.plant === plant);
  if (!opened) return null;
  /** @type {{ seat: number, amount?: number | null }[]} */
  const bids = opened.bids;
  const rivals = bids.flatMap((bid) => (bid.seat !== seat && bid.amount) || []);
  if (!rivals.length) return " With no other bid, the price is the minimum.";
  return price > Math.max(...rivals)
    ? " That is $1 over the next bid, whose bidder would have won a tie."
    : " Matching the next bid is enough, as the winner comes first in a tie.";
}

/** @type {GameModule} */
export default {
  styles: ["art", "table", "decision", "setup", "map"].map(
    (name) => new URL(`./${name}.css`, import.meta.url),
  ),
  blurb: (id) =>
    id === "solus-grid"
      ? "Run a power company. Bid for plants, buy fuel and light up Germany, the USA or a galaxy."
      : "The classic of auctions and networks, in its original and Recharged editions, on 24 maps.",
  cover: (id) =>
    id === "solus-grid"
      ? skyline(["wind", "fusion", "uranium"], true)
      : skyline(["coal", "oil", "hybrid"], false),
  summary: ({ options }) => MAP_NAMES[options.map] ?? options.map.split("-").map(titled).join(" "),
  seatNoun: "Company",
  opponents: ["rookie", "steady"],
  setup,
  table,
  primer,
  secrets: (game) => Boolean(game.state?.auction?.sealed || game.options.hidden_money),
  revealing: new Set([
    ...["board_laid", "market_dealt", "cities_blocked", "deck_shuffled", "plant_drawn"],
    ...["stage2_card_drawn", "stage3_drawn", "bids_opened"],
  ]),
  note: sealedPrice,
  terms,
  // The sum of one build would only repeat it.
  weight: (event) => (event.type === "build_ended" && event.built === 1 ? "hidden" : WEIGHTS[event.type]),
  score({ seat, score }, { state, content }) {
    const { cities, money } = state.companies[seat];
    return `${districts(content, score)} powered · ${cities.length} owned${money === HIDDEN ? "" : ` · $${money}`}`;
  },
  charts({ rounds }, { game, content }) {
    const figures = {
      ...(rounds[0]?.money !== HIDDEN && { money: "Money" }),
      districts: titled(content.labels.districts),
      capacity: "Capacity",
      income: "Income",
    };
    return Object.entries(figures).map(([field, title]) => ({
      title,
      x: "Round",
      series: game.seats.map(({ seat }) => ({
        seat,
        points: /** @type {Record<string, number>[]} */ (rounds)
          .filter((row) => row.seat === seat)
          .map((row) => [row.round, row[field]]),
      })),
    }));
  },
};
