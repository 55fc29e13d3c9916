// One campaign. It has no stream, so the page asks again every few seconds.

/** @import { Command, Entry, Page } from "../../../shell/types.js" */
/** @import { Campaign } from "../types.js" */
import { asPlayer, get, Problem, post, sleep } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { isolated } from "../../../shell/frame.js";
import { rulesetOf } from "../../../shell/rulesets.js";
import { redraw } from "../../../shell/screen.js";
import { sitePage } from "../../../shell/site.js";
import { nameOf } from "../words.js";
import { interval } from "./interval.js";
import { campaignLink, STATUS } from "./list.js";
import { management } from "./management.js";
import { games, megastructures, sections, standings, trackers } from "./records.js";

const POLL_MS = 3000;

/**
 * @typedef {object} Visit
 * @property {Campaign} campaign
 * @property {import("../../../shell/types.js").Ruleset} ruleset
 * @property {URLSearchParams} query
 * @property {string | null} watch
 * @property {Record<string, any>} draft Emptied when a game ends.
 * @property {(route: string, body: object) => Promise<any>} act Gives nothing while the same is under way.
 * @property {(command: Command, seat?: number | null) => Promise<unknown>} send
 */

/** @type {Page} */
export async function campaignPage({ params, query, signal }) {
  const [path, watch] = [`/v1/campaigns/${encodeURIComponent(params.id)}`, query.get("watch")];
  /** @type {Campaign} */
  let campaign = await get(path, { watch }, signal);
  const ruleset = await rulesetOf(campaign.ruleset);
  /** @type {Entry[]} */
  const entries = [];
  let [draft, trouble] = [{}, ""];
  /** So that a double click sends once. @type {Set<string>} */
  const underWay = new Set();

  /** @param {Campaign} latest */
  async function accept(latest) {
    if (latest.version < campaign.version) return;
    if (latest.state.results.length !== campaign.state.results.length) draft = {};
    campaign = latest;
    while (entries.length < latest.version) {
      const { items } = await get(`${path}/entries`, { watch, after: entries.length }, signal);
      if (!items.length) break;
      for (const entry of items) if (entry.version === entries.length + 1) entries.push(entry);
    }
  }
  const refresh = async () => accept(await get(path, { watch }, signal));

  async function poll() {
    while (campaign.status === "playing" || campaign.status === "between_games") {
      await sleep(POLL_MS);
      if (signal.aborted) return;
      if (document.hidden) continue;
      try {
        await refresh();
        trouble = "";
      } catch (error) {
        if (signal.aborted) return;
        trouble = `This page may be out of date. ${/** @type {Error} */ (error).message}`;
      }
      redraw();
    }
  }

  /** @type {Visit["act"]} */
  async function act(route, body) {
    const key = JSON.stringify([route, body]);
    if (underWay.has(key)) return;
    underWay.add(key);
    try {
      const name = /** @type {any} */ (body).command?.name ?? "";
      const answer = await asPlayer(name, () => post(`${path}/${route}`, body));
      if (answer.campaign) await accept(answer.campaign);
      return answer;
    } catch (error) {
      if (error instanceof Problem && error.status === 409) await refresh();
      throw error;
    } finally {
      underWay.delete(key);
    }
  }

  await accept(campaign);
  poll();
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
      draft,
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
        trouble && h("p.notice", { role: "status" }, trouble),
      ),
      h("div.so-columns", interval(visit), standings(campaign)),
      trackers(campaign),
      h(
        "div.so-columns",
        sections(campaign),
        h(
          "div.stack",
          megastructures(campaign),
          games(campaign, key),
          management(visit),
          h(
            "details.card",
            h("summary", "Chronicle"),
            h(
              "ol.so-list",
              lines.reverse().map(({ text }) => h("li", isolated(text, seats))),
            ),
          ),
        ),
      ),
    );
  };
}
