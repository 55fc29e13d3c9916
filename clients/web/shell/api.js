// Requests to the public API, with this browser's player.

import { draftOf } from "./drafts.js";
import { changedElsewhere, markRefused, me, savePlayer } from "./player.js";
import { redraw, reopen } from "./screen.js";
import { refusalOf } from "./wording.js";

/** A failed request, with a message for the player. Status 0 means that no response came. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {{ query?: Query, body?: unknown, signal?: AbortSignal, tries?: number, key?: string, as?: import("./player.js").Player | null }} Options */

const TRIES = 4;
let skew = 0;

/** The time on the server's clock, which sets the deadlines. */
export const serverNow = () => Date.now() + skew;

/** @param {string} path @param {Query} [query] */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : path;
}

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// randomUUID is missing on plain HTTP, which is how a home network reaches the server.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Whether the request may have been carried out, or may be if it is sent again. @param {unknown} error */
const isTemporary = (error) =>
  error instanceof Problem && (error.status === 0 || error.status === 429 || error.status >= 500);

/**
 * Returns a successful response or throws a Problem. It retries after a lost connection, a 429 or a 5xx.
 * Every try of a change has the same Idempotency-Key, so the server does not apply it twice.
 * @param {string} method @param {string} path @param {Options} [options] @returns {Promise<Response>}
 */
export async function request(method, path, { query, body, signal, tries = TRIES, key = newKey(), as } = {}) {
  for (let attempt = 1; ; attempt++) {
    if (method !== "GET" && as === undefined && changedElsewhere()) {
      reopen();
      throw new Problem(409, "other_player", "Another tab has changed the player, so nothing was sent.");
    }
    const [player, headers] = [as === undefined ? me() : as, new Headers()];
    if (player) headers.set("Authorization", `Bearer ${player.token}`);
    if (body !== undefined) headers.set("Content-Type", "application/json");
    if (method !== "GET") headers.set("Idempotency-Key", key);
    const sent = body instanceof Blob ? body : JSON.stringify(body);
    const response = await fetch(withQuery(path, query), { method, headers, body: sent, signal }).catch(
      () => null,
    );
    signal?.throwIfAborted();
    const ahead = Date.parse(response?.headers.get("Date") ?? "") - Date.now();
    // The Date header is only accurate to a second or so, so ignore small differences between the clocks.
    if (!Number.isNaN(ahead)) skew = Math.abs(ahead) > 3000 ? ahead : 0;
    if (response?.ok) {
      // An earlier player that the server knows goes to the front, so that the next visit starts with it.
      if (player && player.token === me()?.token && !changedElsewhere()) savePlayer(player);
      return response;
    }
    const problem = await problemOf(response);
    if (problem.status === 401 && player) {
      markRefused(player);
      redraw();
      // A read goes on as an earlier player, or with no token.
      if (method === "GET" && as === undefined) continue;
    }
    const seconds = Number(response?.headers.get("Retry-After")) || 0.3 * 2 ** attempt;
    if (!isTemporary(problem) || attempt >= tries || seconds > 5) throw problem;
    await sleep(seconds * 1000);
  }
}

/** @param {Response | null} response */
async function problemOf(response) {
  if (!response) return new Problem(0, "unreachable", "The server cannot be reached. Check your connection.");
  const problem = {
    code: "unknown",
    detail: `The server answered ${response.status}.`,
    ...(await response.json().catch(() => ({}))),
  };
  return new Problem(response.status, problem.code, refusalOf(problem));
}

/** @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] */
export const get = (path, query, signal) => call("GET", path, { query, signal });

/** @param {string} path @param {unknown} [body] @param {Query} [query] */
export const post = (path, body = {}, query = {}) => call("POST", path, { body, query });

/**
 * A POST that makes something. Until an answer comes, the same request keeps its Idempotency-Key, also after a reload.
 * @param {string} path @param {unknown} body @param {Query} [query]
 * @param {{ asked: string, key: string }} [unanswered] Where the request and its key are kept meanwhile.
 */
export async function create(path, body, query, unanswered = draftOf("unanswered", { asked: "", key: "" })) {
  const content = body instanceof File ? [body.name, body.size, body.lastModified] : body;
  const asked = JSON.stringify([path, query, content]);
  if (unanswered.asked !== asked) Object.assign(unanswered, { asked, key: newKey() });
  try {
    const made = await call("POST", path, { body, query, key: unanswered.key });
    unanswered.asked = "";
    return made;
  } catch (error) {
    if (!isTemporary(error)) unanswered.asked = "";
    throw error;
  }
}

/** @param {string} id */
export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

/** Every entry after a version. @param {string} id @param {Query} query @param {AbortSignal} [signal] */
export async function entriesOf(id, query, signal) {
  /** @type {import("./types.js").Entry[]} */
  const entries = [];
  for (let after = query.after ?? 0; after != null; ) {
    const page = await get(`${gamePath(id)}/entries`, { ...query, after }, signal);
    entries.push(...page.items);
    after = page.next;
  }
  return entries;
}
