// Your campaigns, on their own page and in the lobby.

/** @import { Page } from "../../../shell/types.js" */
/** @import { Campaign } from "../types.js" */
import { get, Problem } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { me } from "../../../shell/player.js";
import { rulesetOf } from "../../../shell/rulesets.js";
import { sitePage } from "../../../shell/site.js";
import { counted, seatName } from "../../../shell/widgets.js";
import { creation } from "./creation.js";
import { campaignLink, RULESET } from "./link.js";

/** @type {Record<string, string>} */
export const STATUS = {
  between_games: "Between games",
  playing: "Playing",
  finished: "Finished",
  abandoned: "Abandoned",
};

/** What a campaign wants of this player between games, if anything. @param {Campaign} campaign */
function demandOf({ status, seats, waiting_on, host }) {
  if (status !== "between_games") return false;
  if (waiting_on.some((seat) => seats[seat].player === me()?.id)) return "Your decision";
  return !waiting_on.length && host === me()?.id && "Yours to start";
}

/** @param {Campaign} campaign */
function row(campaign) {
  const { id, name, status, seats, games } = campaign;
  const [demand, played] = [demandOf(campaign), games.filter((game) => game.status !== "abandoned")];
  return h(
    "li",
    { key: id },
    h(
      "a.game-row",
      { href: campaignLink(id) },
      h("span", h("b", h("bdi", name)), " ", h("span.muted", `Campaign · ${counted(played.length, "game")}`)),
      h("span.tag", { class: demand && "due" }, demand || STATUS[status]),
      h("span.players", seats.map(seatName)),
    ),
  );
}

/** @param {string | null} cursor @param {AbortSignal} signal @returns {Promise<{ items: Campaign[], next: string | null }>} */
async function ownCampaigns(cursor, signal) {
  try {
    if (me()) {
      const { items, next } = await get("/v1/campaigns", { cursor }, signal);
      return { items: items.filter((/** @type {Campaign} */ each) => each.ruleset === RULESET), next };
    }
  } catch (error) {
    // The page says that the server does not know the player.
    if (!(error instanceof Problem && error.status === 401)) throw error;
  }
  return { items: [], next: null };
}

/** For the lobby: the campaigns that wait for this player between games. @param {AbortSignal} signal */
export const awaitingRows = async (signal) =>
  (await ownCampaigns(null, signal)).items.filter(demandOf).map(row);

/** @type {Page} */
export async function listPage({ query, signal }) {
  /** @type {{ items: Campaign[], next: string | null }} */
  const mine = { items: [], next: null };
  async function more() {
    const { items, next } = await ownCampaigns(mine.next, signal);
    Object.assign(mine, { items: [...mine.items, ...items], next });
  }
  const [ruleset, catalogue] = await Promise.all([
    rulesetOf(RULESET),
    get(`/v1/rulesets/${RULESET}/content`, {}, signal),
    more(),
  ]);
  const form = creation(ruleset, catalogue.components.corporations, query.get("seed"));
  document.title = "Solar 175 campaigns · Turnbook";
  return () =>
    sitePage(
      h(
        "div.page-head",
        h("h1", h("small", "Solar 175"), "Campaigns"),
        h(
          "p",
          "Each game builds a megastructure. Winners name cities, awards add up, and new zones and rules unlock.",
        ),
      ),
      h(
        "div.so-columns",
        mine.items.length > 0 &&
          h(
            "section.game-list.stack",
            h("h2", "Your campaigns"),
            h("ul.stack", mine.items.map(row)),
            mine.next && h("button", { onclick: more }, "Show more"),
          ),
        form(),
      ),
    );
}
