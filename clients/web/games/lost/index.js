// Solus: Lost.

/** @import { GameModule } from "../../shell/types.js" */
/** @import { Context } from "./types.js" */
import { counted } from "../../shell/widgets.js";
import { COVER } from "./art.js";
import { ENDINGS } from "./board.js";
import { primer } from "./guide.js";
import { setup } from "./setup.js";
import { weight } from "./story.js";
import { table } from "./table.js";

/** Each chart's title, and the name of each column that it plots. */
const CHARTS = {
  Age: { age: "Pilot's age" },
  Damage: { damage: "Ship's damage" },
  "The way home": { artifacts: "Artifacts", homelinks: "Homelinks", activated: "Activated" },
  Cards: { deck_size: "Deck", lost_size: "Lost stack" },
};

/** @type {GameModule} */
export default {
  styles: ["cards", "board", "panels"].map((name) => new URL(`./${name}.css`, import.meta.url)),
  blurb: () =>
    "One pilot, far from home. Flip cards, push your luck and outroll four overlords before time runs out.",
  cover: () => COVER,
  seatNoun: "Pilot",
  setup,
  table,
  primer,
  weight,
  secrets: () => false,
  revealing: new Set([
    ...["card_flipped", "deck_shuffled", "deck_seen", "pile_searched", "cards_removed"],
    ...["battle_rolled", "situation_rolled", "phase_shift_rolled"],
  ]),
  terms: (_, content) => [["Cards", content.name]],
  score: ({ score, resigned }, /** @type {Context} */ { state }) =>
    [
      !resigned && state.ending && ENDINGS[state.ending],
      `${counted(score, "homelink")} activated`,
      counted(state.turn, "turn"),
    ]
      .filter(Boolean)
      .join(" · "),
  charts: (/** @type {{ turns: Record<string, number>[] }} */ { turns }) =>
    Object.entries(CHARTS).map(([title, columns]) => ({
      title,
      x: "Turn",
      series: Object.entries(columns).map(([field, name]) => ({
        name,
        points: turns.map((row) => [row.turn, row[field]]),
      })),
    })),
};
