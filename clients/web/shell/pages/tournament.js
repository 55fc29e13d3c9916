// One tournament, live: entering it, running it, its standings and rounds, and its results to take away.

/** @import { Page } from "../types.js" */
/** @import { Standing, Tournament } from "./tournament-info.js" */
import { onNotice, showTitle } from "../alerts.js";
import { create, get, Problem, post, request } from "../api.js";
import { clockInWords, duration } from "../clock.js";
import { h } from "../dom.js";
import { draftOf } from "../drafts.js";
import { isOver } from "../game-info.js";
import { gameLink } from "../links.js";
import { me, usualName } from "../player.js";
import { remember } from "../prefs.js";
import { receiptsOf } from "../receipts.js";
import { download } from "../records.js";
import { rulesetOf } from "../rulesets.js";
import { confirm, redrawSoon, reopen, toast } from "../screen.js";
import { asPlayer } from "../sign-up.js";
import { showRules, sitePage } from "../site.js";
import { follow } from "../stream.js";
import { counted, linkField, listed, nameField, select, setter, titled } from "../widgets.js";
import { factsOf, progressOf, tournamentLink } from "./tournament-info.js";
import { roundTables, standingsTable } from "./tournament-tables.js";

/** @param {Tournament} tournament */
function terms(tournament) {
  const { table_seats, planned_rounds, format, deals, max_absences, watch_delay_seconds: delay } = tournament;
  const options = Object.entries(tournament.options).flatMap(([name, value]) =>
    value === true ? titled(name) : typeof value === "string" ? `${titled(name)}: ${titled(value)}` : [],
  );
  const unplanned = format === "swiss" ? "Set by the number of entrants" : "Until everyone has met";
  const rows = [
    ["Rounds", planned_rounds ?? unplanned],
    ["Tables", table_seats > 2 ? `Up to ${table_seats} seats` : counted(table_seats, "seat")],
    ["Deals", deals === "duplicate" ? "The same at every table of a round" : "Each table has its own"],
    ["Options", options.join(", ")],
    ["Clock", clockInWords(tournament)],
    ["Hints", tournament.advice ? "Allowed" : "Off"],
    ["Absence", max_absences && `Dropped after ${counted(max_absences, "missed game")}`],
    ["Spectators", delay && `${duration(delay)} behind`],
  ];
  return h(
    "dl.terms",
    rows.map(([name, value]) => Boolean(value) && [h("dt", name), h("dd", value)]),
  );
}

/** Whether it seats someone who has not entered before. @param {Tournament} tournament */
const takesEntries = ({ status, format, round, planned_rounds }) =>
  status === "waiting" || (status === "playing" && format === "swiss" && round !== planned_rounds);

/** @param {Tournament} tournament */
function outcomeOf({ status, standings, rounds }) {
  if (status === "abandoned") return "The tournament was called off.";
  const winners = standings.filter(({ rank }) => rank === 1).map(({ name }) => h("bdi", name));
  if (!rounds.length) return "The tournament ended before its first round.";
  return [listed(winners), winners.length > 1 ? " share first place." : " wins the tournament."];
}

