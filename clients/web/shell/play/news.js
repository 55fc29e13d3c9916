// What has happened since the player last moved, for those who do not have the log in sight.

/** @import { Child } from "../dom.js" */
/** @import { Context, Entry, GameModule } from "../types.js" */
/** @import { Session } from "./session.js" */
import { TIMEOUTS_TO_RESIGN } from "../clock.js";
import { h } from "../dom.js";
import { draftOf } from "../drafts.js";
import { isMove, mySeats, UNDO_COMMANDS } from "../game-info.js";
import { seatName } from "../widgets.js";
import { isolated, madeBy, sentenceOf, timeoutMove } from "../wording.js";

// How far back the news goes for a spectator, or for a player who has been away.
const MOST_ENTRIES = 30;

/** @param {Entry} entry @param {number | null} seat */
const isByHand = (entry, seat) =>
  isMove(entry) && entry.seat === seat && entry.by === "player" && !entry.via && !entry.undone_by;

/**
 * The newest line of the log, after the last major ones since this seat's move. A narrow screen shows them.
 * @param {Context} context @param {GameModule} module @param {boolean} moves False leaves moves to the table.
 */
export function latestLines({ entries, game, seat }, module, moves) {
  const recent = entries.slice(-MOST_ENTRIES).filter((entry) => !entry.undone_by);
  const since = recent.slice(
    Math.max(
      0,
      recent.findLastIndex((entry) => isByHand(entry, seat) || entry.command.type === "undo"),
    ),
  );
  const lines = since
    .filter((entry) => (isMove(entry) ? moves : entry.seat !== null || entry.command.type === "undo"))
    .filter(({ command }) => !/^(join|ask_|answer_|make_)/.test(command.type))
    .flatMap((entry) =>
      entry.events.map((event, i) => ({ entry, event, first: !i, weight: module.weight?.(event) })),
    )
    .filter(({ event, weight }) => event.text && (!weight || weight === "major"));
  const earlier = lines.slice(0, -1);
  const majors = earlier.filter(({ weight }) => weight === "major");
  const shown = [...(majors.length ? majors.slice(-2) : earlier.slice(-1)), ...lines.slice(-1)];
  return (
    shown.length > 0 &&
    h(
      "p.news",
      shown.map(({ entry, event, first, weight }) => [
        h(
          weight ? "b" : "span",
          isolated(sentenceOf(event), game.seats),
          first && isMove(entry) && madeBy(entry, game),
        ),
        module.note?.(event, entry),
        " ",
      ]),
    )
  );
}

/** @typedef {{ version: number, text: Child }} Item `version` is the entry that it tells of. */

/** @param {Session} session @param {number} seat @returns {Item | false} */
function timeouts({ game, entries, shared }, seat) {
  const own = entries.filter((entry) => isMove(entry) && entry.seat === seat && !entry.undone_by);
  const returned = entries.findLast(
    (entry) => entry.command.type === "return_to_seat" && entry.seat === seat,
  );
  const missed = own
    .slice(own.findLastIndex(({ by }) => by !== "clock") + 1)
    .filter(({ version }) => version > (returned?.version ?? 0));
  const [last, left] = [missed.at(-1), TIMEOUTS_TO_RESIGN - missed.length];
  if (!last || left < 1) return false;
  const text = [
    shared ? [seatName(game.seats[seat]), " ran"] : "You ran",
    ` out of time, so ${timeoutMove(game)}: “`,
    isolated(last.events[0].text, game.seats),
    `” ${left === 1 ? "Once more" : `${left} more times`} in a row loses the seat.`,
  ];
  return { version: last.version, text };
}

/** How the last request to undo ended, unless it was granted or this screen ended it. @param {Session} session @returns {Item | false} */
function endOfUndoRequest({ game, entries }) {
  const request = entries.findLast(({ command }) => command.type === "ask_undo");
  if (!request || game.undo_request) return false;
  const end = entries
    .slice(request.version)
    .find(
      ({ command, events }) =>
        (UNDO_COMMANDS.includes(command.type) ? !command.accept : !command.type.endsWith("_proposal")) ||
        events.some(({ type }) => type === "game_paused"),
    );
  if (!end || end.command.type === "undo") return false;
  const { version, seat, command } = end;
  if (command.type !== "answer_undo") {
    const why = isMove(end) ? ", because a move was made" : "";
    return { version, text: `The request to undo has lapsed${why}.` };
  }
  if (seat === null || mySeats(game).includes(seat)) return false;
  const did = seat === request.seat ? "withdrew the request to undo" : "refused the undo";
  return { version, text: [seatName(game.seats[seat]), ` ${did}.`] };
}

/** @param {Session} session @returns {Item | false} */
function endOfProposal({ game, entries }) {
  const answer = entries.findLast(({ command }) => command.type.endsWith("_proposal"));
  if (answer?.command.accept !== false || mySeats(game).includes(answer.seat ?? -1)) return false;
  return { version: answer.version, text: isolated(answer.events[0].text, game.seats) };
}

/** Timeouts and refusals, each until it is closed or the player has moved after it. @param {Session} session */
export function setbacks(session) {
  const { game, entries } = session;
  const mine = mySeats(game);
  if (game.status !== "playing" || !mine.length) return null;
  const { closed } = draftOf(`${game.id} notices`, { closed: new Set() });
  const moved = entries.findLast((entry) => mine.some((seat) => isByHand(entry, seat)))?.version ?? 0;
  const answers = [endOfUndoRequest(session), endOfProposal(session)].map(
    (item) => item && item.version >= moved && item,
  );
  return [...mine.map((seat) => timeouts(session, seat)), ...answers].map(
    (item) =>
      item &&
      !closed.has(item.version) &&
      h(
        "div.notice.setback",
        { role: "status" },
        h("p", item.text),
        h("button.quiet.close", { "aria-label": "Dismiss", onclick: () => closed.add(item.version) }, "×"),
      ),
  );
}
