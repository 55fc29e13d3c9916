// What a campaign needs now: a decision, its next game, or nothing more.

/** @import { Child } from "../../../shell/dom.js" */
/** @import { Offer } from "../../../shell/types.js" */
/** @import { Visit } from "./page.js" */
import { request } from "../../../shell/api.js";
import { clockFields, clockSettings, newClock } from "../../../shell/clock.js";
import { h } from "../../../shell/dom.js";
import { isOver } from "../../../shell/game-info.js";
import { gameLink, openGame } from "../../../shell/links.js";
import { me } from "../../../shell/player.js";
import { pace } from "../../../shell/prefs.js";
import { download } from "../../../shell/records.js";
import { confirm, run } from "../../../shell/screen.js";
import { UNDO } from "../../../shell/settings.js";
import { counted, listed, seatName, selectField, setter, textInput } from "../../../shell/widgets.js";
import { oneCard } from "../controls.js";
import { mapFault } from "../map-check.js";
import { member } from "../setup.js";
import { byId, nameOf, sectionName } from "../words.js";
import { inviting, joining } from "./management.js";
import { siteOf } from "./records.js";

/** @param {Visit} visit @param {Offer} offer */
function nameCity({ campaign, draft, send }, offer) {
  const { state, you } = campaign;
  draft.city ??= { location: offer.example.location, name: "" };
  const { city } = draft;
  const places = state.locations.filter(({ id }) => offer.locations.includes(id));
  const found = () =>
    send(
      { type: offer.type, location: city.location, name: city.name.trim() || offer.example.name },
      you?.seat,
    );
  return h(
    "form.row.bottom",
    { onsubmit: found },
    h(
      "label.field",
      "City name",
      textInput("City name", city.name, setter(city, "name"), { placeholder: offer.example.name }),
    ),
    selectField(
      "Location",
      places.map(({ id, name, zone }) => [id, `${name}, zone ${zone}`]),
      city.location,
      setter(city, "location"),
    ),
    h("button.primary", "Found the city"),
    h("button.quiet", { type: "button", onclick: () => send({ type: offer.type }, you?.seat) }, "Name none"),
  );
}

/** @param {Visit} visit @param {Offer} offer @returns {Child} */
function decision(visit, offer) {
  const { campaign, draft, send } = visit;
  const { state, you } = campaign;
  /** @param {string} field @param {import("../types.js").Card[] | undefined} cards @param {string[]} ids @param {Child} [other] */
  const pick = (field, cards, ids, other) => {
    const chosen = ids.find((id) => id === draft[field]);
    // No promise is returned: the button would ignore presses until it settled, and the next pick may be shown by then.
    const onclick = () => {
      if (chosen) run(() => send({ type: offer.type, [field]: chosen }, you?.seat));
    };
    return [
      oneCard(cards, ids, chosen, setter(draft, field)),
      h("div.row", h("button.primary", { "aria-disabled": !chosen, onclick }, offer.text), other),
    ];
  };
  if (offer.type === "name_city") return nameCity(visit, offer);
  if (offer.type === "pick_power") return pick("power", state.powers, offer.powers);
  if (offer.type === "pick_megastructure") {
    const cards = state.megastructures.map((each) => ({ ...each, text: siteOf(state, each) }));
    return pick(
      "id",
      cards,
      offer.ids,
      h("button", { onclick: () => send({ type: offer.type }, you?.seat) }, "Leave it to chance"),
    );
  }
  return h("button", { onclick: () => send(offer.example, you?.seat) }, offer.text);
}

/** @param {Visit} visit @param {NonNullable<Visit["campaign"]["state"]["upcoming"]>} upcoming */
function starter({ campaign, draft, act }, upcoming) {
  const { state, seats, you } = campaign;
  draft.next ??= {
    undo: "consent",
    clock: newClock(),
    first: null,
    omitted: new Set(),
    disabled: new Set(),
  };
  const { next } = draft;
  const first = upcoming.first === null && upcoming.lineup.includes(next.first) ? next.first : null;
  const fault = mapFault({
    locations: state.locations,
    sections: upcoming.sections.filter((number) => !next.disabled.has(number)),
    omitted: [...next.omitted],
    structures: state.megastructures.filter(({ id }) =>
      upcoming.megastructure ? id === upcoming.megastructure : upcoming.choices.includes(id),
    ),
  });
  // With nothing left out, the map is the content's own, and the form has no way to mend it.
  const refused = next.omitted.size + next.disabled.size > 0 && fault;
  const absent = seats.some(({ open }) => open);
  async function start() {
    const warning = "A seat is still open. Whoever takes it cannot join until this game has ended.";
    if (refused || (absent && !(await confirm("Start without them?", warning, "Start without them")))) return;
    const game = await act("games", {
      prompt: you?.prompt,
      undo: next.undo,
      ...clockSettings(next.clock),
      pace_ms: pace(),
      options: {
        first_player: first === null ? null : upcoming.lineup.indexOf(first),
        omit_locations: [...next.omitted],
        disable_sections: [...next.disabled],
      },
    });
    if (game) openGame(game);
  }
  const inPlay = state.unlocked
    .map(({ section }) => section)
    .filter(({ number }) => upcoming.sections.includes(number));
  /** @param {string} legend @param {Child[]} boxes */
  const several = (legend, boxes) => boxes.length > 0 && h("fieldset.so-several", h("legend", legend), boxes);
  return [
    h(
      "div.row",
      h(
        "button",
        { class: !absent && "primary big", onclick: start, "aria-disabled": Boolean(refused) },
        `Start game ${upcoming.game}${absent ? " without them" : ""}`,
      ),
    ),
    h("div", { role: "status" }, refused && h("p.notice", refused)),
    h(
      "details",
      h("summary", "Options for this game"),
      h(
        "div.stack",
        clockFields(next.clock),
        selectField("Undo", UNDO, next.undo, setter(next, "undo")),
        upcoming.first === null &&
          selectField(
            "First player",
            [
              [null, "By chance"],
              ...upcoming.lineup.map((seat) => /** @type {[number, string]} */ ([seat, seats[seat].label])),
            ],
            first,
            setter(next, "first"),
          ),
        several(
          "Play without these sections",
          inPlay.map((section) => member(next.disabled, section.number, sectionName(section))),
        ),
        several(
          "Leave these cards off the map",
          upcoming.omittable.map((id) => member(next.omitted, id, nameOf(state.locations, id))),
        ),
      ),
    ),
  ];
}

