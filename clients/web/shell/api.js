// Requests to the public API, with this browser's player.

import { h } from "./dom.js";
import { recall, remember } from "./prefs.js";
import { dialog } from "./screen.js";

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
/** @typedef {{ query?: Query, body?: unknown, signal?: AbortSignal, tries?: number }} Options */

const TRIES = 4;
let skew = 0;

/** The time on the server's clock, which sets the deadlines. */
export const serverNow = () => Date.now() + skew;

/** @returns {{ id: string, name: string, token: string } | null} */
export const me = () => recall("player", null);

/** @param {string} path @param {Query} [query] */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : path;
}

/** @param {number} ms @returns {Promise<void>} */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Returns a successful response or throws a Problem. It retries after a lost connection, a 429 or a 5xx.
 * Every try of a change has the same Idempotency-Key, so the server does not apply it twice.
 * @param {string} method @param {string} path @param {Options} [options] @returns {Promise<Response>}
 */
export async function request(method, path, { query, body, signal, tries = TRIES } = {}) {
  // randomUUID is missing on plain HTTP, which is how a home network reaches the server.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let attempt = 1; ; attempt++) {
    const [player, headers] = [me(), new Headers()];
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
    if (response?.ok) return response;
    const problem = await problemOf(response);
    if (problem.status === 401 && player) {
      // The server no longer knows this token. Without it, what is public can still be read.
      if (me()?.token === player.token) remember("player", null);
      if (method === "GET") continue;
    }
    const seconds = Number(response?.headers.get("Retry-After")) || 0.3 * 2 ** attempt;
    const temporary = problem.status === 0 || problem.status === 429 || problem.status >= 500;
    if (!temporary || attempt >= tries || seconds > 5) throw problem;
    await sleep(seconds * 1000);
  }
}

/** @param {Response | null} response */
async function problemOf(response) {
  if (!response) return new Problem(0, "unreachable", "The server cannot be reached. Check your connection.");
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The server answered ${response.status}.`;
  return new Problem(response.status, problem.code ?? "unknown", detail);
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

/**
 * Runs an action that needs a player, signing up under this name first if this browser has none.
 * @template T @param {string} name @param {() => Promise<T>} action @returns {Promise<T>}
 */
export async function asPlayer(name, action) {
  if (me()) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401)) throw error;
    }
  }
  await signUp(name.trim() || "Player");
  return action();
}

/** @param {string} name */
async function signUp(name) {
  for (let key; ; ) {
    try {
      return remember("player", await post("/v1/players", { name, signup_key: key }));
    } catch (error) {
      if (!(error instanceof Problem && error.status === 403)) throw error;
      key = await askForKey(key !== undefined);
      if (key === undefined) throw new Error("You can watch games here, but playing needs the sign-up key.");
    }
  }
}

/** @param {boolean} again @returns {Promise<string | undefined>} */
function askForKey(again) {
  let key = "";
  const oninput = (/** @type {any} */ event) => {
    key = event.target.value;
  };
  return dialog("This server needs a key", (close) =>
    h(
      "form.stack",
      { onsubmit: () => close(key) },
      h(
        "p",
        again ? "That key was not accepted. Try again." : "Ask whoever runs it. You enter it only once.",
      ),
      h(
        "label.field",
        "Sign-up key",
        h("input", { type: "password", required: true, autofocus: true, maxlength: 200, oninput }),
      ),
      h("div.row.end", h("button.primary", "Continue")),
    ),
  );
}
