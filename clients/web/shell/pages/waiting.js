// A game that has not started: its seats, its invite link, and the form to join it.

/** @import { Session } from "../play/session.js" */
/** @import { Ruleset, Seat } from "../types.js" */
import { create, post } from "../api.js";
import { clockInWords, duration } from "../clock.js";
import { h } from "../dom.js";
import { draftOf } from "../drafts.js";
import { mySeats } from "../game-info.js";
import { gameLink } from "../links.js";
import { changeKeys } from "../play/ways-out.js";
import { me, usualName } from "../player.js";
import { remember } from "../prefs.js";
import { confirm, dialog, reopen } from "../screen.js";
import { labelFor, UNDO, VISIBILITY } from "../settings.js";
import { asPlayer } from "../sign-up.js";
import { showRules, sitePage } from "../site.js";
import { counted, labelOf, linkField, nameField, seatName, setter } from "../widgets.js";

/** What a guest agrees to by joining. @param {Session} session */
function terms({ game, content, module }) {
  const rows = [
    ...(module.terms?.(game, content) ?? []),
    ["Who can watch", labelFor(VISIBILITY, game.visibility)],
    ...(game.watch_delay_seconds ? [["Spectators' delay", duration(game.watch_delay_seconds)]] : []),
    ["Undo", labelFor(UNDO, game.undo)],
    ["Hints", game.advice ? "Allowed" : "None"],
    ["Rated", game.rated ? "Yes" : "No"],
    ["Clock", clockInWords(game)],
  ];
  return h(
    "dl.terms",
    rows.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

/** @param {Session} session @param {Ruleset} ruleset @param {string | null} invite @param {() => unknown} abandon */
export function waitingRoom(session, ruleset, invite, abandon) {
  const form = draftOf(`${session.game.id} join`, { name: usualName() });

  async function join() {
    const name = form.name.trim();
    await asPlayer(name, () => create(`${session.path}/join`, { invite, name }));
    remember("name", name);
    // Reopen the page as a player. Drop the invite from the address, so that it is not shared by mistake.
    history.replaceState(null, "", gameLink(session.game.id));
    reopen();
  }

  /** @param {"resign" | "decline"} route @param {number} seat */
  async function leave(route, seat) {
    await post(`${session.path}/${route}`, { seat });
    location.hash = "#/";
  }

  /** @param {Seat} seat */
  async function remove(seat) {
    const text = ["The seat opens again. To keep ", h("bdi", labelOf(seat)), " out, also make new links."];
    if (!seat.player || (await confirm("Remove this player?", text, "Remove"))) {
      await session.act("remove", { seat: seat.seat });
    }
  }

  /** @param {Seat} seat */
  async function fill({ seat }) {
    const last = session.game.seats.filter(({ open }) => open).length === 1;
    const bot = await dialog("Which bot takes the seat?", (close) =>
      h(
        "div.stack",
        last && h("p", "This is the last open seat, so the game starts at once."),
        ruleset.bot_profiles.map(({ id, name, description }) =>
          h(
            "div.row.nowrap",
            h("button", { onclick: () => close(id) }, name),
            h("p.muted.grow", description),
          ),
        ),
      ),
    );
    if (bot) await session.act("fill", { seat, bot });
  }

  /** @param {Seat} seat */
  function seatRow(seat) {
    const { game } = session;
    const [mine, hosting] = [seat.player === me()?.id, game.host === me()?.id && game.status === "waiting"];
    const unclaimed = seat.declined ? "Declined" : seat.kept_for ? "Invited" : "Open";
    const free = seat.open && !seat.kept_for && !seat.declined;
    /** @param {string} label @param {(seat: Seat) => unknown} act */
    const button = (label, act) =>
      h("button.quiet", { "aria-label": `${label}: seat ${seat.seat + 1}`, onclick: () => act(seat) }, label);
    return h(
      "li.with-actions",
      seatName(seat),
      h(
        "span.row.end",
        hosting && [
          seat.open && button("Add a bot", fill),
          !free && !mine && button(seat.open ? "Open up" : "Remove", remove),
        ],
        h("span.tag", seat.open ? unclaimed : seat.bot ? "Bot" : mine ? "You" : "Ready"),
      ),
    );
  }

  return () => {
    const { game } = session;
    const [mine, open, waiting] = [
      mySeats(game),
      game.seats.filter((seat) => seat.open),
      game.status === "waiting",
    ];
    const host = game.host === me()?.id;
    const welcome = open.some(({ kept_for, declined }) =>
      kept_for ? kept_for === me()?.id : invite || host || (game.visibility === "public" && !declined),
    );
    const kept = open.find(({ kept_for }) => kept_for === me()?.id);
    const watch = game.visibility === "private" ? game.watch_key : null;
    return sitePage(
      h(
        "div.card.narrow.stack",
        h("h1.game-title", h("bdi", game.title ?? ruleset.name)),
        game.title && h("p.muted", ruleset.name),
        h(
          "p",
          { role: "status" },
          waiting
            ? `Waiting for ${counted(open.length, "more player")}. The game starts when every seat is taken.`
            : "This game was abandoned before it began.",
        ),
        session.stream.offline &&
          h("p.notice", { role: "status" }, "Reconnecting… This page may be out of date."),
        session.stream.lost &&
          h("p.notice", { role: "alert" }, `This game can no longer be followed. ${session.stream.lost}`),
        h("ul.seats", game.seats.map(seatRow)),
        waiting && [
          !mine.length &&
            welcome &&
            h(
              "form.row.bottom",
              { onsubmit: join },
              nameField("Your name", form.name, setter(form, "name")),
              h("button.primary", "Join game"),
            ),
          !mine.length && !welcome && h("p", "Joining needs an invite. Stay here to watch."),
          game.invite && linkField("Invite link", gameLink(game.id, { invite: game.invite, watch })),
          terms(session),
          (host || mine.length > 0) &&
            h(
              "section.waiting-chat",
              { "aria-label": "Chat" },
              h(
                "div.log-scroller",
                { tabindex: 0, role: "log", "aria-label": "Messages" },
                h(
                  "div",
                  session.chat.lines.map((line) => session.chat.lineView(line)),
                ),
              ),
              session.chat.form("players"),
            ),
          h(
            "div.row",
            h("button", { onclick: () => showRules(ruleset.id) }, "Rules"),
            mine.length > 0 && !host && h("button", { onclick: () => leave("resign", mine[0]) }, "Leave"),
            kept && h("button", { onclick: () => leave("decline", kept.seat) }, "Decline the seat"),
            host && h("button", { onclick: () => changeKeys(session) }, "Make new links"),
            host && h("button", { onclick: abandon }, "Abandon"),
          ),
        ],
      ),
    );
  };
}