/** @param {import("../../../shell/types.js").Placing[]} ranking */
function decidedBy([first, second]) {
  const points = counted(first.score, "campaign point");
  if (second?.score !== first.score)
    return `The winner has ${points}${second ? `, against ${second.score}` : ""}.`;
  return second.won
    ? `They are level on ${points}, and on games won.`
    : `The tie on ${points} is settled by games won, ${first.tiebreak[0]} to ${second.tiebreak[0]}.`;
}

/** @param {Visit} visit @returns {[Child, Child]} A heading, and what goes under it. */
function now(visit) {
  const { campaign, watch } = visit;
  const { state, seats, you, status, outcome, waiting_on } = campaign;
  const names = (/** @type {number[]} */ some) => listed(some.map((seat) => seatName(seats[seat])));
  if (status === "abandoned") return ["This campaign was abandoned", h("p", "It ended with no result.")];
  if (outcome) {
    const winners = outcome.ranking.filter(({ won }) => won).map(({ seat }) => seat);
    return [
      [names(winners), winners.length > 1 ? " share the campaign!" : " wins the campaign!"],
      h(
        "p",
        `The last megastructure stands, after ${counted(state.results.length, "game")}. `,
        decidedBy(outcome.ranking),
      ),
    ];
  }
  const { upcoming } = state;
  const structure = byId(state.megastructures, upcoming?.megastructure);
  const plan = upcoming && [
    h(
      "p",
      structure
        ? ["To build: ", h("b", structure.name), `. ${siteOf(state, structure)}.`]
        : "The megastructure is still to be picked.",
    ),
    h(
      "p",
      "Playing: ",
      names(upcoming.lineup),
      ". ",
      upcoming.first !== null && [seatName(seats[upcoming.first]), " goes first."],
    ),
  ];
  if (campaign.game) {
    const href = gameLink(campaign.game, { watch });
    const playing = you?.seats.some((seat) => upcoming?.lineup.includes(seat));
    return [
      `Game ${upcoming?.game} is under way`,
      [plan, h("div.row", h("a.button.primary", { href }, playing ? "Resume the game" : "Watch the game"))],
    ];
  }
  if (you?.offers.length) {
    return [
      [seatName(seats[you.seat ?? 0]), ", it is your decision"],
      you.offers.map((offer) =>
        h("div.stack", { key: offer.type }, h("h3", offer.text), decision(visit, offer)),
      ),
    ];
  }
  const next =
    waiting_on.length || !upcoming
      ? h("p", "Waiting for ", names(waiting_on), " to decide.")
      : upcoming.lineup.length < visit.ruleset.min_seats
        ? h("p", "The game needs another player.")
        : campaign.host === me()?.id
          ? starter(visit, upcoming)
          : h("p", "Waiting for the host to start it.");
  return [upcoming ? `Next: game ${upcoming.game}` : "One last decision", [inviting(visit), plan, next]];
}

/** @param {Visit} visit */
function recordButton({ campaign: { id, ruleset }, watch }) {
  const onclick = async () => {
    const record = await request("GET", `/v1/campaigns/${id}/record`, { query: { watch } });
    download(await record.blob(), `${ruleset}-campaign-${id.slice(0, 8)}.json`);
  };
  return h("div.row", h("button", { onclick }, "Download the record"));
}

/** @param {Visit} visit */
export function interval(visit) {
  const [heading, body] = now(visit);
  return h(
    "section.card.stack.so-now",
    h("h2", { "aria-live": "polite" }, heading),
    joining(visit),
    body,
    isOver(visit.campaign) && recordButton(visit),
  );
}
