// The seats and settings of a new game, beside the ruleset's own options.

/** @import { SeatForm } from "../seats.js" */
/** @import { Page } from "../types.js" */
import { asPlayer, get, post } from "../api.js";
import { clockFields, clockSettings, newClock } from "../clock.js";
import { h } from "../dom.js";
import { moduleOf } from "../modules.js";
import { pace, recall, remember, SPEEDS } from "../prefs.js";
import { rulesetOf } from "../rulesets.js";
import { seatChoices, seatRequest } from "../seats.js";
import { openGame, showRules, sitePage, styleChoice } from "../site.js";
import { checkbox, seatMark, select, selectField, setter, textInput } from "../widgets.js";

const COLOURS = ["#d55e00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#e69f00"];
/** @type {[string, string][]} */
const VISIBILITY = [
  ["public", "Anyone, from the lobby"],
  ["unlisted", "Anyone with the link"],
  ["private", "Only with a secret link"],
];
/** @type {[string, string][]} */
const UNDO = [
  ["consent", "If the others agree"],
  ["safe", "Only if nothing was revealed"],
  ["off", "Never"],
];

/** @param {string} label @param {SeatForm} seatForm @param {number} seat */
const colourPicker = (label, seatForm, seat) =>
  h(
    "label.swatch",
    { title: "Change the colour" },
    seatMark({ seat, colour: seatForm.colour }),
    h("input", {
      type: "color",
      "aria-label": label,
      value: seatForm.colour,
      oninput: (/** @type {any} */ event) => setter(seatForm, "colour")(event.target.value),
    }),
  );

