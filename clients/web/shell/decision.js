// The bottom box of a live game: whose turn it is, the table's decision, undo, hints and clocks.

/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */
/** @import { Context, Entry, Game, Table } from "./types.js" */
import { get, me, Problem, serverNow } from "./api.js";
import { h } from "./dom.js";
import { isolated } from "./frame.js";
import { plainOffers } from "./plain.js";
import { verdict } from "./results.js";
import { confirm } from "./screen.js";
import { isMove, isOver, mySeats } from "./session.js";
import { pausedBox, wayOutNotices } from "./ways-out.js";
import { labelOf, listed, seatName } from "./widgets.js";

const SEAT_CHANGES = new Set(["seat_resigned", "seat_returned"]);

/** @param {Entry} entry */
const changesPosition = (entry) => isMove(entry) || entry.command.type === "undo";

/** The entries that still stand and that an undo could reach, if this screen may ask for one. @param {Session} session */
function undoable({ game, entries }) {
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

/** Brings back what an undo took. @param {Session} session @param {Entry} undone */
async function redo(session, undone) {
  const text = "The moves that the last undo took back return if the other players agree.";
  if (isAlone(session.game) || (await confirm("Ask to redo?", text, "Ask them"))) {
    await session.act("undo", { to: undone.version - 1, ask: true });
  }
}

/** @param {Session} session @param {number | null} seat */
async function undo(session, seat) {
  const { game } = session;
  try {
    await session.act("undo", { seat, ask: isAlone(game) && game.undo === "consent" });
  } catch (error) {
    if (!(error instanceof Problem && error.code === "undo_needs_consent" && game.undo === "consent"))
      throw error;
    const text = "Someone has moved since, or something was revealed, so the other players must agree.";
    if (await confirm("Ask to undo?", text, "Ask them")) await session.act("undo", { seat, ask: true });
  }
}

/** @param {Session} session */
function undoRequest(session) {
  const { game, entries } = session;
  const request = game.undo_request;
  if (!request) return null;
  const mine = mySeats(game);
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
  const first = entries.slice(request.to).find((entry) => isMove(entry) && !entry.undone_by)?.events[0]?.text;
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
        : [" asks to undo", first ? [" back to before “", isolated(first, game.seats), "”"] : "."],
      revealed && " Something hidden has been seen since.",
      asked === undefined && [
        " Waiting for ",
        listed(request.waiting_on.map((seat) => seatName(game.seats[seat]))),
        ".",
      ],
    ),
    asked !== undefined && [answer("Allow", asked, true), answer("Refuse", asked, false)],
    mine.includes(request.seat) && answer("Withdraw", request.seat, false),
  );
}

/** @param {number} seconds */
function timeText(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** @param {string} deadline @param {number} bankMs The part of the time that is the seat's reserve. */
function clock(deadline, bankMs) {
  const left = Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000));
  const bank = Math.ceil(bankMs / 1000);
  const extra =
    left > bank
      ? `${timeText(left - bank)} + ${timeText(bank)} extra`
      : `${timeText(left)} of extra time left`;
  return h(
    "span.clock",
    { role: "timer", class: left <= 10 && "urgent" },
    bank ? extra : `${timeText(left)} left`,
  );
}

/** @param {Session} session @param {Context} context */
function whoseTurn(session, context) {
  const { game, seat, myTurn } = context;
  if (isOver(game)) return h("span.verdict", verdict(context));
  if (game.paused) return "Paused";
  const deadline = game.live?.deadlines.find((each) => !myTurn || each.seat === seat);
  const waited = game.waiting_on.map((each) => seatName(game.seats[each]));
  return [
    myTurn && seat !== null
      ? [h("span.your-turn", "Your turn"), seatName(game.seats[seat])]
      : h("span.thinking", listed(waited), waited.length > 1 ? " are thinking" : " is thinking"),
    deadline && clock(deadline.at, game.banks_ms?.[deadline.seat] ?? 0),
    !mySeats(game).length && h("span.tag", "Watching"),
    session.stream.offline && h("span.tag.warning", { role: "status" }, "Reconnecting…"),
  ];
}

/** @param {Session} session @param {Context} context @param {Table} table */
async function askForHint(session, context, table) {
  const advice = await get(`${session.path}/advice`, { seat: context.seat });
  if (advice.prompt !== context.game.you?.prompt) return;
  context.draft.hint = advice;
  table.adopt?.(advice.command, context);
}

/** @param {Session} session @param {number} seat */
const handOver = (session, seat) =>
  h(
    "div.hand-over",
    h("h2", "Pass the screen to ", seatName(session.game.seats[seat])),
    h("p", "What comes next is for their eyes only."),
    h(
      "button.primary",
      { onclick: () => session.takeScreen(seat) },
      "I am ",
      h("bdi", labelOf(session.game.seats[seat])),
    ),
  );

/**
 * @param {Session} session @param {Context} context @param {Table} table
 * @param {{ decision: Child, actions: Child, busy: boolean }} parts
 */
export function decisionBox(session, context, table, { decision, actions, busy }) {
  const { game, myTurn, draft } = context;
  const [standing, mine] = [undoable(session), mySeats(game)];
  const last = standing.findLast((entry) => isMove(entry) && mine.includes(entry.seat ?? -1));
  const latest = standing.findLast(changesPosition);
  const undone =
    game.undo === "consent" && latest?.events[0].type === "undone" && !latest.events[0].restored && latest;
  const body = [
    h(
      "div.decision-head",
      h("h2.turn", { "aria-live": "polite" }, whoseTurn(session, context)),
      h(
        "div.row",
        actions,
        myTurn &&
          game.advice &&
          h("button.quiet", { onclick: () => askForHint(session, context, table) }, "Hint"),
        last &&
          h(
            "button.quiet",
            { title: "Take back your last move", onclick: () => undo(session, last.seat) },
            "Undo",
          ),
        undone &&
          h(
            "button.quiet",
            { title: "Bring back what was undone", onclick: () => redo(session, undone) },
            "Redo",
          ),
      ),
    ),
    myTurn &&
      draft.hint &&
      h(
        "div.notice.hint",
        { role: "status" },
        h("p", isolated(draft.hint.reason, game.seats)),
        h("button", { onclick: () => context.send(draft.hint.command) }, "Do that"),
      ),
    h(
      "div.decision-body",
      { key: game.you?.prompt },
      game.paused ? pausedBox(session) : decision === undefined ? plainOffers(context) : decision,
    ),
  ];
  return h(
    "section.decision",
    {
      "aria-label": "Your decision",
      "aria-busy": busy,
      tabindex: 0,
      class: myTurn && "mine",
      "data-prompt": myTurn && `${context.seat}:${game.you?.prompt}`,
      ref: ignoreDoubleClicks,
    },
    session.stream.lost &&
      h("p.notice", { role: "alert" }, `This game can no longer be followed. ${session.stream.lost}`),
    undoRequest(session),
    wayOutNotices(session),
    session.handOver === null ? body : handOver(session, session.handOver),
  );
}

/** Stops the second click of a double click from answering the next decision. @param {HTMLElement} box */
function ignoreDoubleClicks(box) {
  let prompt = box.dataset.prompt;
  const guard = (/** @type {MouseEvent} */ event) => {
    if (event.detail === 2 && prompt !== box.dataset.prompt) {
      event.preventDefault();
      event.stopPropagation();
    }
    prompt = box.dataset.prompt;
  };
  box.addEventListener("click", guard, true);
}
