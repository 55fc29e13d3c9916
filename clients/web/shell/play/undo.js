// Undo and Redo: when they are offered, whom they ask, and an open request.

/** @import { Entry, Game } from "../types.js" */
/** @import { Session } from "./session.js" */
import { entriesOf, Problem } from "../api.js";
import { h } from "../dom.js";
import { isMove, mySeats } from "../game-info.js";
import { me } from "../player.js";
import { confirm, dialog } from "../screen.js";
import { listed, seatName } from "../widgets.js";
import { isolated } from "../wording.js";
import { othersAgree } from "./shared-screen.js";

const SEAT_CHANGES = new Set(["seat_resigned", "seat_returned"]);
// The server refuses a player's fourth request with no move between.
const MOST_ASKS = 3;

/** @param {Entry} entry */
const changesPosition = (entry) => isMove(entry) || entry.command.type === "undo";

/** The entries that still stand and that an undo could reach, if this screen may ask for one. @param {Session} session */
function reachable({ game, entries }) {
  if (game.undo === "off" || game.status !== "playing" || game.paused || game.undo_request) return [];
  // A fork may have other seats than its original, so only its own moves are offered.
  const floor = entries.findLastIndex(
    ({ command, events }) => command.type === "fork" || SEAT_CHANGES.has(events.at(-1)?.type ?? ""),
  );
  return mySeats(game).length ? entries.slice(floor + 1).filter((entry) => !entry.undone_by) : [];
}

/** @param {Game} game */
const isAlone = (game) =>
  game.seats.every((each) => (each.bot && !each.can_return) || each.player === me()?.id);

/** Whether the others have said no, or been asked too often, since the position last changed. @param {Session} session */
function askedEnough({ game, entries }) {
  const since = entries.slice(entries.findLastIndex(changesPosition) + 1);
  const isMine = (/** @type {Entry} */ entry) => mySeats(game).includes(entry.seat ?? -1);
  const asks = since.filter((entry) => entry.command.type === "ask_undo" && isMine(entry));
  const refused = since.some(
    (entry) =>
      entry.command.type === "answer_undo" &&
      !entry.command.accept &&
      !isMine(entry) &&
      asks.some(({ version }) => version === entry.command.id),
  );
  return refused || asks.length >= MOST_ASKS;
}

/** Whether a move, and all since, are one seat's own and showed nothing hidden. @param {Session} session @param {Entry} move */
const isSafe = (session, move) =>
  session.entries
    .slice(move.version - 1)
    .filter((entry) => isMove(entry) && !entry.undone_by)
    .every(
      ({ seat, by, events }) =>
        seat === move.seat &&
        by === "player" &&
        !events.some(({ type }) => session.module.revealing?.has(type)),
    );

/** The last move of each seat at this screen, newest first, unless undoing it could only be refused. @param {Session} session */
function undoableMoves(session) {
  const moves = reachable(session).filter(isMove);
  const mayAsk = session.game.undo === "consent" && !askedEnough(session);
  return mySeats(session.game)
    .flatMap((seat) => moves.findLast((move) => move.seat === seat) ?? [])
    .filter((move) => mayAsk || isSafe(session, move))
    .sort((a, b) => b.version - a.version);
}

/** One standing order is one decision, so its moves are taken back together. @param {Session} session @param {Entry} move */
async function firstMoveOfOrder(session, move) {
  if (session.game.undo !== "consent") return move;
  const recent = reachable(session).filter((entry) => isMove(entry) && entry.version <= move.version);
  // A major event, such as a sale, ends whatever the order was for.
  const settles = (/** @type {Entry} */ entry) =>
    entry !== move && entry.events.some((event) => session.module.weight?.(event) === "major");
  const own = recent.slice(recent.findLastIndex(settles) + 1).filter(({ seat }) => seat === move.seat);
  const after = own[0].version - 1;
  // A shared screen has the spectator's log, which does not say what an order played.
  const log =
    session.shared && own.length > 1
      ? await entriesOf(session.game.id, { seat: move.seat, after })
      : session.entries.slice(after);
  return own[own.findLastIndex(({ version }) => !log[version - after - 1].via) + 1] ?? move;
}

/** @param {Session} session @param {Entry} move */
const quoted = ({ game }, move) => ["“", isolated(move.events[0].text, game.seats), "”"];

