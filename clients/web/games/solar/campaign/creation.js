// The form that starts a campaign.

/** @import { Livery } from "../types.js" */
import { create } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { discardDrafts, draftOf } from "../../../shell/drafts.js";
import { usualName } from "../../../shell/player.js";
import { recall, remember } from "../../../shell/prefs.js";
import { requireDistinct, seatChoices, seatRequest } from "../../../shell/seats.js";
import { asPlayer } from "../../../shell/sign-up.js";
import { seatMark, select, selectField, setter, textInput } from "../../../shell/widgets.js";
import { byId } from "../words.js";
import { campaignLink, RULESET } from "./link.js";

const FORM = "new campaign";

/** @type {[string, string][]} */
const VISIBILITY = [
  ["public", "Anyone: its games are in the lobby"],
  ["unlisted", "Anyone with the link"],
  ["private", "Only with a secret link"],
];

/** @param {import("../../../shell/types.js").Ruleset} ruleset @param {Livery[]} liveries @param {string | null} seed */
export function creation(ruleset, liveries, seed) {
  const form = draftOf(FORM, {
    name: "",
    visibility: recall("visibility", "public"),
    seats: [{ who: "me", name: usualName(), livery: liveries[0] }],
  });
  const { seats } = form;
  // After a reload a seat holds a copy of its livery, and the menu needs the catalogue's own.
  for (const seat of seats) seat.livery = byId(liveries, seat.livery.id) ?? seat.livery;
  const add = () =>
    seats.push({
      who: `bot:${ruleset.stand_in}`,
      name: "",
      livery: liveries.filter((each) => seats.every(({ livery }) => livery !== each))[0],
    });
  while (seats.length < ruleset.min_seats) add();
  let busy = false;

  async function start() {
    const named = seats.map(({ who, name, livery }) => ({
      who,
      name: who === "me" ? name.trim() || livery.name : "",
      colour: livery.colour,
    }));
    requireDistinct(named, "name");
    const campaign = {
      ruleset: RULESET,
      name: form.name.trim() || null,
      visibility: form.visibility,
      seed,
      options: { corporations: seats.map(({ livery }) => livery.id) },
      seats: named.map(seatRequest),
    };
    remember("name", seats[0].name.trim());
    remember("visibility", form.visibility);
    busy = true;
    try {
      location.hash = campaignLink(
        (await asPlayer(seats[0].name, () => create("/v1/campaigns", campaign))).id,
      );
      discardDrafts(FORM);
    } finally {
      busy = false;
    }
  }

  /** @param {(typeof seats)[number]} seat @param {number} index */
  function seatRow(seat, index) {
    const label = index ? `Opponent ${index}` : "Your corporation";
    const wear = (/** @type {Livery} */ livery) => {
      for (const other of seats) if (other.livery === livery) other.livery = seat.livery;
      seat.livery = livery;
    };
    return h(
      "li.row",
      seatMark({ seat: index, colour: seat.livery.colour }),
      select(
        `${label}'s colour`,
        liveries.map((each) => [each, each.name]),
        seat.livery,
        wear,
      ),
      index > 0 && select(label, seatChoices(ruleset), seat.who, setter(seat, "who")),
      seat.who === "me" &&
        textInput(`${label}'s name`, seat.name, setter(seat, "name"), { placeholder: "Name" }),
      index > 0 &&
        seats.length > ruleset.min_seats &&
        h(
          "button.quiet.close",
          { type: "button", "aria-label": `Remove opponent ${index}`, onclick: () => seats.splice(index, 1) },
          "×",
        ),
    );
  }

  return () =>
    h(
      "form.card.stack",
      { onsubmit: start },
      h("h2", "A new campaign"),
      h("label.field", "Campaign name", textInput("Campaign name", form.name, setter(form, "name"))),
      h("ul.stack.so-seats", seats.map(seatRow)),
      seats.length < ruleset.max_seats && h("button", { type: "button", onclick: add }, "Add an opponent"),
      selectField("Who can watch", VISIBILITY, form.visibility, setter(form, "visibility")),
      h("button.primary.big", { "aria-disabled": busy }, "Start campaign"),
    );
}