/** @type {Page} */
export async function newGamePage({ params, query, signal }) {
  const ruleset = await rulesetOf(params.ruleset);
  const [module, catalogue] = await Promise.all([
    moduleOf(ruleset.id),
    get(`/v1/rulesets/${ruleset.id}/content`, {}, signal),
  ]);
  const setup = module.setup({ ruleset, catalogue, query });
  const noun = module.seatNoun ?? "Player";
  /** @type {SeatForm[]} */
  const seats = [{ who: "me", name: recall("name", ""), colour: recall("colour", COLOURS[0]) }];
  const form = {
    visibility: "public",
    // A solo player has nobody to ask, so "consent" would let them undo after seeing a card or a die.
    undo: ruleset.max_seats === 1 ? "safe" : "consent",
    clock: newClock(),
    title: "",
    advice: true,
    rated: false,
    seed: query.get("seed") ?? "",
    watch: false,
    busy: false,
  };
  const add = (who = `bot:${ruleset.stand_in}`) =>
    seats.push({
      who,
      name: "",
      colour: COLOURS.find((colour) => seats.every((seat) => seat.colour !== colour)) ?? COLOURS[0],
    });
  const usual = recall(
    `opponents.${ruleset.id}`,
    (module.opponents ?? []).map((bot) => `bot:${bot}`),
  );
  for (const who of usual.slice(0, ruleset.max_seats - 1))
    if (seatChoices(ruleset).some(([each]) => each === who)) add(who);
  while (seats.length < ruleset.min_seats) add();
  document.title = `New game of ${ruleset.name} · Turnbook`;

  async function start() {
    const { visibility, rated } = form;
    const seatRequests = seats.map((seat, index) => {
      if (index === 0 && form.watch)
        return seatRequest({ ...seat, who: `bot:${ruleset.stand_in}`, name: "" });
      return seatRequest({
        ...seat,
        name: seat.who === "me" ? seat.name.trim() || `${noun} ${index + 1}` : "",
      });
    });
    const casual = rated ? {} : { undo: form.undo, seed: form.seed || null, advice: form.advice };
    const game = {
      ruleset: ruleset.id,
      options: setup.options(seats.length),
      seats: seatRequests,
      visibility,
      rated,
      title: form.title.trim() || null,
      ...clockSettings(form.clock),
      pace_ms: pace(),
      ...casual,
    };
    remember("name", seats[0].name.trim());
    remember("colour", seats[0].colour);
    remember(
      `opponents.${ruleset.id}`,
      seats.slice(1).map(({ who }) => who),
    );
    form.busy = true;
    try {
      openGame(await asPlayer(seats[0].name, () => post("/v1/games", game)));
    } finally {
      form.busy = false;
    }
  }

  /** @param {SeatForm} seatForm @param {number} index */
  function opponent(seatForm, index) {
    const label = `Opponent ${index}`;
    const about = ruleset.bot_profiles.find(({ id }) => `bot:${id}` === seatForm.who)?.description;
    return h(
      "li",
      h(
        "div.row.nowrap",
        colourPicker(`${label}'s colour`, seatForm, index),
        select(label, seatChoices(ruleset), seatForm.who, setter(seatForm, "who")),
        seats.length > ruleset.min_seats &&
          h(
            "button.quiet.close",
            {
              type: "button",
              "aria-label": `Remove opponent ${index}`,
              onclick: () => seats.splice(index, 1),
            },
            "×",
          ),
      ),
      seatForm.who === "me"
        ? textInput(`${label}'s name`, seatForm.name, setter(seatForm, "name"), {
            placeholder: `${noun} ${index + 1}`,
          })
        : h("p.muted", about ?? "You get a link to send once the game is made."),
    );
  }

  /** @param {boolean} rated */
  function setRated(rated) {
    form.rated = rated;
    if (rated) form.clock.turn_seconds ??= 180;
  }

  const more = () =>
    h(
      "details.card",
      h("summary", "Clock, undo and spectators"),
      h(
        "div.stack",
        h(
          "label.field",
          "Title",
          textInput("Title", form.title, setter(form, "title"), { placeholder: "Shown in lists" }),
        ),
        selectField("Who can watch", VISIBILITY, form.visibility, setter(form, "visibility")),
        clockFields(form.clock, form.rated),
        selectField("Speed of bots", SPEEDS, pace(), (ms) => remember("pace", ms)),
        !form.rated && [
          selectField("Undo", UNDO, form.undo, setter(form, "undo")),
          checkbox("Allow hints", form.advice, setter(form, "advice")),
          h(
            "label.field",
            "Seed",
            textInput("Seed", form.seed, setter(form, "seed"), {
              placeholder: "The same seed deals the same game",
            }),
          ),
        ],
        ruleset.max_seats > 1 &&
          checkbox("Rated: a clock, and no undo, hints or saves", form.rated, setRated),
        checkbox("Only watch: a bot takes my seat", form.watch, setter(form, "watch")),
      ),
    );

  return () =>
    sitePage(
      h(
        "form.new-game",
        { onsubmit: () => form.busy || start() },
        h("div.page-head", h("h1", h("small", "New game"), ruleset.name), h("p", module.blurb?.(ruleset.id))),
        h(
          "div.stack",
          h(
            "section.card.stack",
            h("h2", `Your ${noun.toLowerCase()}`),
            h(
              "div.row.nowrap",
              colourPicker("Your colour", seats[0], 0),
              textInput(`${noun} name`, seats[0].name, setter(seats[0], "name"), {
                class: "grow",
                placeholder: `${noun} name`,
              }),
            ),
            ruleset.max_seats > 1 && [
              h("h2", "Opponents"),
              h(
                "ul.opponents",
                seats.map((seatForm, index) => index > 0 && opponent(seatForm, index)),
              ),
              seats.length < ruleset.max_seats &&
                h("button", { type: "button", onclick: () => add() }, "Add an opponent"),
            ],
            styleChoice(),
          ),
          more(),
        ),
        h("section.card.stack.options", { "aria-label": "Options" }, setup.view(seats.length)),
        h(
          "div.start",
          h("button", { type: "button", onclick: () => showRules(ruleset.id) }, "Rules"),
          h("button.primary.big", { "aria-disabled": form.busy }, "Start game"),
        ),
      ),
    );
}
