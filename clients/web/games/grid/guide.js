// Where the round stands, and the guide for a first game.

/** @import { Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { plantCard, plantWords } from "./cards.js";
import { districts, icon, plantOf } from "./words.js";

const PHASES = ["order", "bidding", "supply", "build", "administration"];

/** @param {Grid} grid @param {string} phase */
const phaseName = ({ content }, phase) => content.labels[phase] ?? "Order";

/** @param {Grid} grid */
function reference({ content, state }) {
  const { labels, tables } = content;
  const byCard = Boolean(state.special?.stage2_card);
  const begins = [
    "At the start",
    byCard ? "When the card is first drawn" : `Once someone owns ${districts(content, tables.stage2_at)}`,
    byCard ? "When it is drawn again" : "When its card is drawn",
  ];
  const ownSpaces = content.cities.some(({ spaces }) => spaces);
  const columns = ownSpaces ? 2 : 4;
  return [
    state.special?.deck_stage
      ? h("p", `On this map it is always ${labels.stage} 1.`)
      : h(
          "table",
          h(
            "tr",
            [labels.stage, "Begins", "Builders to a city", "Newest space"]
              .slice(0, columns)
              .map((name) => h("th", name)),
          ),
          tables.space_costs.map((cost, i) =>
            h(
              "tr",
              [`${i + 1}${i + 1 === state.stage ? " (now)" : ""}`, begins[i], i + 1, `$${cost}`]
                .slice(0, columns)
                .map((cell) => h("td", cell)),
            ),
          ),
        ),
    ownSpaces && h("p", "Cities differ in their spaces here. Point at one to see them."),
    h("p", `The game ends in the round in which someone owns ${districts(content, tables.ends_at)}.`),
    h("h3", `Income, by ${labels.districts} powered`),
    h(
      "dl.grid-income",
      tables.income.map((income, count) => h("div", h("dt", icon("district"), count), h("dd", `$${income}`))),
    ),
  ];
}

/** @param {Grid} grid */
export function status(grid) {
  const { state, content } = grid;
  const outside = { setup: "Set-up", over: "Game over" }[state.phase];
  const most = Math.max(...state.companies.map(({ cities }) => cities.length));
  const stage = content.labels.stage;
  return h(
    "div.grid-status",
    h("b.round", outside ?? (most >= content.tables.ends_at ? "Last round" : `Round ${state.round}`)),
    h(
      "ol.phases",
      { "aria-label": "Phases" },
      PHASES.map((phase) =>
        h("li", { "aria-current": phase === state.phase ? "step" : null }, phaseName(grid, phase)),
      ),
    ),
    h(
      "button.stage",
      { title: `${stage}s and income`, onclick: () => dialog(`${stage}s and income`, () => reference(grid)) },
      `${stage} ${state.stage}`,
    ),
  );
}

/** @param {Grid} grid */
export function primer(grid) {
  const { content, state } = grid;
  const { districts: many } = content.labels;
  const sample = plantOf(
    content,
    state.plant_market.current.findLast((plant) => !plantOf(content, plant).mine) ?? content.plants[0].number,
  );
  const steps = [
    ["fusion", `Whoever owns the most ${many} bids first, but buys fuel and builds last.`],
    ["power", `Win a plant at auction. You can hold ${content.tables.plant_limit}.`],
    ["coal", "Buy fuel for your plants. The more is bought, the dearer it gets."],
    ["district", "Pay for a space in a city, and for the links that lead to it."],
    ["renewable", `Burn fuel to power your ${many}, and be paid for each.`],
  ];
  return h(
    "div.grid-primer.stack",
    h(
      "p.goal",
      h("b", `Power the most ${many} in the last round.`),
      ` That round comes when someone owns ${content.tables.ends_at}. You need three things in step: plants, fuel and ${many}.`,
    ),
    h(
      "ol",
      steps.map(([symbol, text], i) =>
        h("li", icon(symbol), h("h3", `${i + 1}. ${phaseName(grid, PHASES[i])}`), h("p", text)),
      ),
    ),
    h(
      "div.row.nowrap",
      plantCard(content, sample.number),
      h(
        "p.grow",
        h("b", "Reading a card. "),
        `This plant costs at least $${sample.number}, and ${plantWords(content, sample)}. Click any card for its story.`,
      ),
    ),
    content.map.rules.notes &&
      h("p", `${content.map.name} has rules of its own: press `, h("b", "Info"), " on the map."),
    h(
      "p",
      "The box under the map always says what to do next. ",
      h("b", "Hint"),
      " shows what a bot would do, and why.",
    ),
  );
}
