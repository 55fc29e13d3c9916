import { type Bot, BotLoop, type BotOptions, type GamesOptions } from "./bots.js";
import { type AppScope, beginLogin, codeIn, type PendingLogin } from "./login.js";
import { Routes } from "./routes.js";
import type { Game, Ref, Schemas } from "./types.js";

/** A client for one Turnbook server. It acts as the player who owns `token`, or anonymously without one. */
export class Client extends Routes {
  /** Begins OAuth's flow. Send the player's browser to the result's `url`, and keep it for `finishLogin`. */
  authorize(clientId: string, redirectUri: string, scope: AppScope = "read"): Promise<PendingLogin> {
    return beginLogin(this.url, clientId, redirectUri, scope);
  }

  /** Takes the address that the browser came back to, gets the token, and uses it from now on. */
  async finishLogin(pending: PendingLogin, returnedUrl: string): Promise<Schemas["AccessToken"]> {
    const granted = await this.exchangeCode({
      grant_type: "authorization_code",
      code: codeIn(returnedUrl, pending),
      code_verifier: pending.verifier,
      redirect_uri: pending.redirectUri,
      client_id: pending.clientId,
    });
    this.token = granted.access_token;
    return granted;
  }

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

  /** Plays each of your games in a tournament that you have joined, and returns it once it is over. */
  playTournament(tournament: Ref, bot: Bot, options: BotOptions = {}): Promise<Schemas["Tournament"]> {
    return new BotLoop(this, bot, options).playTournament(tournament);
  }
}
