// Your campaigns, and the form that starts one.

/** @import { Page } from "../../../shell/types.js" */
/** @import { Campaign, Livery } from "../types.js" */
import { create, get, Problem, withQuery } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { discardDrafts, draftOf } from "../../../shell/drafts.js";
import { me, usualName } from "../../../shell/player.js";
import { recall, remember } from "../../../shell/prefs.js";
import { rulesetOf } from "../../../shell/rulesets.js";
import { requireDistinct, seatChoices, seatRequest } from "../../../shell/seats.js";
import { asPlayer } from "../../../shell/sign-up.js";
import { sitePage } from "../../../shell/site.js";
import {
  counted,
  seatMark,
  seatName,
  select,
  selectField,
  setter,
  textInput,
} from "../../../shell/widgets.js";
import { byId } from "../words.js";

const RULESET = "solar-175";
const FORM = "new campaign";

/** @type {Record<string, string>} */
export const STATUS = {
  between_games: "Between games",
  playing: "Playing",
  finished: "Finished",
  abandoned: "Abandoned",
};

/** @type {[string, string][]} */
const VISIBILITY = [
  ["public", "Anyone: its games are in the lobby"],
  ["unlisted", "Anyone with the link"],
  ["private", "Only with a secret link"],
];

/** @param {string} [id] @param {import("../../../shell/api.js").Query} [query] */
export const campaignLink = (id, query) => withQuery(`#/${RULESET}/campaigns${id ? `/${id}` : ""}`, query);

/** Corporations are named after their colours, so each seat is shown in its corporation's. @param {Campaign} campaign @returns {Campaign} */
export function inLiveries(campaign) {
  const { corporations, standings } = campaign.state;
  const seats = campaign.seats.map((seat) => {
    const livery = byId(corporations, standings.find((own) => own.seat === seat.seat)?.corporation);
    return { ...seat, colour: livery?.colour ?? seat.colour };
  });
  return { ...campaign, seats };
}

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

/** @param {import("../../../shell/types.js").Ruleset} ruleset @param {Livery[]} liveries @param {string | null} seed */
function creation(ruleset, liveries, seed) {
  const form = draftOf(FORM, {
    name: "",
    visibility: recall("visibility", "public"),
    seats: [{ who: "me", name: usualName(), livery: liveries[0] }],
  });
  const { seats } = form;
  // After a reload a seat holds a copy of its livery, and the menu needs the catalogue's own.
  for (const seat of seats) seat.livery = byId(liveries, seat.livery.id) ?? seat.livery;
  const add = () =>
    seats.push({
      who: `bot:${ruleset.stand_in}`,
      name: "",
      livery: liveries.filter((each) => seats.every(({ livery }) => livery !== each))[0],
    });
  while (seats.length < ruleset.min_seats) add();
  let busy = false;

  async function start() {
    const named = seats.map(({ who, name, livery }) => ({
      who,
      name: who === "me" ? name.trim() || livery.name : "",
      colour: livery.colour,
    }));
    requireDistinct(named, "name");
    const campaign = {
      ruleset: RULESET,
      name: form.name.trim() || null,
      visibility: form.visibility,
      seed,
      options: { corporations: seats.map(({ livery }) => livery.id) },
      seats: named.map(seatRequest),
    };
    remember("name", seats[0].name.trim());
    remember("visibility", form.visibility);
    busy = true;
    try {
      location.hash = campaignLink(
        (await asPlayer(seats[0].name, () => create("/v1/campaigns", campaign))).id,
      );
      discardDrafts(FORM);
    } finally {
      busy = false;
    }
  }

  /** @param {(typeof seats)[number]} seat @param {number} index */
  function seatRow(seat, index) {
    const label = index ? `Opponent ${index}` : "Your corporation";
    const wear = (/** @type {Livery} */ livery) => {
      for (const other of seats) if (other.livery === livery) other.livery = seat.livery;
      seat.livery = livery;
    };
    return h(
      "li.row",
      seatMark({ seat: index, colour: seat.livery.colour }),
      select(
        `${label}'s colour`,
        liveries.map((each) => [each, each.name]),
        seat.livery,
        wear,
      ),
      index > 0 && select(label, seatChoices(ruleset), seat.who, setter(seat, "who")),
      seat.who === "me" &&
        textInput(`${label}'s name`, seat.name, setter(seat, "name"), { placeholder: "Name" }),
      index > 0 &&
        seats.length > ruleset.min_seats &&
        h(
          "button.quiet.close",
          { type: "button", "aria-label": `Remove opponent ${index}`, onclick: () => seats.splice(index, 1) },
          "×",
        ),
    );
  }

  return () =>
    h(
      "form.card.stack",
      { onsubmit: start },
      h("h2", "A new campaign"),
      h("label.field", "Campaign name", textInput("Campaign name", form.name, setter(form, "name"))),
      h("ul.stack.so-seats", seats.map(seatRow)),
      seats.length < ruleset.max_seats && h("button", { type: "button", onclick: add }, "Add an opponent"),
      selectField("Who can watch", VISIBILITY, form.visibility, setter(form, "visibility")),
      h("button.primary.big", { "aria-disabled": busy }, "Start campaign"),
    );
}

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
