// A game that has not started: its seats, its invite link, and the form to join it.

/** @import { Session } from "../session.js" */
/** @import { Ruleset } from "../types.js" */
import { asPlayer, me, post } from "../api.js";
import { h } from "../dom.js";
import { recall, remember } from "../prefs.js";
import { mySeats } from "../session.js";
import { gameLink, showRules, sitePage } from "../site.js";
import { counted, linkField, seatName, setter, textInput } from "../widgets.js";

/** @param {Session} session @param {Ruleset} ruleset @param {string | null} invite @param {() => unknown} abandon */
export function waitingRoom(session, ruleset, invite, abandon) {
  const form = { name: recall("name", ""), busy: false };

  async function join() {
    const name = form.name.trim();
    form.busy = true;
    try {
      await asPlayer(name, () => post(`${session.path}/join`, { invite, name }));
    } finally {
      form.busy = false;
    }
    remember("name", name);
    // Reopen the page as a player. Drop the invite from the address, so that it is not shared by mistake.
    history.replaceState(null, "", gameLink(session.game.id));
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  /** @param {number} seat */
  async function leave(seat) {
    await post(`${session.path}/resign`, { seat });
    location.hash = "#/";
  }

  return () => {
    const { game } = session;
    const [mine, open, waiting] = [
      mySeats(game),
      game.seats.filter((seat) => seat.open),
      game.status === "waiting",
    ];
    const host = game.host === me()?.id;
    const welcome = open.some(({ kept_for }) =>
      kept_for ? kept_for === me()?.id : invite || host || game.visibility === "public",
    );
    const watch = game.visibility === "private" ? game.watch_key : null;
    return sitePage(
      h(
        "div.card.narrow.stack",
        h("h1", ruleset.name),
        h(
          "p",
          { role: "status" },
          waiting
            ? `Waiting for ${counted(open.length, "more player")}. The game starts when every seat is taken.`
            : "This game was abandoned before it began.",
        ),
        h(
          "ul.seats",
          game.seats.map((seat) =>
            h(
              "li",
              seatName(seat),
              h(
                "span.tag",
                seat.open ? "Open" : seat.bot ? "Bot" : mine.includes(seat.seat) ? "You" : "Ready",
              ),
            ),
          ),
        ),
        game.turn_seconds &&
          h(
            "p.muted",
            `${game.rated ? "Rated. " : ""}Each decision has ${counted(game.turn_seconds, "second")}.`,
          ),
        waiting && [
          !mine.length &&
            welcome &&
            h(
              "form.row.bottom",
              { onsubmit: () => form.busy || join() },
              h(
                "label.field.grow",
                "Your name",
                textInput("Your name", form.name, setter(form, "name"), {
                  required: true,
                  pattern: ".*\\S.*",
                }),
              ),
              h("button.primary", "Join game"),
            ),
          !mine.length && !welcome && h("p", "Joining needs an invite. Stay here to watch."),
          game.invite && linkField("Invite link", gameLink(game.id, { invite: game.invite, watch })),
          h(
            "div.row",
            h("button", { onclick: () => showRules(ruleset.id) }, "Rules"),
            mine.length > 0 && !host && h("button", { onclick: () => leave(mine[0]) }, "Leave"),
            host && h("button", { onclick: abandon }, "Abandon"),
          ),
        ],
      ),
    );
  };
}
