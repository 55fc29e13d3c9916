// Requests that are retried, lists that are read page by page, and streams that reconnect.
import { ApiError, errorOf, TurnbookError, Unreachable } from "./errors.js";
import { EventReader, type RawFrame } from "./events.js";
import { ROUTES } from "./generated/routes.js";
import { noteReceipt, type ReceiptStore, RecentReceipts } from "./receipts.js";
import { Backoff, Timer } from "./timing.js";
import type { Call, CallOptions, List, OperationId, Ref, Stream, StreamId, StreamOptions } from "./types.js";

export interface ClientOptions {
  token?: string;
  /** Limits each try of a request, from connecting to the last byte. A long poll's `wait` is added. */
  timeoutSeconds?: number;
  /** How long after the first failure a request is tried again. 0 turns retries off. */
  retrySeconds?: number;
  /** How long a stream may be silent before it is resumed. The server sends something at least every 15 s. */
  silenceSeconds?: number;
  /** Your own fetch, for proxies or certificates. */
  fetch?: typeof fetch;
  /** Where to keep signed receipts. By default in memory, for the last 10,000 games. */
  receipts?: ReceiptStore;
}

/** What the OpenAPI document says of an operation. */
export interface Route {
  method: string;
  path: string;
  query: string[];
  body: boolean;
  /** Whether the body is sent as a form, as OAuth wants it. */
  form: boolean;
  keyed: boolean;
}

interface Outgoing {
  method: string;
  path: string;
  query: Record<string, unknown>;
  body?: unknown;
  options: CallOptions & StreamOptions;
}

// After these errors of Node's the server has seen nothing. A browser does not say why a request failed.
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export class Transport {
  readonly url: string;
  token?: string;
  timeoutSeconds: number;
  retrySeconds: number;
  silenceSeconds: number;
  /** By game id, the signed receipt that came with its end. None is ever replaced. */
  readonly receipts: ReceiptStore;
  private readonly fetch: typeof fetch;

  constructor(url = "http://127.0.0.1:8000", options: ClientOptions = {}) {
    if (!/^https?:\/\/[^/@?#\s]+(\/[^?#]*)?$/i.test(url)) {
      throw new TypeError("Expected a server's address with no user or password, such as http://127.0.0.1:8000.");
    }
    this.url = url.replace(/\/+$/, "");
    this.token = options.token?.trim();
    if (this.token && !/^[!-~]+$/.test(this.token)) {
      throw new TypeError("That is no token: a token is printable ASCII with no spaces.");
    }
    this.timeoutSeconds = options.timeoutSeconds ?? 30;
    this.retrySeconds = options.retrySeconds ?? 60;
    this.silenceSeconds = options.silenceSeconds ?? 35;
    this.receipts = options.receipts ?? new RecentReceipts();
    // A browser's fetch refuses to be called as another object's method.
    this.fetch = (...given) => (options.fetch ?? fetch)(...given);
  }

  /**
   * A method for the operation. `repeatable` marks a write with no key that is safe to send twice.
   * A `download` may take any time, as long as more of it keeps coming.
   */
  protected call<Id extends OperationId>(id: Id, { repeatable = false, download = false } = {}): Call<Id> {
    const route = ROUTES[id];
    return async (...given) => {
      const request = outgoing(route, given);
      const key = route.keyed ? (request.options.idempotencyKey ?? newKey()) : undefined;
      const answer = await this.send(request, repeatable || route.keyed || route.method === "GET", key, download);
      noteReceipt(this.receipts, answer);
      return answer;
    };
  }

  /** A method that yields the items of every page. `cursor` names the parameter that takes a page's `next`. */
  protected list<Id extends OperationId>(id: Id, cursor = "cursor"): List<Id> {
    return (...given) => this.pages(outgoing(ROUTES[id], given), cursor);
  }

  /** A method that yields a stream's frames up to `end`. `filter` makes the test that a frame must pass. */
  protected stream<Id extends StreamId>(id: Id, filter?: () => (frame: RawFrame) => boolean): Stream<Id> {
    return (...given) => this.frames(outgoing(ROUTES[id], given), filter?.());
  }

  private async send(request: Outgoing, repeatable: boolean, key?: string, download = false): Promise<any> {
    const { signal } = request.options;
    const backoff = new Backoff(this.retrySeconds);
    const open = this.opener(request, { "Idempotency-Key": key });
    for (;;) {
      const timer = new Timer(this.timeoutSeconds + Number(request.query.wait ?? 0), signal);
      let failure: TurnbookError;
      let mayRetry: boolean;
      try {
        const response = await open(timer.signal);
        const text = await (download ? textOf(response, timer) : response.text());
        if (response.ok) return this.parse(request, response, text);
        failure = errorOf(response, text);
        mayRetry = response.status === 429 || (repeatable && response.status >= 500);
      } catch (error) {
        failure = this.unreachable(error, signal);
        mayRetry = repeatable || NEVER_SENT.includes((error as { cause?: { code?: string } }).cause?.code ?? "");
      } finally {
        timer.end();
      }
      if (!mayRetry) throw failure;
      await backoff.waitAfter(failure, signal);
    }
  }

  private async *pages(request: Outgoing, cursor: string): AsyncGenerator<any, void> {
    for (;;) {
      const { items, next = null } = await this.send(request, true);
      yield* items;
      if (next === null) return;
      request.query[cursor] = next;
    }
  }

  private async *frames(request: Outgoing, keep = (_: RawFrame) => true): AsyncGenerator<any, void> {
    const { signal } = request.options;
    let [lastId, backoff] = [request.options.lastEventId, new Backoff(this.retrySeconds)];
    for (;;) {
      const [timer, events] = [new Timer(this.silenceSeconds, signal), new EventReader(lastId)];
      let failure: TurnbookError = new Unreachable(`${this.url} closed the stream.`);
      try {
        const response = await this.opener(request, { "Last-Event-ID": lastId })(timer.signal);
        if (response.status === 204) return;
        if (response.ok) {
          const reader = this.readerOf(response);
          for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
            // The time that the caller takes over a frame is no silence of the server's.
            timer.stop();
            backoff = new Backoff(this.retrySeconds);
            for (const frame of events.feed(chunk.value)) {
              noteReceipt(this.receipts, frame.data);
              if (keep(frame)) yield frame;
              if (frame.event === "end") return;
            }
            timer.start();
          }
        } else failure = errorOf(response, await response.text());
      } catch (error) {
        failure = this.unreachable(error, signal);
      } finally {
        timer.end();
      }
      if (failure instanceof ApiError && failure.status < 500 && failure.status !== 429) throw failure;
      lastId = events.lastId;
      await backoff.waitAfter(failure, signal);
    }
  }

  /** Builds the request once, so that a bad argument throws at once and is not taken for a lost connection. */
  private opener({ method, path, query, body }: Outgoing, own: Record<string, string | undefined>) {
    const all = { Authorization: this.token && `Bearer ${this.token}`, ...own };
    const headers = new Headers(Object.entries(all).flatMap(([name, text]): [string, string][] => (text ? [[name, text]] : [])));
    const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
    const search = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
    const sent = body === undefined || body instanceof URLSearchParams ? body : JSON.stringify(body);
    if (typeof sent === "string") headers.set("Content-Type", "application/json");
    // A redirect would turn a POST into a GET.
    return (signal: AbortSignal) =>
      this.fetch(this.url + path + (search && `?${search}`), { method, headers, body: sent, signal, redirect: "manual" });
  }

  private parse(request: Outgoing, response: Response, text: string): unknown {
    if (response.status === 204) return undefined;
    if (/^(text\/(csv|markdown|plain)|application\/x-ndjson)/.test(response.headers.get("Content-Type") ?? "")) return text;
    try {
      return JSON.parse(text);
    } catch {
      throw new Unreachable(`${this.url}${request.path} does not answer in JSON. Is it a Turnbook server?`);
    }
  }

  private readerOf(response: Response): ReadableStreamDefaultReader<Uint8Array> {
    if (response.body && response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      return response.body.getReader();
    }
    throw new Unreachable(`${this.url} does not answer with a stream. Is it a Turnbook server?`);
  }

  /** The error for a failed fetch. It throws what no retry should follow: the caller's abort, or our own error. */
  private unreachable(error: unknown, signal?: AbortSignal): Unreachable {
    signal?.throwIfAborted();
    if (error instanceof TurnbookError) throw error;
    const { message, cause } = error as { message: string; cause?: { message?: string } };
    return new Unreachable(`No answer from ${this.url}: ${cause?.message || message}`, { cause: error });
  }
}

