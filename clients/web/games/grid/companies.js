// The left panel: every company, in turn order.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Company, Fuel, Grid } from "./types.js" */
import { h } from "../../shell/dom.js";
import { seatName } from "../../shell/widgets.js";
import { plantCard } from "./cards.js";
import { CONSORTIUM, districts, fuelWords, HIDDEN, icon, KINDS } from "./words.js";

/** @param {string} meaning @param {...Child} shown */
const figure = (meaning, ...shown) =>
  h("span.figure", { role: "img", "aria-label": meaning, title: meaning }, shown);

/** @param {Grid} grid @param {Fuel} fuel */
const fuelFigure = ({ content }, fuel) =>
  h(
    "span.held",
    figure(
      `Holds ${fuelWords(content, fuel)}`,
      KINDS.map((kind) => fuel[kind] > 0 && h("span", icon(kind), fuel[kind])),
    ),
  );

/** @param {Grid} grid @param {Company} company */
function companyCard(grid, company) {
  const { game, state, content } = grid;
  const seat = game.seats[company.seat];
  const [waited, built] = [game.waiting_on.includes(seat.seat), company.cities.length];
  const { ends_at, stage2_at } = content.tables;
  const hidden = company.money === HIDDEN;
  const canJump = state.special?.jumps_used?.includes(seat.seat) === false;
  const note = seat.resigned
    ? "resigned"
    : waited
      ? "to play"
      : state.done.includes(seat.seat) && state.phase !== "over"
        ? "✓ done"
        : "";
  return h(
    "article.grid-company.card",
    {
      key: seat.seat,
      class: waited && "waited",
      style: { "--colour": seat.colour },
      "data-move": `company-${seat.seat}`,
      "data-seat": seat.seat,
    },
    h("h2", seatName(seat), seat.seat === grid.seat && h("small", "you"), h("span.note", note)),
    h(
      "div.figures",
      h(
        "span.money",
        figure(
          hidden ? "Money hidden" : `$${company.money}`,
          h("i.grid-coin", "$"),
          hidden ? "?" : company.money,
        ),
      ),
      h(
        "span.built",
        figure(`Owns ${districts(content, built)}. The game ends at ${ends_at}.`, icon("district"), built),
      ),
      figure(`Its plants can power ${districts(content, company.capacity)}`, icon("power"), company.capacity),
      canJump && figure("Still has the free jump", "★"),
      fuelFigure(grid, company.fuel),
    ),
    company.plants.length > 0 &&
      h(
        "div.owned",
        company.stored.map(({ plant, fuel }) =>
          plantCard(content, plant, { stored: fuel, moves: true, look: ["small"] }),
        ),
      ),
    h(
      "div.progress",
      {
        "aria-hidden": true,
        title: `${built} of the ${districts(content, ends_at)} that end the game.${stage2_at < ends_at ? ` ${content.labels.stage} 2 comes at ${stage2_at}.` : ""}`,
      },
      Array.from({ length: ends_at }, (_, i) =>
        h("i", { class: [i < built && "reached", i + 1 === stage2_at && "stage"] }),
      ),
    ),
  );
}

/** @param {Grid} grid */
function consortiumCard(grid) {
  const { state, content } = grid;
  const third = state.consortium;
  return (
    third &&
    h(
      "article.grid-company.card",
      {
        key: "consortium",
        style: { "--colour": CONSORTIUM.colour },
        "data-move": "company-consortium",
        "data-seat": "consortium",
      },
      h("h2", seatName(CONSORTIUM), h("span.note", "cannot win")),
      h(
        "div.figures",
        figure(`Blocks ${third.cities.length} spaces`, icon("district"), third.cities.length),
        h("small", `${third.markers} markers left`),
        fuelFigure(grid, third.fuel),
      ),
      third.plants.length > 0 &&
        h(
          "div.owned",
          third.plants.map((plant) => plantCard(content, plant, { moves: true, look: ["small"] })),
        ),
    )
  );
}

/** @param {Grid} grid */
export function companies(grid) {
  const { order, companies: all } = grid.state;
  const [first, ...others] = (order.length ? order.map((seat) => all[seat]) : all).map((company) =>
    companyCard(grid, company),
  );
  return [first, consortiumCard(grid), others];
}
