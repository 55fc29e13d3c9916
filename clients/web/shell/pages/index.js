// The site's pages. One with a `link` is also in the site's header, and in the menu of a table.

import { h } from "../dom.js";
import { me } from "../player.js";
import { accountPage } from "./account.js";
import { consentPage } from "./consent.js";
import { gamePage } from "./game.js";
import { lobbyPage } from "./lobby.js";
import { newGamePage } from "./new-game.js";
import { notificationsPage } from "./notifications.js";
import { profilePage } from "./profile.js";
import { replayPage } from "./replay.js";
import { linkPage, signInPage } from "./sign-in.js";
import { tournamentPage } from "./tournament.js";
import { tournamentsPage } from "./tournament-list.js";
import { newTournamentPage } from "./tournament-new.js";
import { tvPage } from "./tv.js";

/** @type {import("../types.js").Route[]} */
export const PAGES = [
  { path: "", page: lobbyPage },
  { path: "new/:ruleset", page: newGamePage },
  { path: "games/:id", page: gamePage },
  { path: "games/:id/replay", page: replayPage },
  { path: "tournaments", page: tournamentsPage, link: "Tournaments" },
  { path: "tournaments/new", page: newTournamentPage },
  { path: "tournaments/:id", page: tournamentPage },
  { path: "tv", page: tvPage(false), link: "TV" },
  { path: "players/:id", page: profilePage },
  {
    path: "account",
    page: accountPage,
    link: () => me() && h("bdi.own-name", { title: "Your account" }, me()?.name || "Account"),
  },
  { path: "sign-in", page: signInPage, link: () => !me() && "Sign in" },
  { path: "link", page: linkPage },
  { path: "authorize", page: consentPage },
  { path: "notifications", page: notificationsPage },
];
