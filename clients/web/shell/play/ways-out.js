// What players can do about a running game besides move: pause, abandon, replace, return, claim and resign.

/** @import { Child } from "../dom.js" */
/** @import { Tool } from "../frame.js" */
/** @import { Game } from "../types.js" */
/** @import { Session } from "./session.js" */
import { post } from "../api.js";
import { h } from "../dom.js";
import { mySeats } from "../game-info.js";
import { me } from "../player.js";
import { confirm, toast } from "../screen.js";
import { labelOf, listed, seatName } from "../widgets.js";
import { othersAgree } from "./shared-screen.js";

/** Whether another person is still playing. @param {Game} game */
const hasRivals = (game) => game.seats.some((seat) => seat.player && !seat.bot && seat.player !== me()?.id);

/** @param {Session} session @param {number} seat */
async function resign(session, seat) {
  const text = [
    "A bot takes over ",
    h("bdi", labelOf(session.game.seats[seat])),
    ", which ranks last. This cannot be undone.",
  ];
  if (await confirm("Resign?", text, "Resign")) await session.act("resign", { seat });
}

/** @param {Session} session */
export async function abandon(session) {
  const { game } = session;
  const playing = game.status === "playing" && mySeats(game).length > 0;
  const [text, yes] =
    playing && hasRivals(game)
      ? ["If the other players agree, it ends with no result.", "Ask them"]
      : ["It ends with no result. This cannot be undone.", "Abandon"];
  if (playing && !(await othersAgree(game, session.holder, "Abandon", "The game ends with no result.")))
    return;
  if (!(await confirm("Abandon this game?", text, yes))) return;
  const agreed = playing && (hasRivals(game) || game.host !== me()?.id);
  await (agreed ? session.act("proposals", { type: "abandon" }) : session.act("abandon", {}));
}

/** @param {Session} session @param {number} seat */
async function replace(session, seat) {
  const text = [
    "If ",
    h("bdi", labelOf(session.game.seats[seat])),
    " has been away long enough and everyone else agrees, a bot plays for them. They can come back and take the seat again.",
  ];
  if (await confirm("Let a bot play for them?", text, "Propose it")) {
    await session.act("proposals", { type: "replace", seat });
  }
}

/** @param {Session} session */
export async function changeKeys(session) {
  const text = "The invite link and any secret link for spectators stop working. Players keep their seats.";
  if (!(await confirm("Make new links?", text, "Make new links"))) return;
  await post(`${session.path}/keys`);
  await session.sync();
  toast("The old links no longer work.");
}

/** The menu's entries. @param {Session} session @param {number | null} seat @returns {(Tool | false)[]} */
export function waysOut(session, seat) {
  const { game } = session;
  if (game.status !== "playing") return [];
  const mine = mySeats(game);
  const mayPropose = mine.length > 0 && (hasRivals(game) || !(game.rated || game.tournament));
  const hostSeated = game.seats.some((each) => each.player === game.host);
  const hostMayAbandon =
    game.host === me()?.id && !(hostSeated && (game.rated || game.tournament || hasRivals(game)));
  const awaited = game.waiting_on.filter((each) => !mine.includes(each) && !game.seats[each].bot);
  return [
    mayPropose &&
      !game.paused &&
      !game.tournament && { name: "Pause", act: () => session.act("proposals", { type: "pause" }) },
    ...(mine.length && !game.turn_seconds ? awaited : []).map((each) => ({
      name: `Replace ${labelOf(game.seats[each])}`,
      act: () => replace(session, each),
    })),
    seat !== null && mine.includes(seat) && { name: "Resign", act: () => resign(session, seat) },
    (mayPropose || hostMayAbandon) && { name: "Abandon", act: () => abandon(session) },
  ];
}

/** @param {Child} text @param {...Child} buttons */
const notice = (text, ...buttons) =>
  h("div.notice", { role: "alert" }, h("p", text), h("div.row.nowrap", buttons));

/**
 * @param {Pick<Game, "seats">} game A game or a campaign. @param {NonNullable<Game["proposal"]>} proposal
 * @param {string} noun @param {(route: string, body: object) => unknown} act
 */
export function proposalNotice(game, { id, type, seat, proposed_by, waiting_on }, noun, act) {
  const mine = mySeats(game);
  const asked = waiting_on.some((each) => mine.includes(each));
  const aboutMe = seat !== null && mine.includes(seat);
  /** @param {string} label @param {boolean} accept */
  const answer = (label, accept) =>
    h(
      "button",
      { class: accept && "primary", onclick: () => act("proposals/answer", { id, accept }) },
      label,
    );
  const what =
    seat === null
      ? `to ${type} the ${noun}${type === "abandon" ? ", with no result" : ""}.`
      : ["that a bot play for ", seatName(game.seats[seat]), "."];
  const waiting = [" Waiting for ", listed(waiting_on.map((each) => seatName(game.seats[each]))), "."];
  return notice(
    [
      seatName(game.seats[proposed_by]),
      " proposes ",
      what,
      aboutMe ? " Move to keep your seat." : !asked && waiting,
    ],
    asked && answer("Agree", true),
    mine.length > 0 && !aboutMe && answer(mine.includes(proposed_by) ? "Withdraw" : "Decline", false),
  );
}

/** What the bottom box says about pauses, proposals and lost seats. @param {Session} session */
export function wayOutNotices(session) {
  const { game } = session;
  if (game.status !== "playing") return null;
  const mine = mySeats(game);
  const staying = game.seats.filter((seat) => !seat.resigned);
  const inCampaign = game.tags.some((tag) => tag.startsWith("campaign:"));
  const mayClaim =
    game.seats.length > 1 && staying.length === 1 && mine.includes(staying[0].seat) && !inCampaign;
  return [
    game.proposal && proposalNotice(game, game.proposal, "game", (route, body) => session.act(route, body)),
    game.seats
      .filter((seat) => seat.can_return && seat.player === me()?.id)
      .map((seat) =>
        notice(
          ["A bot has taken over ", seatName(seat), " while you were away."],
          h(
            "button.primary",
            { onclick: () => session.act("return", { seat: seat.seat }) },
            "Take my seat back",
          ),
        ),
      ),
    mayClaim &&
      notice(
        "Everyone else has left. You can win now, or play on against the bots.",
        h("button.primary", { onclick: () => session.act("claim", {}) }, "Claim the win"),
      ),
  ];
}

/** In place of the table's decision, while the game is paused. @param {Session} session */
export const pausedBox = (session) =>
  h(
    "div.row",
    h(
      "p.grow",
      "No clock is running. Any player can resume the game.",
      session.game.rated && " Each other player's clock then waits up to 24 hours for their next move.",
    ),
    mySeats(session.game).length > 0 &&
      h("button.primary", { onclick: () => session.act("resume", {}) }, "Resume"),
  );
