// One game in a list.

import { timeLeft } from "../clock.js";
import { h } from "../dom.js";
/** @import { Game, GameModule } from "../types.js" */
import { ago } from "../forms.js";
import { mySeats } from "../game-info.js";
import { gameLink } from "../links.js";
import { me } from "../player.js";
import { listed, seatName } from "../widgets.js";

/** What a game wants of this player now, if anything. @param {Game} game */
export function demandOf(game) {
  const id = me()?.id ?? "";
  if (game.status === "waiting")
    return game.seats.some((seat) => seat.open && seat.kept_for === id) && "Invited";
  if (game.status !== "playing") return false;
  const includesMe = (/** @type {number[]} */ seats = []) =>
    seats.some((seat) => game.seats[seat].player === id);
  if (includesMe(game.undo_request?.waiting_on)) return "Undo asked";
  if (includesMe(game.proposal?.waiting_on)) return "Answer";
  if (mySeats(game).some((seat) => game.waiting_on.includes(seat))) return "Your turn";
  return game.seats.some((seat) => seat.can_return && seat.player === id) && "Return";
}

/** @param {Game} game @param {string} name The ruleset's. @param {GameModule | undefined} module */
export function gameRow(game, name, module) {
  const [mine, demand] = [mySeats(game), demandOf(game)];
  const won = game.outcome?.ranking.filter((placing) => placing.won).map(({ seat }) => seat) ?? [];
  const verb = {
    waiting: mine.length || game.host === me()?.id ? "Waiting" : "Join",
    playing: game.paused ? "Paused" : mine.length ? "Resume" : "Watch",
    finished: "Replay",
    abandoned: "Abandoned",
  }[game.status];
  const facts = [
    game.title && name,
    module?.summary?.(game),
    game.rated && "rated",
    game.live?.watchers && `${game.live.watchers} watching`,
    ago(game.updated_at),
  ];
  const scored = game.standings.some(Boolean);
  const due = game.waiting_on.filter((seat) => mine.includes(seat));
  const waited = due.length ? due : game.waiting_on;
  return h(
    "li",
    { key: game.id },
    h(
      "a.game-row",
      { href: gameLink(game.id, {}, game.status === "finished" ? "/replay" : "") },
      h(
        "span",
        h("strong", h("bdi", game.title ?? name)),
        " ",
        h("span.muted", facts.filter(Boolean).join(" · ")),
      ),
      h("span.tag", { class: demand && "due" }, demand || verb),
      h(
        "span.players",
        game.seats.map((seat) =>
          h(
            "span",
            seatName(seat),
            scored && `: ${game.standings[seat.seat]}`,
            won.includes(seat.seat) && h("b", " (won)"),
          ),
        ),
      ),
      game.status === "playing" &&
        h("progress", { max: 1000, value: game.progress, "aria-label": "How far the game has got" }),
      waited.length > 0 &&
        h(
          "span.players.to-play",
          h("span", "To play: ", listed(waited.map((seat) => seatName(game.seats[seat])))),
          timeLeft(game, waited),
        ),
    ),
  );
}
