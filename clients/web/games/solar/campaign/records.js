// What a campaign has to show so far. All of it comes from the campaign's state, which holds nothing locked.

/** @import { Child } from "../../../shell/dom.js" */
/** @import { Award, Campaign, Megastructure, Saga, Track } from "../types.js" */
import { h } from "../../../shell/dom.js";
import { gameLink } from "../../../shell/links.js";
import { counted, seatMark, seatName } from "../../../shell/widgets.js";
import { byId, nameOf, sectionName } from "../words.js";

const NUMERALS = ["", "I", "II", "III", "IV", "V", "VI"];

/** @param {string} title @param {...Child} content */
const card = (title, ...content) => h("section.card.stack", h("h2", title), content);

/** @param {Saga} state @param {Megastructure} structure */
export const siteOf = (state, { type, location, zone }) =>
  `Type ${NUMERALS[type]}, ${byId(state.locations, location) ? `at ${nameOf(state.locations, location)} ` : ""}in zone ${zone}`;

/** @param {Campaign} campaign */
export function standings({ state, seats, outcome }) {
  const awards = state.tracks.flatMap(({ gold, silver }) => [gold, silver]);
  const place = (/** @type {number} */ seat) =>
    outcome?.ranking.find((each) => each.seat === seat)?.place ?? 0;
  const ranked = state.standings.toSorted(
    (a, b) =>
      place(a.seat) - place(b.seat) || b.campaign_points - a.campaign_points || b.boxes.wins - a.boxes.wins,
  );
  const rows = ranked.map((own) => {
    const power = byId(state.powers, own.power);
    return h(
      "li.so-standing",
      h(
        "div.so-head",
        h("h3", seatName(seats[own.seat])),
        h(
          "b.so-score",
          `${own.campaign_points}`.replace("-", "−"),
          h("small", Math.abs(own.campaign_points) === 1 ? " point" : " points"),
        ),
      ),
      h(
        "p.muted",
        ` ${counted(own.boxes.wins, "win")} in ${counted(own.games, "game")}`,
        own.debt_points ? ` · debts cost ${own.debt_points}` : "",
      ),
      power && h("p", h("b", power.name), `: ${power.text}`),
      own.awards.length > 0 &&
        h(
          "div.row",
          own.awards.map((id) =>
            h("span.tag.warning", `${nameOf(awards, id)} +${byId(awards, id)?.campaign_points}`),
          ),
        ),
    );
  });
  return card(
    "Standings",
    h(
      "ol.so-list",
      rows,
      seats.map((seat) => seat.open && h("li.muted", seatMark(seat), " An open seat")),
    ),
  );
}

/** @param {Campaign} campaign */
export function trackers({ state, seats }) {
  /** @param {string} metal @param {Award} award */
  const prize = (metal, { id, name, campaign_points }) => {
    const holder = state.standings.find(({ awards }) => awards.includes(id));
    return h(
      "p.muted",
      h("b", `${metal} +${campaign_points}`),
      ` ${name}`,
      holder && [": ", seatName(seats[holder.seat])],
    );
  };
  /** @param {Track} track */
  const tracker = ({ id, name, boxes, gold, silver }) =>
    h(
      "li.so-tracker",
      h("h3", name),
      state.standings.map((own) => {
        const label = `${seats[own.seat].label}: ${own.boxes[id]} of ${boxes}`;
        return h(
          "div.so-boxes",
          { role: "img", "aria-label": label, title: label },
          seatMark(seats[own.seat]),
          Array.from({ length: boxes }, (_, box) => (box < own.boxes[id] ? h("i.so-ticked", "✓") : h("i"))),
        );
      }),
      prize("Gold", gold),
      prize("Silver", silver),
    );
  return card(
    "Trackers and awards",
    h(
      "p.muted",
      "Each game's leaders tick a box. The first to fill a track takes its gold, and the second its silver.",
    ),
    h("ul.so-trackers", state.tracks.map(tracker)),
  );
}

/** @param {Campaign} campaign */
export function megastructures({ state, seats }) {
  /** @param {string} id @param {string} tag @param {boolean} [due] */
  const line = (id, tag, due) => {
    const structure = byId(state.megastructures, id);
    return h(
      "li.so-head",
      h("span", h("b", structure?.name), h("small.muted", structure && siteOf(state, structure))),
      h("span.tag", { class: due && "due" }, tag),
    );
  };
  const next = state.upcoming?.megastructure;
  const cities = state.cities.map(({ name, location, corporation }) => {
    const founder = state.standings.find((own) => own.corporation === corporation);
    return h(
      "li.so-head",
      h("span", h("b", h("bdi", name)), ` on ${nameOf(state.locations, location)}`),
      founder && seatName(seats[founder.seat]),
    );
  });
  return [
    card(
      "Megastructures",
      h(
        "ol.so-list",
        state.built.map((id) => line(id, "✓ Built")),
        state.upcoming?.choices.map((id) => line(id, id === next ? "Next" : "Open", id === next)),
      ),
    ),
    cities.length > 0 && card("Cities", h("ul.so-list", cities)),
  ];
}

/** @param {Campaign} campaign @param {string | null} watch */
export function games({ state, seats, games }, watch) {
  const rows = state.results.toReversed().map(({ game, election, standings, megastructure }) => {
    const id = games.filter(({ status }) => status === "finished")[game - 1]?.id;
    return h(
      "li",
      h(
        "div.so-head",
        h("b", `Game ${game}: ${nameOf(state.megastructures, megastructure)}`),
        id &&
          h("a", { href: gameLink(id, { watch }, "/replay"), "aria-label": `Replay game ${game}` }, "Replay"),
      ),
      h(
        "div.players",
        standings.map(({ seat, points, resigned }) =>
          h("span", seatName(seats[seat]), `: ${points} IP`, resigned && " (resigned)"),
        ),
      ),
      h("p.muted", `In power: ${nameOf(state.parties, election.government)}`),
    );
  });
  return rows.length > 0 && card("Games", h("ol.so-list", rows));
}

/** @param {Campaign} campaign */
export function sections({ state }) {
  const told = state.locked.filter(({ trigger }) => trigger);
  const untold = state.locked.length - told.length;
  const unlocked = state.unlocked
    .toSorted((a, b) => b.after_game - a.after_game)
    .map(({ section, after_game, trigger }) =>
      h(
        "li",
        h(
          "div.so-head",
          h("b", sectionName(section)),
          after_game === state.results.length && h("span.tag.warning", "New"),
        ),
        h("p", section.text),
        h("small.muted", `${trigger} Unlocked after game ${after_game}.`),
      ),
    );
  return h(
    "div.stack",
    card(
      "Unlocked",
      unlocked.length ? h("ul.so-list", unlocked) : h("p.muted", "Nothing yet. Play the first game."),
    ),
    state.locked.length > 0 &&
      card(
        "Still locked",
        h(
          "ul.so-list.so-locked",
          told.map(({ number, trigger, unreachable }) =>
            h(
              "li",
              h("b", number),
              h(
                "span",
                trigger,
                unreachable && h("small.muted", "Out of reach: the rulebook's text lacks what it takes."),
              ),
            ),
          ),
        ),
        untold > 0 && h("p.muted", `${counted(untold, "more trigger")} will be told later.`),
      ),
  );
}
