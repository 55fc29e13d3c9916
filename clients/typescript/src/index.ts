export type { Bot, BotOptions, GamesOptions } from "./bots.js";
export { Client } from "./client.js";
export { ApiError, LoginFailed, TurnbookError, Unreachable } from "./errors.js";
export type { components, operations, paths } from "./generated/schema.js";
export type { AppScope, PendingLogin } from "./login.js";
export type { ReceiptStore } from "./receipts.js";
export type { ClientOptions } from "./transport.js";
export type { Answer, CallOptions, Command, Content, Fields, Frame, Game, Ref, Schemas, StreamOptions } from "./types.js";
