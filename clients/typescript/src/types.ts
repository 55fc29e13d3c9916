// The types of each route's arguments and answer, worked out from those generated from the OpenAPI document.
import type { components, frames, operations } from "./generated/schema.js";

/** Every schema of the OpenAPI document, by name. Those of requests end in Input. */
export type Schemas = components["schemas"];
export type OperationId = keyof operations;
export type StreamId = keyof frames;
/** An id, or a game or anything else that has one. */
export type Ref = string | { id: string };
/** Check its `ruleset` to narrow `state` and `you.offers` to that game's. */
export type Game = Schemas["Game"];
export type Command = Fields<"send_command">["command"];
export type Content = Answer<"get_game_content">;
export type Frame<Id extends StreamId> = frames[Id];

export interface CallOptions {
  /** Lets you repeat the call safely after a restart. By default each call makes its own. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export interface StreamOptions {
  /** The `id` of the last frame that an earlier run had. */
  lastEventId?: string;
  signal?: AbortSignal;
}

type Json<Holder> = Holder extends { content: { "application/json": infer Value } } ? Value : never;
type Form<Holder> = Holder extends { content: { "application/x-www-form-urlencoded": infer Value } } ? Value : never;
type OrUnknown<Value> = [Value] extends [never] ? unknown : Value;
type Part<Id extends OperationId, In extends "path" | "query"> = NonNullable<operations[Id]["parameters"][In]>;
// A body with no fields is generated as Record<string, never>, which would forbid the query's fields.
type Filled<Value> = Value extends Record<string, never> ? never : Value;
type Sent<Holder> = Filled<Json<Holder>> | Form<Holder>;
type Body<Id extends OperationId> = Sent<NonNullable<operations[Id]["requestBody"]>>;
type OtherPathFields<Id extends OperationId> = [Part<Id, "path">] extends [never] ? {} : Omit<Part<Id, "path">, "id">;

/** A route's query parameters and the fields of its body, in one object. */
export type Fields<Id extends OperationId> = OrUnknown<Part<Id, "query">> & OrUnknown<Body<Id>> & OtherPathFields<Id>;

type Successes<Id extends OperationId> = operations[Id]["responses"][keyof operations[Id]["responses"] &
  (200 | 201 | 202 | 204)];
type Value<Response> = Response extends { content: infer Media }
  ? Media extends { "application/json": infer Parsed }
    ? Parsed
    : string
  : undefined;

/** A route's JSON, or its text, or undefined if it answers with no body. */
export type Answer<Id extends OperationId> = Value<Successes<Id>>;
export type Item<Id extends OperationId> = Answer<Id> extends { items: (infer Each)[] } ? Each : never;

/** The path's id if it has one, then the fields, then the options. */
export type Arguments<Id extends OperationId, Options> = [
  ...("id" extends keyof OrUnknown<Part<Id, "path">> ? [id: Ref] : []),
  ...({} extends Fields<Id> ? [fields?: Fields<Id>, options?: Options] : [fields: Fields<Id>, options?: Options]),
];

export type Call<Id extends OperationId> = (...given: Arguments<Id, CallOptions>) => Promise<Answer<Id>>;
export type List<Id extends OperationId> = (...given: Arguments<Id, CallOptions>) => AsyncGenerator<Item<Id>, void>;
export type Stream<Id extends StreamId> = (...given: Arguments<Id, StreamOptions>) => AsyncGenerator<Frame<Id>, void>;
