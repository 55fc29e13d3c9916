// The cards that everyone shares: outposts, employment, the trade row and the election.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Choosing, Solar } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted, titled } from "../../shell/widgets.js";
import { worker } from "./art.js";
import { target } from "./controls.js";
import { shipFacts } from "./trade.js";
import { allShips, byId, nameOf, sectionName } from "./words.js";

/** @param {string} title @param {...Child} content */
const shelf = (title, ...content) => h("section.card.so-shelf", h("h2.panel-title", title), content);

/** @param {Solar} context @param {string} card */
function stock({ state, content }, card) {
  const ships = state.ships_for_lease?.map((id) => byId(allShips(content), id));
  /** @type {Record<string, string | undefined>} */
  const left = {
    rio_astro: `${state.rio_ore} ore in stock`,
    bank: state.loans && `Loans left: ${state.loans.join(", ") || "none"}`,
    neds: `${state.neds} left`,
    white_star: ships?.map((ship) => `${ship?.name}: ${ship?.price} credits, ${shipFacts(ship)}`).join(". "),
    wotherbys: state.project_deck?.map((id) => nameOf(content.components.projects, id)).join(", "),
  };
  return left[card];
}

/** @param {Solar} context */
export function election({ state, content }) {
  const { parties } = content.printed;
  const count = state.election;
  const ruler = count?.government ?? state.party;
  return [
    h(
      "p",
      count ? (count.tied ? "A tie keeps in power: " : "Takes power: ") : "In power: ",
      h("b", nameOf(parties, ruler)),
      `. ${byId(parties, ruler)?.text}`,
    ),
    count
      ? h(
          "p",
          Object.entries(count.votes)
            .map(([id, votes]) => `${nameOf(parties, id)} ${votes}`)
            .join(" · "),
        )
      : h(
          "details",
          h("summary", `${counted(state.ballots, "secret ballot")} in the box`),
          parties.map(({ name, text }) => h("p", h("b", name), `: ${text}`)),
        ),
    !count &&
      state.open_votes.length > 0 &&
      h("p", `Open votes: ${state.open_votes.map((id) => nameOf(parties, id)).join(", ")}`),
  ];
}

/** @param {Choosing} context */
export function supply(context) {
  const { state, content, targets } = context;
  const { outpost_faces, trade_row, sections } = content.printed;
  const cards = Object.entries(state.outpost_cards).map(([card, side]) => {
    const face = (/** @type {boolean} */ up) =>
      outpost_faces.find((each) => each.card === card && (each.side === side) === up)?.text;
    return h(
      "li.so-card",
      { title: `Other side: ${face(false)}` },
      h("b", `${titled(card)} ${side.toUpperCase()}`),
      face(true),
      target(targets, `card:${card}`),
    );
  });
  return [
    shelf("Outpost cards", h("ul.so-cards", cards)),
    shelf(
      "Employment",
      h(
        "ul.so-employment",
        Object.entries(state.employment).map(([id, left]) =>
          h("li", worker(id), h("b", left), h("small", id)),
        ),
      ),
    ),
    shelf("Election", election(context)),
    shelf(
      "Trade row",
      trade_row.map(({ id, name, lines }) =>
        h("p", h("b", name), `: ${lines.join(". ")}. `, h("i.muted", stock(context, id))),
      ),
      h("p.muted", `The UFSS has ${counted(state.funding_tokens, "funding token")} left.`),
    ),

    sections.length > 0 &&
      h(
        "details.card.so-shelf",
        h("summary", `${counted(sections.length, "section")} in play`),
        sections.map((section) => h("p", h("b", sectionName(section)), `: ${section.text}`)),
      ),
  ];
}
