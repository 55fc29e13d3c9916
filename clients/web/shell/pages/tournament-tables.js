// A tournament's standings, and the tables of a round.

/** @import { Child } from "../dom.js" */
/** @import { Round, Seat, Standing, Table, Tournament } from "./tournament-info.js" */
import { h } from "../dom.js";
import { gameLink, playerLink } from "../links.js";
import { counted, listed, titled } from "../widgets.js";

/** @type {Record<string, [string, string]>} */
const TIEBREAKS = {
  buchholz: ["Buchholz", "the opponents' points"],
  sonneborn_berger: ["Sonneborn–Berger", "the points of those who were beaten"],
  wins: ["Wins", "first places"],
  score: ["Score", "the games' own scores"],
};
const DEPARTURES = { withdrawn: "withdrew", forfeited: "taken out", absent: "dropped for absence" };

/** @param {Standing} standing @param {Tournament} tournament */
const entrantName = ({ entrant, name, player, bot, left }, { you }) => [
  player ? h("a", { href: playerLink(player) }, h("bdi", name)) : h("bdi", name),
  [entrant === you?.entrant && "you", bot && "bot", left && DEPARTURES[left]].map(
    (note) => note && [" ", h("span.tag", note)],
  ),
];

/** Before the first round it has only the names. @param {Tournament} tournament @param {(standing: Standing) => Child} control */
export function standingsTable(tournament, control) {
  const { standings, tiebreaks, rounds, you } = tournament;
  if (!standings.length) return h("p.muted", "Nobody has entered yet.");
  const scored = rounds.length > 0;
  const controls = standings.map(control);
  const controlled = controls.some(Boolean);
  const names = tiebreaks.map((name) => TIEBREAKS[name] ?? [titled(name), titled(name)]);
  /** @param {Child} label @param {string} [kind] */
  const heading = (label, kind) => h("th", { scope: "col", class: kind }, label);
  const head = h(
    "tr",
    scored && heading("Rank", "figure"),
    heading("Entrant"),
    scored && [
      heading("Points", "figure"),
      heading("Games", "figure"),
      names.map(([name]) => heading(name, "figure")),
    ],
    controlled && heading(h("span.unseen", "The host's actions")),
  );
  /** @param {Standing} each @param {number} index */
  const row = (each, index) =>
    h(
      "tr",
      { key: each.entrant, class: each.entrant === you?.entrant && "own" },
      scored && h("td.figure", each.rank),
      h("th", { scope: "row" }, entrantName(each, tournament)),
      scored && [
        h("td.figure", h("b", each.points)),
        h("td.figure", each.games, each.byes > 0 && ` + ${counted(each.byes, "bye")}`),
        each.tiebreak.map((figure) => h("td.figure", figure)),
      ],
      controlled && h("td.figure", controls[index]),
    );
  return [
    h(
      "div.scroll-x",
      { tabindex: 0, role: "group", "aria-label": "The table of entrants" },
      h("table.entrants", h("thead", head), h("tbody", standings.map(row))),
    ),
    scored &&
      h(
        "p.muted.small-print",
        "First place at a table gives 120 points, last place 0, and the others lie evenly between. Ties go by ",
        listed(names.map(([name, meaning]) => `${name} (${meaning})`)),
        ".",
      ),
  ];
}

/** @param {Tournament} tournament @param {Round} round @param {string | null} watch */
export function roundTables(tournament, round, watch) {
  const names = new Map(tournament.standings.map(({ entrant, name }) => [entrant, name]));
  const sealed = tournament.deals === "duplicate" && round.status === "playing";
  /** @param {Table} table */
  const isOwn = (table) => table.seats.some(({ entrant }) => entrant === tournament.you?.entrant);

  /** @param {Seat} seat */
  const seatLine = ({ entrant, place, score, points, absent }) =>
    h(
      "li",
      h("span", place !== null && `${place}. `, h("bdi", names.get(entrant)), absent && " (absent)"),
      points !== null &&
        h("span.figure", score !== null && h("span.muted", `score ${score} `), h("b", `+${points}`)),
    );

  /** @param {Table} table @param {number} index */
  function card(table, index) {
    const [own, playing] = [isOwn(table), table.status === "playing"];
    const verb = playing ? (own ? "Play" : "Watch") : table.status === "finished" ? "Replay" : "Abandoned";
    const href = gameLink(table.id, { watch }, playing ? "" : "/replay");
    const label = `Table ${index + 1}`;
    return h(
      "li.round-table",
      { key: table.id, class: own && "own" },
      h(
        "div.round-table-head",
        h("h3", label),
        sealed && !own ? h("span.tag", "Sealed") : h("a", { href, "aria-label": `${verb}: ${label}` }, verb),
      ),
      h("ul", table.seats.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0)).map(seatLine)),
    );
  }

  return [
    sealed && h("p.muted", "Every table has the same deal, so games and results open when the round ends."),
    h("ul.round-tables", round.games.map(card)),
    round.byes.length > 0 &&
      h("p", "Sitting out: ", listed(round.byes.map((each) => h("bdi", names.get(each)))), "."),
  ];
}
