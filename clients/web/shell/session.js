// One game, kept up to date: its log, its newest view, and whose turn it is at this screen.

/** @import { Follower, StreamStatus } from "./stream.js" */
/** @import { Entry, Game, GameEvent } from "./types.js" */
import { entriesOf, gamePath, get, me, Problem, post } from "./api.js";
import { redrawSoon } from "./screen.js";
import { follow } from "./stream.js";

/** The seats that this browser's player controls. @param {Pick<Game, "seats">} game */
export const mySeats = (game) =>
  game.seats.filter((seat) => seat.player && seat.player === me()?.id && !seat.bot).map((seat) => seat.seat);

/** The host, or the first person still playing once the host has resigned. @param {Game} game */
export function actingHost({ host, seats }) {
  const own = seats.filter((seat) => seat.player === host);
  if (!own.length || own.some((seat) => !seat.resigned)) return host;
  return seats.find((seat) => seat.player && !seat.bot)?.player ?? host;
}

/** Whether the API gives this player the record, which audits and forks also need. @param {Game} game */
export function mayHaveRecord(game) {
  const people = game.seats.filter((seat) => !seat.bot || seat.can_return).map((seat) => seat.player);
  const alone = (people.length ? people : [game.host]).every((player) => player === me()?.id);
  return game.status === "finished" || (!game.rated && alone);
}

const UNDO_COMMANDS = ["undo", "ask_undo", "answer_undo"];
const TABLE_COMMANDS = new Set([
  ...[
    "create",
    "import",
    "fork",
    "join",
    "decline_seat",
    "remove_seat",
    "fill_seat",
    "resign",
    "return_to_seat",
  ],
  ...["claim_win", "abandon", "make_proposal", "answer_proposal", "resume_game", ...UNDO_COMMANDS],
]);

/** Whether an entry is a move in the game, rather than a matter of the table. @param {Entry} entry */
export const isMove = (entry) => !TABLE_COMMANDS.has(entry.command.type);

/** Whether a game or a campaign has ended. @param {{ status: string }} view */
export const isOver = ({ status }) => status === "finished" || status === "abandoned";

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

  /** @param {Game} game @param {string | null} watch @param {(game: Game) => boolean} secrets @param {AbortSignal} signal */
  constructor(game, watch, secrets, signal) {
    this.game = game;
    this.path = gamePath(game.id);
    this.watch = watch;
    this.secrets = secrets;
    this.signal = signal;
    // People who share a screen share the log, so they get the spectator's.
    this.shared = game.seats.filter((seat) => seat.player && seat.player === me()?.id).length > 1;
  }

  get #query() {
    return { watch: this.watch, seat: this.shared ? "none" : null };
  }

  async start() {
    await this.sync();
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
    if (!this.content || this.#contentIsFinal !== Boolean(game.state)) {
      // Chance may settle parts of the content when the game starts.
      this.content = await get(`${this.path}/content`, { watch: this.watch }, this.signal);
      this.#contentIsFinal = Boolean(game.state);
    }
    this.game = this.shared ? await this.#forHolder(game) : game;
    const newEntries = this.entries.slice(this.#reportedEntries, this.game.version);
    this.#reportedEntries += newEntries.length;
    this.onChange(newEntries.flatMap((entry) => entry.events));
    redrawSoon();
  }

  /** @param {Game} game The spectator's view. @returns {Promise<Game>} */
  async #forHolder(game) {
    const mine = game.status === "playing" ? mySeats(game) : [];
    const due = mine.filter((seat) => game.waiting_on.includes(seat));
    const holder = mine.find((seat) => seat === this.holder) ?? null;
    const next = due.length && !due.some((seat) => seat === holder) ? due[0] : holder;
    if (next === null || (next !== holder && mine.length > 1 && this.secrets(game))) {
      [this.holder, this.handOver] = [null, next];
      return game;
    }
    const view = await get(this.path, { seat: next }, this.signal);
    [this.holder, this.handOver] = [next, null];
    return view;
  }

  #follow() {
    /** @type {Follower} */
    const follower = {
      query: () => ({ ...this.#query, after: this.entries.length }),
      onFrame: async (event, data) => {
        if (event === "entry") this.#add(data);
        if (event === "game") await this.#enqueue(data);
      },
      poll: () => this.sync(),
      isOver: () => isOver(this.game),
    };
    follow(`${this.path}/stream`, follower, this.stream, this.signal);
  }
}
