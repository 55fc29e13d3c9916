import { type Bot, BotLoop, type BotOptions, type GamesOptions } from "./bots.js";
import { Routes } from "./routes.js";
import type { Game, Ref, Schemas } from "./types.js";

/** A client for one Turnbook server. It acts as the player who owns `token`, or anonymously without one. */
export class Client extends Routes {
  /**
   * Plays your seats, or just `seat`, and returns the game once it is over. A command that the rules refuse throws
   * `ApiError`. One that arrives after the game has moved on is dropped.
   */
  playGame(game: Ref, bot: Bot, options: BotOptions & { seat?: number } = {}): Promise<Game> {
    return new BotLoop(this, bot, options).playGame(game, options.seat);
  }

  /** Plays every game that waits for you, a move at a time: for ever, or until `count` games have ended. */
  playGames(bot: Bot, options: GamesOptions = {}): Promise<Schemas["FinishedNotice"][]> {
    return new BotLoop(this, bot, options).playGames(options);
  }
}
