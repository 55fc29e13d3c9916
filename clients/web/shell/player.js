// This browser's player. A token cannot be recovered, so none is deleted unless the player signs out.

import { h } from "./dom.js";
import { recall, remember } from "./prefs.js";

/** @typedef {{ id: string, name: string, token: string }} Player */

/** Tokens that the server has answered with 401 since the page was loaded. @type {Set<string>} */
const refused = new Set();

/** Every saved player, the one last used first. @returns {Player[]} */
const saved = () => [recall("player", /** @type {Player | []} */ ([])), recall("earlier-players", [])].flat();

/** The player for whom this tab's page was opened. */
let shownFor = saved()[0]?.id;

/** Whether another tab has signed in or out since then. */
export const changedElsewhere = () => shownFor !== undefined && shownFor !== saved()[0]?.id;

export function notePlayerShown() {
  shownFor = saved()[0]?.id;
}

/** One player can be saved with several tokens. @param {string} player */
export const tokensOf = (player) => saved().filter(({ id }) => id === player);

/** The player in use: the first saved one that the server has not refused. */
export const me = () => saved().find(({ token }) => !refused.has(token)) ?? null;

/** Puts a player to use, and keeps the one before it among the earlier players. @param {Player} player */
export function savePlayer(player) {
  if (saved()[0]?.token === player.token) return;
  store([player, ...saved().filter(({ token }) => token !== player.token)]);
}

/** The saved players besides the one in use, each once. */
export const otherPlayers = () =>
  saved().filter(
    (player, index, all) =>
      player.id !== me()?.id &&
      !refused.has(player.token) &&
      all.findIndex(({ id }) => id === player.id) === index,
  );

/** @param {Player[]} players */
function store([first, ...earlier]) {
  remember("player", first ?? null);
  remember("earlier-players", earlier);
  notePlayerShown();
}

/** @param {Partial<Player>} changes */
export function updatePlayer(changes) {
  const id = me()?.id;
  store(saved().map((player) => (player.id === id ? { ...player, ...changes } : player)));
}

/** For signing out. @param {(player: Player) => boolean} isGone */
export function forgetPlayer(isGone) {
  store(saved().filter((player) => !isGone(player)));
}

/** Stops using a player until the page is next loaded. @param {Player} player */
export function markRefused({ token }) {
  refused.add(token);
}

/** The name to suggest in a form. */
export const usualName = () => recall("name", "") || me()?.name || "";

/** Says why the visitor's games are missing, while the server knows none of the saved players. */
export function refusedNotice() {
  const [player] = saved();
  return (
    player &&
    !me() &&
    h(
      "div.notice",
      { role: "alert" },
      h(
        "p",
        "This server does not know your player",
        player.name && [", ", h("bdi", player.name)],
        ". This device may have been signed out, or the server started with other data. The player stays saved in this browser, and comes back when the server knows it again.",
      ),
      h("button", { onclick: () => location.reload() }, "Try again"),
      h("a.button", { href: "#/sign-in" }, "Sign in again"),
    )
  );
}
