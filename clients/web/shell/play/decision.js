// The bottom box of a live game: the news, whose turn it is, clocks, and the table's decision.

/** @import { Child } from "../dom.js" */
/** @import { Context } from "../types.js" */
/** @import { ContextSource } from "./context.js" */
/** @import { Session } from "./session.js" */
import { duration, timeLeft } from "../clock.js";
import { h } from "../dom.js";
import { isMember, isOver, mySeats } from "../game-info.js";
import { plainOffers } from "../plain.js";
import { refusedNotice } from "../player.js";
import { verdict } from "../results.js";
import { listed, seatName } from "../widgets.js";
import { latestLines, setbacks } from "./news.js";
import { handOverView } from "./shared-screen.js";
import { undoButtons, undoRequest } from "./undo.js";
import { pausedBox, wayOutNotices } from "./ways-out.js";

/** @param {Session} session @param {Context} context */
function whoseTurn(session, context) {
  const { game, seat, myTurn } = context;
  if (isOver(game)) return h("span.verdict", verdict(context));
  if (game.paused) return "Paused";
  const waited = game.waiting_on.map((each) => seatName(game.seats[each]));
  return [
    myTurn && seat !== null
      ? [h("span.your-turn", "Your turn"), session.shared && seatName(game.seats[seat])]
      : h("span.thinking", listed(waited), waited.length > 1 ? " are thinking" : " is thinking"),
    // A delayed game's deadlines are long past.
    (isMember(game) || !game.watch_delay_seconds) &&
      timeLeft(game, myTurn && seat !== null ? [seat] : game.waiting_on),
    !mySeats(game).length && h("span.tag", "Watching"),
    !isMember(game) &&
      game.watch_delay_seconds > 0 &&
      h("span.tag", `Delayed by ${duration(game.watch_delay_seconds)}`),
    session.stream.offline && h("span.tag.warning", { role: "status" }, "Reconnecting…"),
  ];
}

/** A dialog covers the bottom box, so it repeats a clock that runs for this screen. @param {Session} session */
export function clockOverDialogs({ game }) {
  const clock = timeLeft(game, mySeats(game));
  return clock && h("p.sheet-banner", h("b", "Your clock is running:"), " ", clock);
}

/**
 * @param {ContextSource} source @param {Context} context
 * @param {{ decision: Child, actions: Child, tellsMoves?: boolean }} parts
 */
export function decisionBox(source, context, { decision, actions, tellsMoves }) {
  const { session, hints } = source;
  const { game, myTurn } = context;
  const { handOver } = session;
  const hint = hints.view(context);
  const body = [
    h(
      "div.decision-head",
      h("h2.turn", { "aria-live": "polite" }, whoseTurn(session, context)),
      h(
        "div.row",
        actions,
        myTurn && game.advice && h("button.quiet", { onclick: () => hints.ask(context) }, "Hint"),
        undoButtons(session),
      ),
    ),
    hint,
    h(
      "div.decision-body",
      { key: source.draftName(context), tabindex: myTurn ? null : 0 },
      game.paused ? pausedBox(session) : decision === undefined ? plainOffers(context) : decision,
    ),
  ];
  return h(
    "section.decision",
    {
      "aria-label": "Your decision",
      "aria-busy": source.busy,
      tabindex: 0,
      class: myTurn && "mine",
      "data-prompt": myTurn && `${context.seat}:${game.you?.prompt}`,
      ref: ignoreDoubleClicks,
    },
    refusedNotice(),
    session.stream.lost &&
      h("p.notice", { role: "alert" }, `This game can no longer be followed. ${session.stream.lost}`),
    !hint && !isOver(game) && latestLines(context, session.module, !tellsMoves),
    setbacks(session),
    undoRequest(session),
    wayOutNotices(session),
    handOver === null
      ? body
      : [
          handOverView(game, handOver, timeLeft(game, [handOver]), () => session.takeScreen(handOver)),
          h("div.row.centred", undoButtons(session)),
        ],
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
