// The primer and the rules. Neither gives away what a campaign has yet to unlock.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Solar } from "./types.js" */
import { h } from "../../shell/dom.js";
import { amount, worker } from "./art.js";
import { sectionName } from "./words.js";

const KEY = {
  credits: "credits",
  ore: "ore",
  ship: "ship",
  base: "base",
  outpost: "outposts",
  funding: "funding",
  military: "military",
  ballot: "ballots",
  star: "megastructure",
};

/** @param {string} title @param {...Child} text */
const step = (title, ...text) => h("li", h("h3", title), h("p", text));

/** A campaign's game adds its own sections to the first game's rules. @param {Solar} context */
export function rules({ content }) {
  const { sections } = content.printed;
  if (!sections.length) return {};
  if (!content.campaign) return { spoilers: true };
  const items = sections.map((section) => h("li", h("b", `${sectionName(section)}.`), ` ${section.text}`));
  return { more: [h("h2", "Unlocked sections"), h("ul", items)] };
}

/** @param {Solar} context */
export const primer = ({ content, state }) =>
  h(
    "div.stack",
    h(
      "p",
      "You run a corporation. Hire workers, draw them from your bag and put them on jobs. The most influence points (IP) wins.",
    ),
    h(
      "ol.so-primer",
      step(
        "1. Assign",
        "Everyone places their drawn workers at once, on spaces with the same letter. An algorithm fits any. Workers sent straight to city leave build outposts.",
      ),
      step(
        "2. Act",
        "In turn, take one full job: hire, fly, trade, build a base or place outposts. Its workers go to city leave, and back into your bag when that runs out.",
      ),
      step(
        "3. Feed the HUBs",
        "Peacekeeping, Fund and Vote send a hired worker to a HUB for good. Each worker there raises what that HUB scores: a zone, bases, funding or military.",
      ),
      step(
        "4. Score",
        `The game ends when someone builds their last outpost, or ${content.printed.limits.empty_cards_to_end} employment cards are empty. Ships, bases and outposts compete for each zone, and the elected party doubles one kind of points.`,
      ),
    ),
    h(
      "div.so-key",
      Object.keys(state.employment).map((id) => h("span", worker(id), id)),
      h("span", worker("permanent_pilot"), "square: permanent, and never sent to a HUB"),
    ),
    h(
      "div.so-key",
      Object.entries(KEY).map(([name, label]) => h("span", amount(name, "", label), label)),
    ),
    h(
      "p.muted",
      "Hint sets up a good move and says why. ",
      content.components.stand_in && content.components.about,
    ),
  );
