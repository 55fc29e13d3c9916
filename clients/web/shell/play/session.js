// One game, kept up to date: its log, its newest view, and whose turn it is at this screen.

/** @import { Loaded } from "../modules.js" */
/** @import { Follower, StreamStatus } from "../stream.js" */
/** @import { Entry, Game, GameEvent } from "../types.js" */
import { entriesOf, gamePath, get, Problem, post } from "../api.js";
import { Chat } from "../chat.js";
import { inOwnColours, isMove, isOver, sharesScreen, UNDO_COMMANDS } from "../game-info.js";
import { keepOwnReceipt } from "../receipts.js";
import { redrawSoon } from "../screen.js";
import { follow } from "../stream.js";
import { nextHolder } from "./shared-screen.js";

export class Session {
  /** @type {Entry[]} */
  entries = [];
  /** @type {any} */
  content = null;
  /** In pass-and-play, the seat whose view is on the screen. @type {number | null} */
  holder = null;
  /** In pass-and-play, the seat whose view stays hidden until its player takes the screen. @type {number | null} */
  handOver = null;
  /** @type {StreamStatus} */
  stream = { offline: false, lost: "" };
  /** Called with the events since its last call. @type {(events: GameEvent[]) => void} */
  onChange = () => {};
  #reportedEntries = 0;
  #contentIsFinal = false;
  #queue = Promise.resolve();

  /** @param {Game} game @param {string | null} watch @param {Loaded} module @param {AbortSignal} signal */
  constructor(game, watch, module, signal) {
    this.game = game;
    this.path = gamePath(game.id);
    this.watch = watch;
    this.module = module;
    this.signal = signal;
    this.chat = new Chat(game.id, watch, signal);
    // People who share a screen share the log, so they get the spectator's.
    this.shared = sharesScreen(game);
  }

  get #query() {
    return { watch: this.watch, seat: this.shared ? "none" : null };
  }

  async start() {
    await Promise.all([this.sync(), this.chat.load()]);
    this.chat.markRead();
    this.#follow();
  }

  /** Catches up without the stream. */
  async sync() {
    const game = await get(this.path, this.#query, this.signal);
    const query = { ...this.#query, after: this.entries.length };
    for (const entry of await entriesOf(game.id, query, this.signal)) this.#add(entry);
    await this.#enqueue(game);
  }

  /** Posts an action that appends an entry, such as a move or an undo, and shows the result. @param {string} route @param {object} body */
  async act(route, body) {
    try {
      const { entry, game } = await post(`${this.path}/${route}`, body);
      if (this.shared || entry.version > this.entries.length + 1) return await this.sync();
      this.#add(entry);
      await this.#enqueue(game);
    } catch (error) {
      if (error instanceof Problem && error.status === 409) await this.sync();
      throw error;
    }
  }

  /** @param {number} seat */
  async takeScreen(seat) {
    this.holder = seat;
    await this.sync();
  }

  /** @param {Entry} entry */
  #add(entry) {
    if (entry.version !== this.entries.length + 1) return;
    this.entries.push(entry);
    if (entry.command.type === "undo") this.#markUndone(entry.version);
  }

  /** Entries fetched before an undo lack its marks, so set and clear them here. @param {number} undo */
  #markUndone(undo) {
    const standing = new Set();
    for (let version = undo; version > 0; ) {
      const { command } = this.entries[version - 1];
      standing.add(version);
      version = command.type === "undo" ? command.to : version - 1;
    }
    for (const entry of this.entries) {
      if (standing.has(entry.version)) entry.undone_by = undefined;
      else if (isMove(entry) || UNDO_COMMANDS.includes(entry.command.type)) entry.undone_by ??= undo;
    }
  }

  /** Queues a view to be shown. Showing one may need more requests, which must not interleave. @param {Game} game */
  #enqueue(game) {
    const shown = this.#queue.then(() => this.#show(game));
    this.#queue = shown.catch(() => {});
    return shown;
  }

  /** @param {Game} game */
  async #show(game) {
    if (game.version < this.game.version) return;
    keepOwnReceipt(game);
    if (!this.content || this.#contentIsFinal !== Boolean(game.state)) {
      // Chance may settle parts of the content when the game starts.
      this.content = await get(`${this.path}/content`, { watch: this.watch }, this.signal);
      this.#contentIsFinal = Boolean(game.state);
    }
    this.game = inOwnColours(this.shared ? await this.#forHolder(game) : game, this.content, this.module);
    const newEntries = this.entries.slice(this.#reportedEntries, this.game.version);
    this.#reportedEntries += newEntries.length;
    this.onChange(newEntries.flatMap((entry) => entry.events));
    redrawSoon();
  }

  /** @param {Game} game The spectator's view. @returns {Promise<Game>} */
  async #forHolder(game) {
    const { seat, handOver } = nextHolder(game, this.holder, this.module.secrets(game));
    if (seat === null || handOver) {
      [this.holder, this.handOver] = [null, seat];
      return game;
    }
    const view = await get(this.path, { seat }, this.signal);
    [this.holder, this.handOver] = [seat, null];
    return view;
  }

  async #follow() {
    let connections = 0;
    /** @type {Follower} */
    const follower = {
      query: () => {
        // A resumed stream does not say which lines were removed meanwhile. If this fails, so does the stream.
        if (connections++ && this.chat.lines.length) this.chat.load({ again: true }).catch(() => {});
        return { ...this.#query, after: this.entries.length, chat: true };
      },
      onFrame: async (event, data) => {
        if (event === "entry") this.#add(data);
        if (event === "game") await this.#enqueue(data);
        if (event.startsWith("chat")) this.chat.hear(event, data);
      },
      poll: () => Promise.all([this.sync(), this.chat.load()]),
      isOver: () => isOver(this.game),
    };
    await follow(`${this.path}/stream`, follower, this.stream, this.signal);
    // Reading the game again shows whether someone has asked for a rematch.
    if (isOver(this.game)) await this.chat.followAfterTheEnd(() => this.sync());
  }
}
