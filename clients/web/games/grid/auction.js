// The decisions of the bidding phase.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Offer } from "../../shell/types.js" */
/** @import { Typed } from "../../shell/widgets.js" */
/** @import { Auction, Content, Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { afterDraw } from "../../shell/screen.js";
import { fault, inRange, seatName, setter, stepper, tip } from "../../shell/widgets.js";
import { plantCard, plantWords } from "./cards.js";
import { formFor } from "./form.js";
import { isBarred, phaseNotes, spacesOf } from "./local.js";
import { districts, offerOf, plantOf } from "./words.js";

/** @param {Grid} grid @param {Offer} offer */
export function choosePlant({ draft }, offer) {
  Object.assign(draft, { plant: offer.plant, amount: offer.min });
  // The bid comes next. On a touch screen its field would bring up a keyboard, which the steppers make needless.
  const next = matchMedia("(pointer: coarse)").matches ? ".row > button" : ":is(input, .row > button)";
  afterDraw(() =>
    /** @type {HTMLElement | null} */ (document.querySelector(`.grid-decision ${next}`))?.focus(),
  );
}

/** The money is said even with tips off, since a phone does not show it elsewhere. @param {number} money @param {...Child} advice */
const purse = (money, ...advice) => tip(`You have $${money}. `, advice) || h("p.tip", `You have $${money}.`);

/** @param {Content} content */
const cheapestStart = (content) =>
  Math.min(...content.cities.filter((city) => !city.foreign).map((city) => spacesOf(content, city)[0].cost));

/** @param {Grid} grid @param {string} label */
function pass(grid, label) {
  const offer = offerOf(grid, "pass");
  return (
    offer &&
    h(
      "button",
      {
        type: "button",
        class: grid.hint?.type === "pass" && "primary",
        title: offer.text,
        onclick: () => grid.send(offer.example),
      },
      label,
    )
  );
}

/** Why an amount cannot be bid, if it cannot. @param {Typed} amount @param {number} min @param {number} max */
function bidFault(amount, min, max) {
  if (inRange(amount, min, max)) return "";
  if (!Number.isInteger(amount)) return `Bid a whole number from $${min} to $${max}.`;
  return +amount < min ? `The lowest bid is $${min}.` : `You have only $${max}.`;
}

/** @param {Grid} grid @param {number} plant */
function limitWarning({ content, state, seat }, plant) {
  const held = state.companies[seat ?? 0].plants.filter((each) => !plantOf(content, each).mine);
  const full = !plantOf(content, plant).mine && held.length >= content.tables.plant_limit;
  return full && h("p.caution", `You hold ${held.length} plants, so winning this one means scrapping one.`);
}

/** @param {Grid} grid */
export function openAuction(grid) {
  const { content, state, draft, seat } = grid;
  const offers = grid.offers.filter((offer) => offer.type === "open_auction");
  const chosen = offers.find((offer) => offer.plant === draft.plant);
  const mine = state.companies[seat ?? 0];
  const cards = offers.map((offer) =>
    plantCard(content, offer.plant, {
      look: ["small"],
      pressed: offer === chosen,
      badge: offer.min < offer.plant && `from $${offer.min}`,
      onclick: () => choosePlant(grid, offer),
    }),
  );
  const fixed = chosen && (chosen.unopposed || chosen.min === chosen.max);
  const bid = fixed ? chosen.min : draft.amount;
  const wrong = chosen && bidFault(bid, chosen.min, chosen.max);
  const command = chosen && !wrong && { type: "open_auction", plant: chosen.plant, bid };
  const label = !command
    ? "Start auction"
    : chosen.unopposed
      ? `Buy for $${bid}`
      : `Start auction at $${bid}`;
  const { props, button } = formFor(grid, command, label, grid.hint?.type !== "pass");
  return h(
    "form.grid-decision",
    props,
    h("div.hand", cards),
    h(
      "div.ask",
      chosen
        ? h(
            "p",
            h("b", plantOf(content, chosen.plant).name),
            ` ${plantWords(content, plantOf(content, chosen.plant))}.`,
          )
        : h(
            "p",
            state.special?.second_purchase === seat &&
              `Winning the ${content.labels.rebate} lets you buy again. `,
            h("b", "Choose a plant to auction"),
            offerOf(grid, "pass") ? ", or pass." : ". You must buy one.",
          ),
      h(
        "div.row",
        chosen &&
          !fixed &&
          stepper("First bid", draft.amount, chosen.min, chosen.max, setter(draft, "amount")),
        button,
        pass(grid, "Pass"),
      ),
      fault(wrong),
      chosen && limitWarning(grid, chosen.plant),
      purse(
        mine.money,
        mine.plants.length
          ? `Your plants can power ${mine.capacity}, and you own ${districts(content, mine.cities.length)}.`
          : `Keep some for fuel and your first ${content.labels.districts}, which cost $${cheapestStart(content)} and up.`,
      ),
      phaseNotes(grid),
    ),
  );
}

