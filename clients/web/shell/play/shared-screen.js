// Pass-and-play has one rule: a seat's secrets and moves belong to its person. The screen shows a seat's view once
// that person has taken it, and whatever else would show or change them needs that person's agreement.

/** @import { Child } from "../dom.js" */
/** @import { Game } from "../types.js" */
import { h } from "../dom.js";
import { mySeats, sharesScreen } from "../game-info.js";
import { dialog } from "../screen.js";
import { checkbox, labelOf, seatName } from "../widgets.js";

/**
 * Whose view to show next, and whether the screen must first be handed to them.
 * @param {Game} game @param {number | null} held The seat that holds the screen now. @param {boolean} secrets
 */
export function nextHolder(game, held, secrets) {
  const mine = game.status === "playing" ? mySeats(game) : [];
  const due = mine.filter((seat) => game.waiting_on.includes(seat));
  const holder = mine.find((seat) => seat === held) ?? null;
  const seat = due.length && !due.some((each) => each === holder) ? due[0] : holder;
  return { seat, handOver: seat !== null && seat !== holder && secrets };
}

/** @param {Game} game @param {number} seat @param {Child} clock @param {() => unknown} take */
export const handOverView = (game, seat, clock, take) =>
  h(
    "div.hand-over",
    h("h2", "Pass the screen to ", seatName(game.seats[seat])),
    h("p", "What comes next is for their eyes only."),
    clock,
    h("button.primary", { onclick: take }, h("span", "I am ", h("bdi", labelOf(game.seats[seat])))),
  );

/**
 * Asks each other person who plays at this screen. It is true at once if there is nobody to ask.
 * @param {Game} game @param {number | null} asker @param {string} action A button's words. @param {Child} why
 * @returns {Promise<boolean>}
 */
export async function othersAgree(game, asker, action, why) {
  const others = sharesScreen(game) ? mySeats(game).filter((seat) => seat !== asker) : [];
  if (!others.length) return true;
  const agreed = new Set();
  const answer = await dialog(`${action}?`, (close) => [
    h("p", why, " The others at this screen must agree."),
    others.map((seat) =>
      checkbox([seatName(game.seats[seat]), " agrees"], agreed.has(seat), (on) =>
        on ? agreed.add(seat) : agreed.delete(seat),
      ),
    ),
    h(
      "div.row.end",
      h("button", { onclick: () => close(false) }, "Cancel"),
      h("button.primary", { disabled: agreed.size < others.length, onclick: () => close(true) }, action),
    ),
  ]);
  return Boolean(answer);
}
