// Server-sent events over fetch, which unlike EventSource can keep the token out of the address.

/** @import { Query } from "./api.js" */
import { Problem, request } from "./api.js";
import { redrawSoon } from "./screen.js";

// The server sends a comment every 10 seconds or so. A connection silent for much longer is dead.
const SILENCE_MS = 35_000;
// A browser allows six connections to a host, so a hidden tab closes its stream and polls instead.
const HIDDEN_POLL_MS = 10_000;
// An outage shorter than this is not shown to the player.
const OFFLINE_NOTICE_MS = 2500;

/**
 * @typedef {object} Follower
 * @property {() => Query} query The query of each new connection, with the version to resume `after`.
 * @property {(event: string, data: any) => unknown} onFrame Awaited before the next frame is read.
 * @property {() => Promise<unknown>} [poll] Catches up while the tab is hidden. Without it, the stream stays open then.
 * @property {() => boolean} isOver
 */

/**
 * @typedef {object} StreamStatus
 * @property {boolean} offline Whether the connection has been down for long enough to tell the player.
 * @property {string} lost The server's reason, once it has refused the stream for good.
 */

/**
 * Follows a game or a campaign until it is over or `signal` aborts. It reconnects with growing pauses,
 * and keeps `status` up to date.
 * @param {string} path @param {Follower} follower @param {StreamStatus} status @param {AbortSignal} signal
 */
export async function follow(path, { query, onFrame, poll, isOver }, status, signal) {
  let [failures, firstFailureAt] = [0, Date.now()];
  while (!signal.aborted && !isOver()) {
    const connection = new AbortController();
    const disconnect = () => connection.abort();
    const resting = poll && document.hidden;
    if (poll) document.addEventListener("visibilitychange", disconnect, { signal: connection.signal });
    signal.addEventListener("abort", disconnect, { signal: connection.signal });
    try {
      if (resting) await poll();
      else {
        for await (const { event, data } of frames(path, query(), connection.signal)) {
          [failures, status.offline] = [0, false];
          await onFrame(event, data);
        }
      }
    } catch (error) {
      if (error instanceof Problem && [400, 403, 404].includes(error.status)) {
        status.lost = error.message;
        return redrawSoon();
      }
      if (!(error instanceof Problem || error instanceof TypeError || error instanceof DOMException))
        throw error;
    }
    if (connection.signal.aborted) continue;
    if (!failures++) firstFailureAt = Date.now();
    status.offline = !document.hidden && Date.now() - firstFailureAt > OFFLINE_NOTICE_MS;
    redrawSoon();
    const backOff = Math.min(200 * 2 ** failures, 4000) * (0.75 + Math.random() / 2);
    await new Promise((resume) => {
      setTimeout(resume, resting ? HIDDEN_POLL_MS : backOff);
      connection.signal.addEventListener("abort", resume);
    });
    disconnect();
  }
}

/**
 * Yields each frame until the connection ends.
 * @param {string} path @param {Query} query @param {AbortSignal} signal
 * @returns {AsyncGenerator<{ event: string, data: any }>}
 */
async function* frames(path, query, signal) {
  const connection = new AbortController();
  const disconnect = () => connection.abort();
  let watchdog = setTimeout(disconnect, SILENCE_MS);
  signal.addEventListener("abort", disconnect);
  try {
    const response = await request("GET", path, { query, signal: connection.signal, tries: 1 });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let pending = "";
    while (reader) {
      const { value, done } = await reader.read();
      if (done) return;
      clearTimeout(watchdog);
      watchdog = setTimeout(disconnect, SILENCE_MS);
      const blocks = (pending + value).split("\n\n");
      pending = blocks.pop() ?? "";
      for (const lines of blocks.map((block) => block.split("\n"))) {
        const [event, data] = ["event: ", "data: "].map((name) =>
          lines.find((line) => line.startsWith(name))?.slice(name.length),
        );
        if (event && data) yield { event, data: JSON.parse(data) };
      }
    }
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", disconnect);
    disconnect();
  }
}
