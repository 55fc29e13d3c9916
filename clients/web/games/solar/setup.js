// Solar 175's part of the New game page.

/** @import { GameModule } from "../../shell/types.js" */
/** @import { Components, Printed } from "./types.js" */
import { h } from "../../shell/dom.js";
import { checkbox, counted, selectField, setter } from "../../shell/widgets.js";

import { campaignLink } from "./campaign/link.js";
import { mapFault } from "./map-check.js";
import { byId, sectionName } from "./words.js";

/** A checkbox for one member of a set. @template T @param {Set<T>} chosen @param {T} item @param {import("../../shell/dom.js").Child} label */
export const member = (chosen, item, label) =>
  checkbox(label, chosen.has(item), (on) => (on ? chosen.add(item) : chosen.delete(item)));

/** @type {NonNullable<GameModule["setup"]>} */
export function setup({ catalogue, keep, like }) {
  /** @type {{ components: Components, printed: Printed }} */
  const { components, printed } = catalogue;
  const form = keep({
    sections: /** @type {Set<number>} */ (new Set(like?.sections)),
    megastructure: (byId(components.megastructures, like?.megastructure) ?? components.megastructures[0]).id,
    first: /** @type {number | null} */ (null),
  });
  const first = (/** @type {number} */ seats) =>
    form.first !== null && form.first < seats ? form.first : null;
  const fault = () =>
    mapFault({
      locations: components.locations,
      sections: [...form.sections],
      structures: components.megastructures.filter(({ id }) => id === form.megastructure),
    });
  /** @param {string} label @param {number[]} numbers */
  const preset = (label, numbers) =>
    h("button", { type: "button", onclick: () => setter(form, "sections")(new Set(numbers)) }, label);
  return {
    view: (seats) => [
      h("h2", "A single game"),
      h(
        "p",
        "With no sections, this is the game that a campaign begins with. To unlock them one by one, ",
        h("a", { href: campaignLink() }, "start a campaign"),
        ".",
      ),
      selectField(
        "First player",
        [
          [null, "By chance"],
          ...Array.from(
            { length: seats },
            (_, seat) => /** @type {[number, string]} */ ([seat, seat ? `Opponent ${seat}` : "You"]),
          ),
        ],
        first(seats),
        setter(form, "first"),
      ),
      h(
        "details",
        h(
          "summary",
          `Sections and megastructure (campaign spoilers): ${counted(form.sections.size, "section")} on`,
        ),
        h(
          "div.stack",
          selectField(
            "Megastructure",
            components.megastructures.map(({ id, name, zone }) => [id, `${name} (in zone ${zone})`]),
            form.megastructure,
            setter(form, "megastructure"),
          ),
          h(
            "div.row",
            preset(
              "All sections",
              printed.sections.map(({ number }) => number),
            ),
            preset("None", []),
          ),
          h(
            "div.so-sections",
            printed.sections.map((section) =>
              member(form.sections, section.number, [
                h("b", sectionName(section)),
                h("small.muted", section.text),
              ]),
            ),
          ),
        ),
      ),
      fault() && h("p.notice", { role: "status" }, fault()),
      components.stand_in && h("p.muted", components.about),
    ],
    options(seats) {
      const why = fault();
      if (why) throw new Error(why);
      return { sections: [...form.sections], megastructure: form.megastructure, first_player: first(seats) };
    },
  };
}
