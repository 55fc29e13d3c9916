// Questions about a game and its log that several pages ask.

/** @import { Entry, Game, GameModule, Seat } from "./types.js" */
import { me } from "./player.js";

/** The seats of this browser's player, with any that have resigned. @param {Pick<Game, "seats">} game */
export const ownSeats = (game) => game.seats.filter((seat) => seat.player && seat.player === me()?.id);

/** The seats that this browser's player controls. @param {Pick<Game, "seats">} game */
export const mySeats = (game) => ownSeats(game).flatMap(({ seat, bot }) => (bot ? [] : [seat]));

/** Whether this browser's player hosts the game, has a seat, or has one kept. @param {Game} game */
export const isMember = ({ host, seats }) =>
  [host, ...seats.flatMap((seat) => [seat.player, seat.kept_for])].includes(me()?.id ?? "");

/** Whether several people play at this screen. One who has resigned is still in the room. @param {Game} game */
export const sharesScreen = (game) => ownSeats(game).length > 1;

/** The host, or the first person still playing once the host has resigned. @param {Game} game */
export function actingHost({ host, seats }) {
  const own = seats.filter((seat) => seat.player === host);
  if (!own.length || own.some((seat) => !seat.resigned)) return host;
  return seats.find((seat) => seat.player && !seat.bot)?.player ?? host;
}

/** Whether the API gives this player the record, which audits and forks also need. @param {Game} game */
export function mayHaveRecord(game) {
  const people = game.seats.filter((seat) => !seat.bot || seat.can_return).map((seat) => seat.player);
  const alone = (people.length ? people : [game.host]).every((player) => player === me()?.id);
  return game.status === "finished" ? !game.live?.sealed : !game.rated && !game.tournament && alone;
}

export const UNDO_COMMANDS = ["undo", "ask_undo", "answer_undo"];
const TABLE_COMMANDS = new Set([
  ...["create", "import", "fork", "join", "decline_seat", "remove_seat", "fill_seat"],
  ...["resign", "return_to_seat", "claim_win", "abandon"],
  ...["make_proposal", "answer_proposal", "resume_game", ...UNDO_COMMANDS],
]);

/** Whether an entry is a move in the game, rather than a matter of the table. @param {Entry} entry */
export const isMove = (entry) => !TABLE_COMMANDS.has(entry.command.type);

/** Whether a game or a campaign has ended. @param {{ status: string }} view */
export const isOver = ({ status }) => status === "finished" || status === "abandoned";

/** The game with its seats in the colours that its ruleset prints, if it has any. @param {Game} game @param {any} content @param {GameModule} module */
export function inOwnColours(game, content, module) {
  const colours = module.seatColours?.(content);
  /** @param {Seat} seat */
  const recoloured = (seat) => ({ ...seat, colour: colours?.[seat.seat] ?? seat.colour });
  return colours ? { ...game, seats: game.seats.map(recoloured) } : game;
}