/** Restarts the timer with each piece that arrives. */
async function textOf(response: Response, timer: Timer): Promise<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    text += piece.value;
    timer.start();
  }
  return text;
}

/** Sorts a method's arguments into the path, the query and the body. */
function outgoing(route: Route, given: readonly unknown[]): Outgoing {
  const [id, fields, options] = route.path.includes("{id}") ? given : [undefined, ...given];
  const rest: Record<string, unknown> = { ...(fields as object | undefined) };
  const take = (name: string) => {
    const value = rest[name];
    delete rest[name];
    return value;
  };
  const path = route.path.replace(/\{(\w+)\}/g, (_, name) => segment((name === "id" ? id : take(name)) as Ref));
  const query = Object.fromEntries(route.query.map((name) => [name, take(name)]));
  // The server ignores an unknown parameter, so a misspelt filter would silently match everything.
  const [unknown] = route.body ? [] : Object.keys(rest);
  if (unknown) throw new TypeError(`${route.path} takes no ${unknown}.`);
  const body = route.form ? new URLSearchParams(rest as Record<string, string>) : rest;
  return { method: route.method, path, query, body: route.body ? body : undefined, options: options ?? {} };
}

function segment(ref: Ref | number): string {
  const id = String((typeof ref === "object" ? ref?.id : ref) ?? "");
  // fetch resolves dots even if they are escaped, which would reach another route.
  if (/^\.*$/.test(id)) throw new TypeError("An id cannot be empty, or only dots.");
  return encodeURIComponent(id);
}

function newKey(): string {
  // Browsers have crypto.randomUUID only on HTTPS pages.
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (each) => each.toString(36)).join("-");
}
