// The loops in which a bot function plays games.
import { ApiError, Unreachable } from "./errors.js";
import type { Routes } from "./routes.js";
import type { CallOptions, Command, Content, Frame, Game, Ref, Schemas } from "./types.js";

/** Gets a copy of the game, and the same `content` each time, which it should not change. */
export type Bot = (game: Game, content: Content) => Command | Promise<Command>;
type Proposal = Pick<Schemas["ProposalNotice"], "id" | "type">;

export interface BotOptions {
  /** True by default. */
  acceptUndo?: boolean;
  /** By default `pause` and `replace`: a bot does not give up a game unless it is told to. */
  acceptProposals?: readonly Proposal["type"][];
  signal?: AbortSignal;
}

export interface GamesOptions extends BotOptions {
  count?: number;
  /** Gets a refusal, or what the bot threw. That decision then stays open, and the other games go on. */
  onError?: (game: string, error: unknown) => unknown;
}

const LONG_POLL_SECONDS = 20;
const CONTENT_CACHE_SIZE = 64;
const MOVED_ON = ["stale_prompt", "game_over", "game_paused", "no_undo_request", "no_proposal"];
const isOver = ({ status }: Pick<Game, "status">) => status !== "waiting" && status !== "playing";

export class BotLoop {
  private readonly contents = new Map<string, Content>();
  private readonly each: CallOptions;

  constructor(
    private readonly client: Routes,
    private readonly bot: Bot,
    private readonly options: BotOptions,
  ) {
    this.each = { signal: options.signal };
  }

  async playGame(ref: Ref, seat?: number): Promise<Game> {
    const game = await this.client.getGame(ref, { seat }, this.each);
    if (!game.you && !isOver(game)) throw new TypeError("You hold no seat in this game. Join it first.");
    return this.playToEnd(game, seat);
  }

  /** If the seat has been lost, this only waits. */
  private async playToEnd(first: Game, seat?: number): Promise<Game> {
    let game = first;
    while (!isOver(game)) {
      const { id, you, proposal, undo_request: request } = game;
      const askedOf = (question?: { waiting_on: number[] } | null) =>
        you?.seats.find((own) => question?.waiting_on.includes(own));
      const [toAgree, toUndo] = [askedOf(proposal), askedOf(request)];
      if (proposal && toAgree !== undefined) await this.answerProposal(id, proposal, toAgree);
      else if (request && toUndo !== undefined) await this.answerUndo(id, request.id, toUndo);
      else {
        const afterMove = await this.move(game);
        // The answer may be the view of another of your seats, so with `seat` it is read again.
        if (afterMove && seat === undefined) {
          game = afterMove;
          continue;
        }
      }
      game = await this.client.getGame(id, { seat, after: game.version, wait: LONG_POLL_SECONDS }, this.each);
    }
    return game;
  }

  async playGames({ count, onError }: GamesOptions): Promise<Schemas["FinishedNotice"][]> {
    const finished: Schemas["FinishedNotice"][] = [];
    if (count === 0) return finished;
    for await (const frame of this.client.streamNotices({}, this.each)) {
      if (frame.event === "finished" && count !== undefined && finished.push(frame.data) >= count) return finished;
      try {
        await this.answer(frame);
      } catch (error) {
        if (!onError || this.options.signal?.aborted) throw error;
        await onError(frame.data.game, error);
      }
    }
    throw new Unreachable(`${this.client.url} ended the stream of notices.`);
  }

  async playTournament(ref: Ref): Promise<Schemas["Tournament"]> {
    const played = new Set<string>();
    for (;;) {
      const tournament = await this.client.getTournament(ref, {}, this.each);
      const { you, rounds } = tournament;
      if (!you) throw new TypeError("You have not entered this tournament. Join it first.");
      // Newest first, since a clock runs there. A game that ended without us is read for its receipt.
      for (const { id, seats } of rounds.flatMap((round) => round.games).reverse()) {
        if (played.has(id) || !seats.some((seat) => seat.entrant === you.entrant)) continue;
        played.add(id);
        await this.playToEnd(await this.client.getGame(id, {}, this.each));
      }
      if (isOver(tournament)) return tournament;
      await this.awaitRound(tournament);
    }
  }

  /** Returns once a later round has started, or the tournament is over. */
  private async awaitRound({ id, version }: Schemas["Tournament"]): Promise<void> {
    // Only entries: in a large field, sending each entrant the standings after every game would swamp the server.
    const frames = this.client.streamTournament(id, { after: version, frames: "entries" }, this.each);
    for await (const { event, data } of frames) {
      if (event === "entry" && data.events[0]?.type === "round_started") return;
    }
  }

  private async answer({ event, data }: Frame<"stream_notices">): Promise<void> {
    if (event === "turn") await this.move(await this.client.getGame(data.game, { seat: data.seat }, this.each));
    else if (event === "undo_request") await this.answerUndo(data.game, data.id, data.seat);
    else if (event === "proposal") await this.answerProposal(data.game, data, data.seat);
  }

  /** The game after the bot's move, or undefined if it was not the bot's turn or the move came too late. */
  private async move(game: Game): Promise<Game | undefined> {
    if (!game.you || !game.waiting_on.includes(game.you.seat) || game.seats[game.you.seat]?.bot) return undefined;
    const { seat, prompt } = game.you;
    const command = await this.bot(structuredClone(game), await this.contentOf(game.id));
    if (typeof command !== "object" || !command) throw new TypeError(`A bot returns a command, not ${command}.`);
    const sent = this.client.sendCommand(game, { command, seat, prompt }, this.each);
    return (await this.unlessLate(sent, game.id, seat))?.game;
  }

  private async contentOf(game: string): Promise<Content> {
    const content = this.contents.get(game) ?? (await this.client.getGameContent(game, {}, this.each));
    // Each use moves a game to the end of the map, so the first is the least recently used.
    this.contents.delete(game);
    this.contents.set(game, content);
    const [oldest] = this.contents.keys();
    if (oldest && this.contents.size > CONTENT_CACHE_SIZE) this.contents.delete(oldest);
    return content;
  }

  private answerUndo(game: string, id: number, seat: number): Promise<unknown> {
    const accept = this.options.acceptUndo ?? true;
    return this.unlessLate(this.client.answerUndo(game, { id, accept, seat }, this.each), game, seat);
  }

  private answerProposal(game: string, { id, type }: Proposal, seat: number): Promise<unknown> {
    const accept = (this.options.acceptProposals ?? ["pause", "replace"]).includes(type);
    return this.unlessLate(this.client.answerProposal(game, { id, accept }, this.each), game, seat);
  }

  /** Drops a refusal which only means that the game moved on, or the seat resigned, before we answered. */
  private async unlessLate<T>(request: Promise<T>, game: string, seat: number): Promise<T | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof ApiError && [403, 409].includes(error.status))) throw error;
      if (MOVED_ON.includes(error.code)) return undefined;
      if ((await this.client.getGame(game, {}, this.each)).seats[seat]?.resigned) return undefined;
      throw error;
    }
  }
}
