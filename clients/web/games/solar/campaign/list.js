// Your campaigns, and the form that starts one.

/** @import { Page } from "../../../shell/types.js" */
/** @import { Campaign, Livery } from "../types.js" */
import { asPlayer, get, me, Problem, post, withQuery } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { recall, remember } from "../../../shell/prefs.js";
import { rulesetOf } from "../../../shell/rulesets.js";
import { seatChoices, seatRequest } from "../../../shell/seats.js";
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

const RULESET = "solar-175";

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

/** @param {Campaign} campaign */
function row({ id, name, status, seats, games, waiting_on }) {
  const due = waiting_on.some((seat) => seats[seat].player === me()?.id);
  return h(
    "li",
    h(
      "a.game-row",
      { href: campaignLink(id) },
      h("span", h("b", h("bdi", name)), " ", h("span.muted", counted(games.length, "game"))),
      h("span.tag", { class: due && "due" }, due ? "Your decision" : STATUS[status]),
      h("span.players", seats.map(seatName)),
    ),
  );
}

/** @param {import("../../../shell/types.js").Ruleset} ruleset @param {Livery[]} liveries @param {string | null} seed */
function creation(ruleset, liveries, seed) {
  const form = { name: "", visibility: "public", busy: false };
  const seats = [{ who: "me", name: recall("name", ""), livery: liveries[0] }];
  const add = () =>
    seats.push({
      who: `bot:${ruleset.stand_in}`,
      name: "",
      livery: liveries.filter((each) => seats.every(({ livery }) => livery !== each))[0],
    });
  while (seats.length < ruleset.min_seats) add();

  async function start() {
    const campaign = {
      ruleset: RULESET,
      name: form.name.trim() || null,
      visibility: form.visibility,
      seed,
      options: { corporations: seats.map(({ livery }) => livery.id) },
      seats: seats.map(({ who, name, livery }) =>
        seatRequest({ who, name: who === "me" ? name.trim() || livery.name : "", colour: livery.colour }),
      ),
    };
    remember("name", seats[0].name.trim());
    form.busy = true;
    try {
      location.hash = campaignLink((await asPlayer(seats[0].name, () => post("/v1/campaigns", campaign))).id);
    } finally {
      form.busy = false;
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
      { onsubmit: () => form.busy || start() },
      h("h2", "A new campaign"),
      h("label.field", "Campaign name", textInput("Campaign name", form.name, setter(form, "name"))),
      h("ul.stack.so-seats", seats.map(seatRow)),
      seats.length < ruleset.max_seats && h("button", { type: "button", onclick: add }, "Add an opponent"),
      selectField("Who can watch", VISIBILITY, form.visibility, setter(form, "visibility")),
      h("button.primary.big", { "aria-disabled": form.busy }, "Start campaign"),
    );
}

/** @type {Page} */
export async function listPage({ query, signal }) {
  /** @type {{ items: Campaign[], next: string | null }} */
  const mine = { items: [], next: null };
  async function more() {
    if (!me()) return;
    const cursor = mine.next;
    try {
      const { items, next } = await get("/v1/campaigns", { cursor }, signal);
      if (cursor === mine.next) Object.assign(mine, { items: [...mine.items, ...items], next });
    } catch (error) {
      // A player that the server has forgotten has no campaigns.
      if (!(error instanceof Problem && error.status === 401)) throw error;
    }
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
        form(),
        h(
          "section.game-list.stack",
          h("h2", "Your campaigns"),
          mine.items.length
            ? h("ul.stack", mine.items.filter((each) => each.ruleset === RULESET).map(row))
            : h("p.muted", "You have none yet."),
          mine.next && h("button", { onclick: more }, "Show more"),
        ),
      ),
    );
}
