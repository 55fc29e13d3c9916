// The decisions of the bidding phase.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Offer } from "../../shell/types.js" */
/** @import { Auction, Content, Fuel, Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { afterDraw } from "../../shell/screen.js";
import { seatName, select, setter, stepper, tip } from "../../shell/widgets.js";
import { plantCard, plantWords } from "./cards.js";
import { isBarred, phaseNotes, spacesOf } from "./local.js";
import { districts, fuelWords, offerOf, plantOf } from "./words.js";

/** @param {Grid} grid @param {Offer} offer */
export function choosePlant({ draft }, offer) {
  Object.assign(draft, { plant: offer.plant, amount: offer.min });
  // The bid comes next. On a touch screen its field would bring up a keyboard, which the steppers make needless.
  const next = matchMedia("(pointer: coarse)").matches ? ".primary" : ":is(input, .primary)";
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
    h("button", { type: "button", title: offer.text, onclick: () => grid.send(offer.example) }, label)
  );
}

/** @param {Grid} grid */
export function openAuction(grid) {
  const { content, state, draft, send, seat } = grid;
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
  const onsubmit = () =>
    chosen && send({ type: "open_auction", plant: chosen.plant, bid: fixed ? chosen.min : draft.amount });
  return h(
    "form.grid-decision",
    { onsubmit },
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
        h(
          "button.primary",
          { disabled: !chosen },
          chosen?.unopposed ? `Buy for $${chosen.min}` : "Start auction",
        ),
        pass(grid, "Pass"),
      ),
      purse(
        mine.money,
        mine.plants.length
          ? `Your plants can power ${mine.capacity}, and you own ${districts(content, mine.cities.length)}.`
          : `Keep some for fuel and your first ${content.labels.districts}, which cost $${cheapestStart(content)} and up.`,
        chosen &&
          !plantOf(content, chosen.plant).mine &&
          mine.plants.filter((plant) => !plantOf(content, plant).mine).length >= content.tables.plant_limit &&
          " Buying means scrapping an older plant.",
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
  const { content, draft, game, seat, send, order } = grid;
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
  const amount = Math.min(max, Math.max(min, draft.amount ?? 0));
  return h(
    "form.grid-decision.bidding",
    { onsubmit: () => offer && send({ type: offer.type, amount }) },
    h("div.hand.lot", plantCard(content, auction.plant)),
    h(
      "div.ask",
      bidders(grid, auction),
      h(
        "div.row",
        (offer || (mayOrder && !standing)) && stepper("Your bid", amount, min, max, setter(draft, "amount")),
        offer && h("button.primary", `Bid $${amount}`, auction.sealed && " in secret"),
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
                  onclick: () => order({ type: "bid_up_to", amount }),
                },
                `Bid up to $${amount} for me`,
              ),
      ),
      offer &&
        purse(
          money,
          auction.sealed
            ? "The highest bid wins and pays the second highest."
            : "If you drop out you can still buy another plant this round.",
        ),
    ),
  );
}

/** @param {Grid} grid */
export function scrap(grid) {
  const { content, state, draft, send, offers } = grid;
  const chosen = offers.find((offer) => offer.plant === draft.scrap);
  /** @type {Fuel[]} */
  const holdings = chosen?.keep_fuel ?? [];
  const stored = state.companies[grid.seat ?? 0].stored;
  const cards = offers.map((offer) =>
    plantCard(content, offer.plant, {
      look: ["small"],
      stored: stored.find(({ plant }) => plant === offer.plant)?.fuel,
      pressed: offer === chosen,
      onclick: () => Object.assign(draft, { scrap: offer.plant, keep: 0 }),
    }),
  );
  return h(
    "form.grid-decision",
    {
      onsubmit: () =>
        chosen && send({ type: "scrap_plant", plant: chosen.plant, keep_fuel: holdings[draft.keep] }),
    },
    h("div.hand", cards),
    h(
      "div.ask",
      h("p", h("b", "Choose a plant to scrap"), ` to make room for plant ${state.scrapping?.new_plant}.`),
      h(
        "div.row",
        holdings.length > 1 &&
          select(
            "Fuel to keep",
            holdings.map((fuel, i) => [i, `Keep ${fuelWords(content, fuel)}`]),
            draft.keep,
            setter(draft, "keep"),
          ),
        h("button.primary", { disabled: !chosen }, chosen ? `Scrap plant ${chosen.plant}` : "Scrap"),
      ),
      chosen && holdings.length === 1
        ? h("p", `You keep ${fuelWords(content, holdings[0])}.`)
        : tip("Its fuel moves to your other plants, as far as it fits."),
    ),
  );
}