/** @type {Page} */
export async function tournamentPage({ params, query, signal }) {
  const [path, invite] = [`/v1/tournaments/${encodeURIComponent(params.id)}`, query.get("invite")];
  const watch = query.get("watch");
  /** @type {Tournament} */
  let tournament = await get(path, { watch }, signal);
  const ruleset = await rulesetOf(tournament.ruleset);
  const form = draftOf(`${tournament.id} entry`, { name: usualName(), bot: ruleset.stand_in });
  const status = { offline: false, lost: "" };
  /** The round that the visitor has picked. With none, the page moves on with the tournament. @type {number | null} */
  let picked = null;
  const isHost = () => tournament.host === me()?.id;

  /** @param {Tournament} view */
  function adopt(view) {
    if (view.version < tournament.version || signal.aborted) return;
    tournament = view;
    showTitle(`${view.name} · Turnbook`, Boolean(view.you?.game) && progressOf(view));
    redrawSoon();
  }

  const sync = async () => adopt(await get(path, { watch }, signal));

  /** @param {string} route @param {object} [body] @param {typeof post} [send] */
  async function act(route, body = {}, send = post) {
    try {
      adopt((await send(`${path}/${route}`, body)).tournament);
    } catch (error) {
      if (error instanceof Problem && error.status === 409) await sync();
      throw error;
    }
  }

  adopt(tournament);
  const follower = {
    query: () => ({ watch, after: tournament.version }),
    onFrame: (/** @type {string} */ event, /** @type {any} */ data) => event === "tournament" && adopt(data),
    poll: sync,
    isOver: () => isOver(tournament),
  };
  follow(`${path}/stream`, follower, status, signal);
  // A hidden tab has no stream of its own.
  onNotice(({ event }) => event === "started" && document.hidden && sync().catch(() => {}), signal);

  async function join() {
    const name = form.name.trim();
    await asPlayer(name, () => create(`${path}/join`, { invite, name }));
    remember("name", name);
    // Reopen the page as an entrant. Drop the keys from the address, so that they are not shared by mistake.
    history.replaceState(null, "", tournamentLink(tournament.id));
    reopen();
  }

  async function withdraw() {
    const text =
      "You are not seated in later rounds. Your points stand, and a game that you are playing goes on.";
    if (tournament.status === "waiting" || (await confirm("Withdraw?", text, "Withdraw")))
      await act("withdraw");
  }

  /** @param {Standing} standing */
  async function forfeit({ entrant, name }) {
    const text = [h("bdi", name), " loses any game that they are playing, and cannot come back."];
    if (await confirm("Take this entrant out?", text, "Take out")) await act("forfeit", { entrant });
  }

  async function callOff() {
    const text = "Its running games are abandoned, and no more rounds are played. This cannot be undone.";
    if (await confirm("Call the tournament off?", text, "Call it off")) await act("abandon");
  }

  async function changeKeys() {
    const text = "The link for entrants and any secret link for spectators stop working. Entrants stay in.";
    if (!(await confirm("Make new links?", text, "Make new links"))) return;
    adopt(await post(`${path}/keys`));
    toast("The old links no longer work.");
  }

  /** @param {string} from @param {import("../api.js").Query} query @param {string} ending */
  async function save(from, query, ending) {
    const response = await request("GET", from, { query, signal });
    download(await response.blob(), `tournament-${tournament.id.slice(0, 8)}${ending}`);
  }

  function ownPart() {
    const { you, rounds, visibility } = tournament;
    if (isOver(tournament)) return h("p.grow.outcome", outcomeOf(tournament));
    if (!you) {
      if (!takesEntries(tournament)) return h("p.grow", "Entries are closed. You can follow the games here.");
      if (visibility !== "public" && !invite && !isHost()) return h("p.grow", "Entry is by invitation.");
      return h(
        "form.row.grow.entry",
        { onsubmit: join },
        nameField("Your name", form.name, setter(form, "name")),
        h("button.primary", "Enter"),
      );
    }
    const game = you.game && h("a.button.primary", { href: gameLink(you.game) }, "Go to your game");
    if (you.left === "forfeited") return h("p.grow", "The host has taken you out of this tournament.");
    if (you.left) {
      const why =
        you.left === "absent"
          ? "You missed too many games, and are no longer seated."
          : "You have withdrawn.";
      return [h("p.grow", why), game, h("button", { key: "back", onclick: () => act("join") }, "Come back")];
    }
    const round = rounds.at(-1);
    const text = !round
      ? "You have entered. Your first game begins when the host starts the tournament."
      : you.game
        ? `You are seated in round ${round.number}.`
        : round.byes.includes(you.entrant)
          ? `You have a bye in round ${round.number}.`
          : `Waiting for round ${round.number} to end.`;
    return [h("p.grow", text), game, h("button", { key: "withdraw", onclick: withdraw }, "Withdraw")];
  }

  function hostPart() {
    const fewest = Math.max(2, ruleset.min_seats);
    const lacking = tournament.entrant_count < fewest;
    return h(
      "section.card.stack",
      h("h2", "Hosting"),
      takesEntries(tournament) &&
        h(
          "div.row.nowrap",
          select(
            "A bot to enter",
            ruleset.bot_profiles.map(({ id, name }) => [id, name]),
            form.bot,
            setter(form, "bot"),
          ),
          h("button", { onclick: () => act("entrants", { bot: form.bot }, create) }, "Add bot"),
        ),
      h(
        "div.row",
        tournament.status === "waiting" &&
          h(
            "button.primary",
            { key: "start", disabled: lacking, onclick: () => act("start") },
            "Start the tournament",
          ),
        h("button", { key: "off", onclick: callOff }, "Call off"),
      ),
      tournament.status === "waiting" && lacking && h("p.muted", `It needs ${fewest} entrants to start.`),
    );
  }

  /** @param {string | null} key */
  function links(key) {
    const { id, invite } = tournament;
    return h(
      "section.card.stack",
      h("h2", "Share"),
      invite &&
        takesEntries(tournament) &&
        linkField("Link for entrants", tournamentLink(id, { invite, watch: key })),
      linkField("Link for spectators", tournamentLink(id, { watch: key })),
      isHost() &&
        (key || takesEntries(tournament)) &&
        h("div.row", h("button", { onclick: changeKeys }, "Make new links")),
    );
  }

  function files() {
    const { id, host, rounds, visibility, you } = tournament;
    const receipts = receiptsOf(...rounds.flatMap(({ games }) => games.map((game) => game.id)));
    const listable = visibility === "public" || isHost();
    const results = { format: "csv", tag: `tournament:${id}`, host };
    const saveReceipts = () => download(new Blob(receipts.map((each) => `${each}\n`)), "receipts.txt");
    const buttons = [
      rounds.some((round) => round.status === "finished") &&
        (listable || you) &&
        h(
          "button",
          { key: "csv", onclick: () => save("/v1/exports/results", results, "-results.csv") },
          listable ? "Results as CSV" : "Your games' results as CSV",
        ),
      isOver(tournament) &&
        h(
          "button",
          { key: "record", onclick: () => save(`${path}/record`, { watch }, ".json") },
          "The record",
        ),
      receipts.length > 0 && h("button", { key: "receipts", onclick: saveReceipts }, "Your receipts"),
    ];
    return (
      buttons.some(Boolean) &&
      h(
        "section.card.stack",
        h("h2", "Download"),
        h("div.row", buttons),
        isOver(tournament) &&
          h(
            "p.muted.small-print",
            h("code", "turnbook audit"),
            " checks every game, pairing and point in the record, without trusting the server.",
            receipts.length > 0 && [
              " Add ",
              h("code", "--receipts receipts.txt"),
              " to check it against yours.",
            ],
          ),
      )
    );
  }

  /** @param {string | null} key */
  function roundsPart(key) {
    const { rounds } = tournament;
    const round = rounds.find(({ number }) => number === picked) ?? rounds.at(-1);
    /** @param {number} number */
    const pick = (number) => {
      picked = number === rounds.length ? null : number;
    };
    return (
      round &&
      h(
        "section.card.stack",
        { "aria-label": "Games" },
        h(
          "div.tournament-head",
          h("h2", "Games"),
          select(
            "Round",
            rounds.map(({ number }) => [number, `Round ${number}`]),
            round.number,
            pick,
          ),
        ),
        roundTables(tournament, round, key),
      )
    );
  }

  /** @param {Standing} standing */
  const takeOut = (standing) =>
    isHost() &&
    !isOver(tournament) &&
    standing.left !== "forfeited" &&
    h(
      "button.quiet",
      { "aria-label": `Take out: ${standing.name}`, onclick: () => forfeit(standing) },
      "Take out",
    );

  return () => {
    const key = tournament.visibility === "private" ? (tournament.watch_key ?? watch) : null;
    const trouble = status.lost || (status.offline && "The connection is lost. Trying again…");
    const heading = tournament.rounds.length ? "Standings" : "Entrants";
    return sitePage(
      h(
        "div.page-head.tournament-name",
        h("h1", h("small", progressOf(tournament)), h("bdi", tournament.name)),
        h("p", [ruleset.name, ...factsOf(tournament)].filter(Boolean).join(" · ")),
      ),
      trouble && h("div.notice", { role: "alert" }, h("p", trouble)),
      h("div.card.row.own-part", { "aria-live": "polite" }, ownPart()),
      h(
        "div.tournament",
        h(
          "div.stack",
          h(
            "section.card.stack",
            { "aria-label": heading },
            h("h2", heading),
            standingsTable(tournament, takeOut),
          ),
          roundsPart(key),
        ),
        h(
          "div.stack",
          isHost() && !isOver(tournament) && hostPart(),
          files(),
          h(
            "section.card.stack",
            h("h2", "Terms"),
            terms(tournament),
            h("div.row", h("button", { onclick: () => showRules(ruleset.id) }, "Rules")),
          ),
          links(key),
        ),
      ),
    );
  };
}
