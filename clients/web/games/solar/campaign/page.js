// One campaign, kept up to date by its stream.

/** @import { Follower } from "../../../shell/stream.js" */
/** @import { Command, Entry, Page } from "../../../shell/types.js" */
/** @import { Campaign } from "../types.js" */
import { create, get, Problem, post } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { draftOf } from "../../../shell/drafts.js";
import { isOver } from "../../../shell/game-info.js";
import { rulesetOf } from "../../../shell/rulesets.js";
import { redrawSoon } from "../../../shell/screen.js";
import { asPlayer } from "../../../shell/sign-up.js";
import { sitePage } from "../../../shell/site.js";
import { follow } from "../../../shell/stream.js";
import { isolated, sentenceOf } from "../../../shell/wording.js";
import { byId, nameOf } from "../words.js";
import { interval } from "./interval.js";
import { campaignLink } from "./link.js";
import { STATUS } from "./list.js";
import { management } from "./management.js";
import { games, megastructures, sections, standings, trackers } from "./records.js";
import { questions } from "./seats.js";

/**
 * @typedef {object} Visit
 * @property {Campaign} campaign
 * @property {import("../../../shell/types.js").Ruleset} ruleset
 * @property {URLSearchParams} query
 * @property {string | null} watch
 * @property {Record<string, any>} draft Emptied when a game ends. It outlasts a reload.
 * @property {(route: string, body: object) => Promise<any>} act Posts to the campaign. A repeat of a request that is still under way is ignored.
 * @property {(command: Command, seat?: number | null) => Promise<unknown>} send
 */

/** Corporations are named after their colours, so each seat is shown in its corporation's. @param {Campaign} campaign @returns {Campaign} */
function inLiveries(campaign) {
  const { corporations, standings } = campaign.state;
  const seats = campaign.seats.map((seat) => {
    const livery = byId(corporations, standings.find((own) => own.seat === seat.seat)?.corporation);
    return { ...seat, colour: livery?.colour ?? seat.colour };
  });
  return { ...campaign, seats };
}

/** @type {Page} */
export async function campaignPage({ params, query, signal }) {
  const [path, watch] = [`/v1/campaigns/${encodeURIComponent(params.id)}`, query.get("watch")];
  /** @type {Campaign} */
  let campaign = await get(path, { watch }, signal);
  const ruleset = await rulesetOf(campaign.ruleset);
  /** @type {Entry[]} */
  const entries = [];
  const stream = { offline: false, lost: "" };
  let following = new AbortController();
  signal.addEventListener("abort", () => following.abort());
  /** So that a double click sends once. @type {Set<string>} */
  const underWay = new Set();

  /** @param {Entry} entry */
  function add(entry) {
    if (entry.version === entries.length + 1) entries.push(entry);
  }

  /** @param {Campaign} latest */
  async function accept(latest) {
    if (latest.version < campaign.version) return;
    campaign = inLiveries(latest);
    while (entries.length < latest.version) {
      const { items } = await get(`${path}/entries`, { watch, after: entries.length }, signal);
      if (!items.length) break;
      items.forEach(add);
    }
    redrawSoon();
  }
  const refresh = async () => accept(await get(path, { watch }, signal));

  /** @type {Follower} */
  const follower = {
    query: () => ({ watch, after: entries.length }),
    onFrame: async (event, data) => {
      if (event === "entry") add(data);
      if (event === "campaign") await accept(data);
    },
    poll: refresh,
    isOver: () => isOver(campaign),
  };
  function openStream() {
    if (signal.aborted) return;
    following.abort();
    following = new AbortController();
    follow(`${path}/stream`, follower, stream, following.signal);
  }

  /** @type {Visit["act"]} */
  async function act(route, body) {
    const key = JSON.stringify([route, body]);
    if (underWay.has(key)) return;
    underWay.add(key);
    try {
      const { command } = /** @type {{ command?: Command }} */ (body);
      const makes = route === "games" || command?.type === "join";
      const answer = await asPlayer(command?.name ?? null, () =>
        (makes ? create : post)(`${path}/${route}`, body),
      );
      // A stream that was opened before joining would go on sending the spectator's view.
      if (command?.type === "join") openStream();
      if (answer.campaign || route === "keys") await accept(answer.campaign ?? answer);
      return answer;
    } catch (error) {
      if (error instanceof Problem && error.status === 409) await refresh();
      throw error;
    } finally {
      underWay.delete(key);
    }
  }

  await accept(campaign);
  openStream();
  document.title = `${campaign.name} · Turnbook`;

  return () => {
    const { state, seats, you } = campaign;
    // Someone who sits out a private game needs the key to see it.
    const key = campaign.visibility === "private" ? (campaign.watch_key ?? watch) : null;
    /** @type {Visit} */
    const visit = {
      campaign,
      ruleset,
      query,
      watch: key,
      draft: draftOf(`${campaign.id} ${state.results.length}`, {}),
      act,
      send: (command, seat) => act("commands", { command, seat, prompt: you?.prompt }),
    };
    const lines = entries.flatMap((entry) => entry.events).filter(({ text }) => text);
    return sitePage(
      h(
        "div.page-head.so-campaign-head",
        h("h1", h("small", h("a", { href: campaignLink() }, "Solar 175 campaigns")), h("bdi", campaign.name)),
        h(
          "div.row",
          h("span.tag.due", STATUS[campaign.status]),
          h("span.tag", `In power: ${nameOf(state.parties, state.party)}`),
          state.stand_in && h("span.tag", "Stand-in map, cards and megastructures"),
        ),
        questions(visit),
        stream.offline && h("p.notice", { role: "status" }, "Reconnecting… This page may be out of date."),
        stream.lost &&
          h("p.notice", { role: "alert" }, `This campaign can no longer be followed. ${stream.lost}`),
      ),
      h("div.so-columns", interval(visit), h("div.stack", standings(campaign), management(visit))),
      trackers(campaign),
      h(
        "div.so-columns",
        sections(campaign),
        h(
          "div.stack",
          megastructures(campaign),
          games(campaign, key),
          h(
            "details.card",
            h("summary", "Chronicle"),
            h(
              "ol.so-list",
              lines.reverse().map((event) => h("li", isolated(sentenceOf(event), seats))),
            ),
          ),
        ),
      ),
    );
  };
}