/** At a shared screen, the person who undoes another seat's move first says who they are. @param {Session} session @param {Entry[]} moves @returns {Promise<Entry | undefined>} */
const chooseMove = (session, moves) =>
  dialog("Who wants their move back?", (close) =>
    moves.map((move) =>
      h(
        "button.two-lines",
        { onclick: () => close(move) },
        h("b", "I am ", seatName(session.game.seats[move.seat ?? 0])),
        h("span", "Take back ", quoted(session, move)),
      ),
    ),
  );

/** @param {Session} session @param {Entry[]} moves */
async function undo(session, moves) {
  const { game } = session;
  const chosen =
    !session.shared || moves[0].seat === session.holder ? moves[0] : await chooseMove(session, moves);
  if (!chosen) return;
  const move = await firstMoveOfOrder(session, chosen);
  const body = { seat: move.seat, to: move.version - 1 };
  // A ruleset's folder need not say what reveals, so the server has the last word on what is safe.
  if (isSafe(session, move)) {
    try {
      return await session.act("undo", body);
    } catch (error) {
      if (!(error instanceof Problem && error.code === "undo_needs_consent" && game.undo === "consent"))
        throw error;
    }
  }
  const why = [
    ["This goes back to before ", quoted(session, move)],
    " Someone has moved since, or something hidden has been seen.",
  ];
  if (await mayAsk(session, move.seat, "Undo", why)) await session.act("undo", { ...body, ask: true });
}

/**
 * The server takes one player's seats for one person, so those who share this screen are asked here.
 * @param {Session} session @param {number | null} seat @param {string} action @param {import("../dom.js").Child} why
 */
async function mayAsk({ game }, seat, action, why) {
  if (!(await othersAgree(game, seat, action, why))) return false;
  const title = `Ask to ${action.toLowerCase()}?`;
  return isAlone(game) || confirm(title, [why, " The other players must agree."], "Ask them");
}

/** @param {Session} session @param {Entry} undone */
async function redo(session, undone) {
  if (await mayAsk(session, session.holder, "Redo", "The moves that the last undo took back return."))
    await session.act("undo", { seat: session.holder, to: undone.version - 1, ask: true });
}

/** @param {Session} session */
export function undoButtons(session) {
  const moves = undoableMoves(session);
  const latest = reachable(session).findLast(changesPosition);
  const [event] = latest?.events ?? [];
  const mayRedo =
    session.game.undo === "consent" && event?.type === "undone" && !event.restored && !askedEnough(session);
  return [
    moves.length > 0 &&
      h("button.quiet", { title: "Take back your last move", onclick: () => undo(session, moves) }, "Undo"),
    mayRedo &&
      latest &&
      h(
        "button.quiet",
        { title: "Bring back what was undone", onclick: () => redo(session, latest) },
        "Redo",
      ),
  ];
}

/** @param {Session} session */
export function undoRequest(session) {
  const { game, entries } = session;
  const request = game.undo_request;
  if (!request) return null;
  const asked = request.waiting_on.find((seat) => game.seats[seat].player === me()?.id);
  /** @param {string} label @param {number} seat @param {boolean} accept */
  const answer = (label, seat, accept) =>
    h(
      "button",
      {
        class: accept && "primary",
        onclick: () => session.act("undo/answer", { id: request.id, seat, accept }),
      },
      label,
    );
  const first = entries.slice(request.to).find((entry) => isMove(entry) && !entry.undone_by);
  const redoing = entries.slice(0, request.to).findLast(changesPosition)?.undone_by;
  const revealed = entries[request.id - 1]?.events.some((event) => event.revealed);
  return h(
    "div.notice",
    { role: "alert" },
    h(
      "p",
      seatName(game.seats[request.seat]),
      redoing
        ? " asks to bring back moves that were undone."
        : [" asks to undo", first ? [" back to before ", quoted(session, first)] : "."],
      revealed && " Something hidden has been seen since.",
      session.shared && asked !== undefined && [" This is for ", seatName(game.seats[asked]), " to answer."],
      asked === undefined && [
        " Waiting for ",
        listed(request.waiting_on.map((seat) => seatName(game.seats[seat]))),
        ".",
      ],
    ),
    asked !== undefined && [answer("Allow", asked, true), answer("Refuse", asked, false)],
    mySeats(game).includes(request.seat) && answer("Withdraw", request.seat, false),
  );
}
