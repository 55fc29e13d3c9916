// The settings of a new tournament.

/** @import { Page, Ruleset } from "../types.js" */
import { create, get } from "../api.js";
import { clockFields, clockSettings, newClock } from "../clock.js";
import { h } from "../dom.js";
import { discardDrafts, draftOf } from "../drafts.js";
import { plainSetup } from "../plain.js";
import { rulesetOf } from "../rulesets.js";
import { DELAYS } from "../settings.js";
import { asPlayer } from "../sign-up.js";
import { sitePage } from "../site.js";
import { checkbox, choice, counted, nameField, selectField, setter } from "../widgets.js";
import { FORMATS, tournamentLink } from "./tournament-info.js";

const DRAFT = "new tournament";

/** @type {[string, string][]} */
const OPENNESS = [
  ["public", "Anyone can find it and enter"],
  ["unlisted", "Anyone with the link can watch; entry by invitation"],
  ["private", "Secret links only"],
];
/** @type {[number | null, string][]} */
const ABSENCES = [
  [null, "Keep seating them"],
  [1, "Drop them after one missed game"],
  [2, "Drop them after two"],
  [3, "Drop them after three"],
];

/** @param {number} from @param {number} to @param {string} noun @returns {[number, string][]} */
const counts = (from, to, noun) =>
  Array.from({ length: to - from + 1 }, (_, i) => [from + i, counted(from + i, noun)]);

/** @type {Page} */
export async function newTournamentPage({ signal }) {
  /** @type {Ruleset[]} */
  const listed = (await get("/v1/rulesets", {}, signal)).items;
  const rulesets = await Promise.all(listed.map(({ id }) => rulesetOf(id)));
  const form = draftOf(DRAFT, {
    name: "",
    ruleset: rulesets[0].id,
    format: FORMATS[0][0],
    seats: 4,
    rounds: /** @type {number | null} */ (null),
    duplicate: false,
    absences: /** @type {number | null} */ (null),
    visibility: "public",
    delay: 0,
    rated: false,
    advice: false,
    clock: { ...newClock(), turn_seconds: /** @type {number | null} */ (180) },
    /** @type {Record<string, any>} */
    options: {},
  });
  let busy = false;
  document.title = "New tournament · Turnbook";

  function chosen() {
    const ruleset = rulesets.find(({ id }) => id === form.ruleset) ?? rulesets[0];
    const seats = Math.max(ruleset.min_seats, Math.min(ruleset.max_seats, form.seats));
    // Not the ruleset's own form, which may settle options for one size of table.
    const setup = plainSetup({ ruleset, keep: (initial) => (form.options[ruleset.id] ??= initial) });
    return { ruleset, seats, setup, rated: form.rated && seats > 1 };
  }

  async function open() {
    const { ruleset, seats, setup, rated } = chosen();
    const body = {
      name: form.name.trim(),
      ruleset: ruleset.id,
      options: setup.options(seats),
      format: form.format,
      table_seats: seats,
      rounds: form.rounds,
      deals: form.duplicate ? "duplicate" : "fresh",
      max_absences: form.absences,
      visibility: form.visibility,
      watch_delay_seconds: form.delay,
      rated,
      advice: form.advice && !rated,
      ...clockSettings(form.clock),
    };
    busy = true;
    try {
      location.hash = tournamentLink((await asPlayer(null, () => create("/v1/tournaments", body))).id);
      discardDrafts(DRAFT);
    } finally {
      busy = false;
    }
  }

  return () => {
    const { ruleset, seats, setup, rated } = chosen();
    const swiss = form.format === "swiss";
    /** @type {[number | null, string][]} */
    const rounds = [[null, swiss ? "As the entrants need" : "Until all have met"], ...counts(1, 12, "round")];
    return sitePage(
      h(
        "form.new-tournament",
        { onsubmit: open },
        h("div.page-head", h("h1", "New tournament"), h("p", "You host it, and can also enter it.")),
        h(
          "section.card.stack",
          h("h2", "Format"),
          nameField("Name", form.name, setter(form, "name"), { placeholder: "Winter Cup" }),
          choice("Pairing", FORMATS, form.format, setter(form, "format")),
          h(
            "p.muted",
            swiss ? "Each round seats entrants with like points together." : "Everyone meets everyone.",
          ),
          selectField("Rounds", rounds, form.rounds, setter(form, "rounds")),
          checkbox("Duplicate deals", form.duplicate, setter(form, "duplicate")),
          h(
            "p.muted",
            "Every table of a round gets the same deal, and is closed to others until the round ends.",
          ),
          selectField("Entrants who do not turn up", ABSENCES, form.absences, setter(form, "absences")),
        ),
        h(
          "section.card.stack",
          h("h2", "Games"),
          selectField(
            "Game",
            rulesets.map(({ id, name }) => [id, name]),
            ruleset.id,
            setter(form, "ruleset"),
          ),
          ruleset.max_seats > ruleset.min_seats &&
            selectField(
              "The largest table",
              counts(ruleset.min_seats, ruleset.max_seats, "seat"),
              seats,
              setter(form, "seats"),
            ),
          h("div.stack", { key: ruleset.id }, setup.view(seats)),
        ),
        h(
          "section.card.stack",
          h("h2", "Clock and spectators"),
          clockFields(form.clock, true),
          selectField("Who can take part", OPENNESS, form.visibility, setter(form, "visibility")),
          selectField("Delay for spectators", DELAYS, form.delay, setter(form, "delay")),
          seats > 1 && checkbox("Rated", form.rated, setter(form, "rated")),
          !rated && checkbox("Allow hints", form.advice, setter(form, "advice")),
        ),
        h("div.row.end", h("button.primary.big", { "aria-disabled": busy }, "Open for entries")),
      ),
    );
  };
}
