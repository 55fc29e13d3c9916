// The bottom box of a live game: whose turn it is, the table's decision, undo, hints and clocks.

/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */
/** @import { Context, Table } from "./types.js" */
import { get, Problem, serverNow } from "./api.js";
import { h } from "./dom.js";
import { isolated } from "./frame.js";
import { plainOffers } from "./plain.js";
import { verdict } from "./results.js";
import { confirm } from "./screen.js";
import { isOver, mySeats } from "./session.js";
import { listed, seatName } from "./widgets.js";

const TABLE_COMMANDS = new Set([
  "create",
  "import",
  "fork",
  "join",
  "resign",
  "abandon",
  "undo",
  "ask_undo",
  "answer_undo",
]);
const SEAT_CHANGES = new Set(["import", "fork", "join", "resign"]);

/** The last decision made at this screen that an undo could reach. @param {Session} session */
function lastDecision({ game, entries }) {
  if (game.undo === "off" || game.status !== "playing" || game.undo_request) return undefined;
  const mine = mySeats(game);
  const last = entries.findLast(
    ({ command, seat, undone_by }) =>
      SEAT_CHANGES.has(command.type) ||
      (!undone_by && !TABLE_COMMANDS.has(command.type) && mine.includes(seat ?? -1)),
  );
  return last && !SEAT_CHANGES.has(last.command.type) ? last : undefined;
}

/** @param {Session} session @param {number | null} seat */
async function undo(session, seat) {
  const { game } = session;
  const mine = mySeats(game);
  const alone = game.seats.every((each) => each.bot || mine.includes(each.seat));
  try {
    await session.act("undo", { seat, ask: alone && game.undo === "consent" });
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
  const asked = request.waiting_on.find((seat) => mine.includes(seat));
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
  const first = entries.slice(request.to).find((entry) => !entry.undone_by)?.events[0]?.text;
  const revealed = entries[request.id - 1]?.events.some((event) => event.revealed);
  return h(
    "div.notice",
    { role: "alert" },
    h(
      "p",
      seatName(game.seats[request.seat]),
      " asks to undo",
      first ? [" back to before “", isolated(first, game.seats), "”"] : ".",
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

/** @param {string} deadline */
function clock(deadline) {
  const left = Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000));
  const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
  const text = hours ? `${hours} h ${minutes} min` : `${minutes}:${`${left % 60}`.padStart(2, "0")}`;
  return h("span.clock", { role: "timer", class: left <= 10 && "urgent" }, `${text} left`);
}

/** @param {Session} session @param {Context} context */
function whoseTurn(session, context) {
  const { game, seat, myTurn } = context;
  if (isOver(game)) return h("span.verdict", verdict(context));
  const deadline = game.live?.deadlines.find((each) => !myTurn || each.seat === seat)?.at;
  const waited = game.waiting_on.map((each) => seatName(game.seats[each]));
  return [
    myTurn && seat !== null
      ? [h("span.your-turn", "Your turn"), seatName(game.seats[seat])]
      : h("span.thinking", listed(waited), waited.length > 1 ? " are thinking" : " is thinking"),
    deadline && clock(deadline),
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
      h("bdi", session.game.seats[seat].name),
    ),
  );

/**
 * @param {Session} session @param {Context} context @param {Table} table
 * @param {{ decision: Child, actions: Child, busy: boolean }} parts
 */
export function decisionBox(session, context, table, { decision, actions, busy }) {
  const { game, myTurn, draft } = context;
  const last = lastDecision(session);
  const body = [
    h(
      "div.decision-head",
      h("h2.turn", { "aria-live": "polite" }, whoseTurn(session, context)),
      h(
        "div.row",
        actions,
        myTurn &&
          !game.rated &&
          h("button.quiet", { onclick: () => askForHint(session, context, table) }, "Hint"),
        last &&
          h(
            "button.quiet",
            { title: "Take back your last move", onclick: () => undo(session, last.seat) },
            "Undo",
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
      decision === undefined ? plainOffers(context) : decision,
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