/** @param {Grid} grid @param {Auction} auction */
function bidders({ game }, { bidders: seats, leader, bid, sealed, answered }) {
  /** @param {number} seat */
  const standing = (seat) =>
    sealed ? (answered.includes(seat) ? "✓ answered" : "deciding") : seat === leader && `leads at $${bid}`;
  return h(
    "ul.bidders",
    { "aria-label": "Still bidding" },
    seats.map((seat) =>
      h(
        "li",
        { key: seat, class: !sealed && seat === leader && "leader" },
        seatName(game.seats[seat]),
        standing(seat) && h("b", standing(seat)),
      ),
    ),
  );
}

/** An auction as anyone sees it, with the controls of a seat that is in it. @param {Grid} grid @param {Auction} auction */
export function bidding(grid, auction) {
  const { content, draft, game, seat, order } = grid;
  const offer = offerOf(grid, "bid") ?? offerOf(grid, "sealed_bid");
  const standing = game.live?.standing_order;
  const money = seat === null ? 0 : grid.state.companies[seat].money;
  // Out of turn there is no offer, but a bidder may still leave an order.
  const mayOrder =
    !auction.sealed &&
    seat !== null &&
    auction.bidders.includes(seat) &&
    money > auction.bid &&
    !isBarred(grid, auction.plant) &&
    !game.seats[seat].bot;
  const [min, max] = offer ? [offer.min, offer.max] : [auction.bid + 1, money];
  const amount = draft.amount ?? min;
  const asking = Boolean(offer || (mayOrder && !standing));
  const wrong = asking && bidFault(amount, min, max);
  const { props, button } = formFor(
    grid,
    offer && !wrong && { type: offer.type, amount },
    wrong ? "Bid" : `Bid $${amount}${auction.sealed ? " in secret" : ""}`,
    grid.hint?.type !== "pass",
  );
  return h(
    "form.grid-decision.bidding",
    props,
    h(
      "div.hand.lot",
      plantCard(content, auction.plant, { rebate: grid.state.plant_market.rebate === auction.plant }),
    ),
    h(
      "div.ask",
      bidders(grid, auction),
      h(
        "div.row",
        asking && stepper("Your bid", amount, min, max, setter(draft, "amount")),
        offer && button,
        pass(grid, auction.sealed ? "Pass" : "Drop out"),
        standing
          ? [
              h("span", `Bidding for you up to $${standing.amount}.`),
              h("button", { type: "button", onclick: () => order(null) }, "Stop"),
            ]
          : mayOrder &&
              h(
                "button.quiet",
                {
                  type: "button",
                  title: "Raises for you by $1 at a time, then drops out",
                  key: "order",
                  "aria-disabled": Boolean(wrong),
                  onclick: () => !wrong && order({ type: "bid_up_to", amount }),
                },
                wrong ? "Bid for me" : `Bid up to $${amount} for me`,
              ),
      ),
      fault(wrong),
      asking && limitWarning(grid, auction.plant),
      offer &&
        purse(
          money,
          auction.sealed
            ? "The highest bid wins, and pays the least that would still have won."
            : "If you drop out you can still buy another plant this round.",
        ),
    ),
  );
}
