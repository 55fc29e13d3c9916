// Telling the player that a game waits for them: the tab's title and icon, a sound, and a system notification.
// One tab follows the player's stream for all the tabs, since a browser allows few connections to a host.

import { gamePath, get } from "./api.js";
import { gameLink } from "./links.js";
import { me } from "./player.js";
import { recall, remember } from "./prefs.js";
import { keepReceipt } from "./receipts.js";
import { rulesetOf } from "./rulesets.js";
import { follow } from "./stream.js";

/** @typedef {{ event: string, data: { game: string, prompt?: string, id?: number } }} Notice */

/** @type {Record<string, string>} */
const HEADINGS = {
  turn: "Your turn",
  deadline_near: "Your time is running low",
  invited: "You are invited",
  undo_request: "Someone asks to undo",
  proposal: "A proposal needs your answer",
};
const [CHECK_MS, REMEMBERED] = [1000, 200];
const listeners = new EventTarget();
const otherTabs = new BroadcastChannel("turnbook.notices");
/** @type {AudioContext | undefined} */
let audio;

/** Sets the tab's title, and marks its icon while something is due. @param {string} title @param {string | false} [due] */
export function showTitle(title, due = false) {
  document.title = due ? `${due} · ${title}` : title;
  const [icon, href] = [
    document.querySelector("link[rel=icon]"),
    `/web/styles/${due ? "icon-due" : "icon"}.svg`,
  ];
  if (icon?.getAttribute("href") !== href) icon?.setAttribute("href", href);
}

/** Calls `hear` with each of the player's notices, in hidden tabs too. @param {(notice: Notice) => unknown} hear @param {AbortSignal} signal */
export function onNotice(hear, signal) {
  listeners.addEventListener("notice", (event) => hear(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

export function chime() {
  audio ??= new AudioContext();
  for (const [i, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + 0.14 * i;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.15 })];
    volume.gain.setTargetAtTime(0, start + 0.05, 0.08);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

/** Lets the other tabs know which page the player is looking at. */
function noteViewing() {
  if (!document.hidden) remember("viewing", location.hash);
  else if (recall("viewing", "") === location.hash) remember("viewing", "");
}

/** @param {Notice} notice */
async function notify({ event, data }) {
  const watched = recall("viewing", "").split("?")[0] === gameLink(data.game);
  if (watched || !recall("notify", false) || window.Notification?.permission !== "granted") return;
  const game = await get(gamePath(data.game));
  const body = game.title ?? (await rulesetOf(game.ruleset)).name;
  // With the game as its tag, a newer notification replaces the older.
  const shown = new Notification(HEADINGS[event], { body, tag: game.id, icon: "/web/styles/icon.svg" });
  shown.onclick = () => {
    location.hash = gameLink(game.id);
    window.focus();
  };
}

/** Each connection repeats the open turns, and only one that is new deserves a sound. @param {Notice} notice */
function isNew({ event, data }) {
  const [key, seen] = [
    `${data.game} ${event} ${data.prompt ?? data.id}`,
    recall("alerted", /** @type {string[]} */ ([])),
  ];
  if (seen.includes(key)) return false;
  remember("alerted", [...seen.slice(-REMEMBERED), key]);
  return true;
}

/** @param {Notice & { fresh: boolean }} notice */
function hear(notice) {
  listeners.dispatchEvent(new CustomEvent("notice", { detail: notice }));
  // Only a tab that has been clicked in may make a sound. The lock lets one of those do it.
  if (!notice.fresh || !recall("sound", false) || navigator.userActivation?.hasBeenActive === false) return;
  if (!navigator.locks) return chime();
  navigator.locks.request("turnbook.sound", { ifAvailable: true }, (lock) => {
    if (lock) chime();
    return new Promise((release) => setTimeout(release, 500));
  });
}

/** @param {string} token @param {AbortSignal} signal */
function lead(token, signal) {
  const follower = {
    query: () => ({}),
    onFrame: (/** @type {string} */ event, /** @type {any} */ data) => {
      const notice = { event, data, fresh: event in HEADINGS && isNew({ event, data }) };
      if (event === "finished") keepReceipt(data.game, data.receipt);
      if (navigator.locks) otherTabs.postMessage(notice);
      hear(notice);
      // A phone's browser refuses a notification that does not come from a service worker.
      if (notice.fresh) notify(notice).catch(() => {});
    },
    isOver: () => me()?.token !== token,
  };
  return follow("/v1/players/me/stream", follower, { offline: false, lost: "" }, signal);
}

export function startAlerts() {
  let [following, stop] = [/** @type {string | undefined} */ (undefined), new AbortController()];
  function followCurrentPlayer() {
    // On plain HTTP there are no locks, so each tab would need a stream. Only a player who wants a sound gets one.
    const token = navigator.locks || recall("sound", false) ? me()?.token : undefined;
    if (token === following) return;
    stop.abort();
    [following, stop] = [token, new AbortController()];
    const { signal } = stop;
    if (!token) return;
    if (!navigator.locks) lead(token, signal);
    else
      navigator.locks
        .request(`turnbook.notices ${me()?.id}`, { signal }, () => lead(token, signal))
        .catch(() => {});
  }
  followCurrentPlayer();
  setInterval(followCurrentPlayer, CHECK_MS);
  otherTabs.onmessage = ({ data }) => hear(data);
  noteViewing();
  addEventListener("hashchange", noteViewing);
  document.addEventListener("visibilitychange", noteViewing);
}
