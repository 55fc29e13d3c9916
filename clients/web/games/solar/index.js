// Solar 175 and its campaign.

/** @import { GameModule } from "../../shell/types.js" */
/** @import { Content, Solar, State } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted } from "../../shell/widgets.js";
import { cover } from "./art.js";
import { awaitingRows, listPage } from "./campaign/list.js";
import { campaignPage } from "./campaign/page.js";
import { primer, rules } from "./guide.js";
import { setup } from "./setup.js";
import { election } from "./supply.js";
import { linkToCampaign, table } from "./table.js";
import { breakdown, placeName } from "./words.js";

const INFLUENCE_SECTION = 6;

/** @type {Record<string, "heading" | "major" | "minor" | "hidden">} */
const WEIGHTS = {
  round_began: "heading",
  base_built: "major",
  end_triggered: "major",
  votes_counted: "major",
  game_ended: "major",
  phase_began: "minor",
  bag_refilled: "minor",
  workers_drawn: "minor",
  step_skipped: "minor",
  token_passed: "minor",
  step_opened: "hidden",
  turn_began: "hidden",
  turn_ended: "hidden",
};

const FIGURES = {
  score: "Influence points",
  credits: "Credits",
  workers: "Workers",
  outposts: "Outposts on the map",
  bases: "Bases",
};

/** @type {GameModule} */
export default {
  styles: ["pieces", "map", "table", "campaign/campaign"].map(
    (name) => new URL(`./${name}.css`, import.meta.url),
  ),
  blurb: () =>
    "Build a workforce, settle the solar system and swing the election, in one game or a campaign.",
  cover,
  summary: ({ options }) =>
    options.campaign ? `Campaign game ${options.campaign.game}` : counted(options.sections.length, "section"),
  seatNoun: "Corporation",
  opponents: ["director", "director"],
  setup,
  table,
  primer,
  rules,
  secrets({ options, state }) {
    const { ballots = 0, steps = [] } = /** @type {State | null} */ (state) ?? {};
    return (
      options.sections.includes(INFLUENCE_SECTION) || ballots > 0 || steps.some(({ job }) => job === "vote")
    );
  },
  revealing: new Set([
    "table_set",
    "workers_drawn",
    "influence_dealt",
    "influence_revealed",
    "votes_counted",
  ]),
  // A campaign's corporations are named after their colours, and a latecomer's seat is given another.
  seatColours: (/** @type {Content} */ { campaign, corporations }) =>
    campaign ? corporations.map(({ colour }) => colour) : undefined,
  terms: ({ options }, /** @type {Content} */ { megastructure }) => [
    ["Sections", options.sections.join(", ") || "None: the first game's rules"],
    ["Megastructure", megastructure.name],
  ],
  awaiting: awaitingRows,
  weight: (event) => WEIGHTS[event.type],
  score({ seat, score }, /** @type {Solar} */ context) {
    return [
      h("small", breakdown(context.state.corporations[seat].score) || "Nothing"),
      " = ",
      h("b", `${score} IP`),
    ];
  },
  resultNotes: (/** @type {Solar} */ context) => [
    context.state.election && election(context),
    h(
      "p.muted",
      "The scores include that. A tie goes to presence in zone 1, and then to whoever would get the first player token sooner.",
    ),
  ],
  sequel(context) {
    const href = linkToCampaign(context);
    return href ? { name: "Continue the campaign", href } : null;
  },
  charts(
    /** @type {Record<string, Record<string, any>[]>} */ { rounds, hubs },
    /** @type {Solar} */ { game, content },
  ) {
    const bySeat = Object.entries(FIGURES).map(([field, title]) => ({
      title,
      x: "Round",
      series: game.seats.map(({ seat }) => ({
        seat,
        points: rounds.filter((row) => row.seat === seat).map((row) => [row.round, row[field]]),
      })),
    }));
    const series = [...new Set(hubs.filter((row) => row.value).map((row) => row.hub))].map((hub) => ({
      name: placeName(content, hub),
      points: hubs.filter((row) => row.hub === hub).map((row) => [row.round, row.value]),
    }));
    return [...bySeat, { title: "Worker Value of each HUB", x: "Round", series }];
  },
  pages: [
    { path: "campaigns", link: "Campaigns", page: listPage },
    { path: "campaigns/:id", page: campaignPage },
  ],
};
