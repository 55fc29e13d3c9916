// The site's pages. One with a `link` is also in the site's header, and in the menu of a table.

import { gamePage } from "./game.js";
import { lobbyPage } from "./lobby.js";
import { newGamePage } from "./new-game.js";
import { replayPage } from "./replay.js";

/** @type {import("../types.js").Route[]} */
export const PAGES = [
  { path: "", page: lobbyPage },
  { path: "new/:ruleset", page: newGamePage },
  { path: "games/:id", page: gamePage },
  { path: "games/:id/replay", page: replayPage },
];
