// Builds the Context that a live game's table is drawn from.

/** @import { Command, Context, Table } from "../types.js" */
/** @import { Hints } from "./hint.js" */
/** @import { Session } from "./session.js" */
import { call, post } from "../api.js";
import { draftOf } from "../drafts.js";
import { redraw } from "../screen.js";

// A preview that got no answer is asked for again after this long.
const RETRY_MS = 2000;

export class ContextSource {
  /** @type {Map<string, { promise: Promise<any>, result?: any, error?: Error }>} */
  #previews = new Map();
  #previewed = 0;
  /** The decisions whose answer is on its way. @type {Set<string>} */
  #sending = new Set();

  /** @param {Session} session @param {Table} table @param {Hints} hints */
  constructor(session, table, hints) {
    this.session = session;
    this.table = table;
    this.hints = hints;
  }

  /** Names the open decision. */
  get decision() {
    const { you } = this.session.game;
    return `${you?.seat} ${you?.prompt}`;
  }

  get busy() {
    return this.#sending.has(this.decision);
  }

  /** Names the draft, which lasts for one prompt unless the table gives a key. @param {Context} context */
  draftName(context) {
    const key = context.state && this.table.draftKey?.(context);
    return `${context.game.id} ${context.seat} ${key || context.game.you?.prompt}`;
  }

  /** @param {object} body */
  #preview(body) {
    const [key, cache] = [JSON.stringify(body), this.#previews];
    const known = cache.get(key);
    if (known) return known;
    /** @type {{ promise: Promise<any>, result?: any, error?: Error }} */
    const asked = { promise: post(`${this.session.path}/preview`, body) };
    cache.set(key, asked);
    asked.promise
      .then(
        (result) => Object.assign(asked, { result }),
        (error) => {
          asked.error = error;
          const refused = error.status >= 400 && error.status < 429;
          if (!refused) setTimeout(() => cache.delete(key) && redraw(), RETRY_MS);
        },
      )
      .then(redraw);
    return asked;
  }

  /** @param {object} body @param {string} decision */
  async #send(body, decision) {
    if (this.#sending.has(decision)) return;
    this.#sending.add(decision);
    try {
      // Let pending previews finish: one that reached the server after the move would be refused as stale.
      await Promise.allSettled([...this.#previews.values()].map(({ promise }) => promise));
      await this.session.act("commands", body);
    } finally {
      this.#sending.delete(decision);
    }
  }

  /** @param {number | null} seat @param {Command | null} order */
  async #order(seat, order) {
    const route = `${this.session.path}/standing-order`;
    // No prompt: it changes as rivals bid, and the order is meant for the whole auction.
    await (order
      ? call("PUT", route, { body: { seat, order } })
      : call("DELETE", route, { query: { seat } }));
    await this.session.sync();
  }

  /** @returns {Context} */
  current() {
    const { game, content, entries } = this.session;
    const { seat = null, prompt, offers = [] } = game.you ?? {};
    const { decision } = this;
    if (this.#previewed !== game.version) [this.#previewed, this.#previews] = [game.version, new Map()];
    /** @param {Command} command */
    const known = (command) => {
      const body = { seat, prompt, command };
      return this.busy ? this.#previews.get(JSON.stringify(body)) : this.#preview(body);
    };
    /** @type {Context} */
    const context = {
      game,
      seat,
      offers,
      content,
      state: game.state,
      entries: entries.slice(0, game.version),
      myTurn: seat !== null && game.waiting_on.includes(seat) && offers.length > 0,
      replay: false,
      draft: {},
      hint: this.hints.command,
      preview: (command) => this.#preview({ seat, prompt, command }).promise,
      peek: (command) => known(command)?.result,
      refusal: (command) => known(command)?.error?.message,
      send: (command) => this.#send({ seat, prompt, command }, decision),
      order: (order) => this.#order(seat, order),
    };
    if (seat !== null) context.draft = draftOf(this.draftName(context), {});
    return context;
  }
}
