// The seats and settings of a new game, beside the ruleset's own options.

/** @import { SeatForm } from "../seats.js" */
/** @import { Game, Page, Ruleset } from "../types.js" */
import { create, gamePath, get, Problem } from "../api.js";
import { clockFields, clockLike, clockSettings, duration, newClock } from "../clock.js";
import { h } from "../dom.js";
import { discardDrafts, draftOf } from "../drafts.js";
import { VERBATIM } from "../forms.js";
import { ownSeats } from "../game-info.js";
import { openGame } from "../links.js";
import { moduleOf } from "../modules.js";
import { usualName } from "../player.js";
import { pace, recall, remember, SPEEDS } from "../prefs.js";
import { rulesetOf } from "../rulesets.js";
import { requireDistinct, seatChoices, seatRequest } from "../seats.js";
import { DELAYS, labelFor, UNDO, VISIBILITY } from "../settings.js";
import { asPlayer } from "../sign-up.js";
import { showRules, sitePage, styleChoice } from "../site.js";
import { checkbox, seatMark, select, selectField, setter, textInput } from "../widgets.js";

const COLOURS = ["#d55e00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#e69f00"];
const RATED_TURN_SECONDS = 180;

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

/** @param {SeatForm[]} seats @param {string} who */
const addSeat = (seats, who) =>
  seats.push({
    who,
    name: "",
    colour: COLOURS.find((colour) => seats.every((seat) => seat.colour !== colour)) ?? COLOURS[0],
  });

/** The form as this browser last sent it, as far as that is remembered. @param {Ruleset} ruleset @param {string[]} bots */
function usualForm(ruleset, bots) {
  /** @type {SeatForm[]} */
  const seats = [{ who: "me", name: usualName(), colour: recall("colour", COLOURS[0]) }];
  const usual = recall(
    `opponents.${ruleset.id}`,
    bots.map((bot) => `bot:${bot}`),
  );
  for (const who of usual.slice(0, ruleset.max_seats - 1))
    if (seatChoices(ruleset).some(([each]) => each === who)) addSeat(seats, who);
  while (seats.length < ruleset.min_seats) addSeat(seats, `bot:${ruleset.stand_in}`);
  return {
    seats,
    visibility: recall("visibility", "public"),
    // A solo player has nobody to ask, so "consent" would let them undo after seeing a card or a die.
    undo: ruleset.max_seats === 1 ? "safe" : "consent",
    clock: newClock(),
    title: "",
    advice: true,
    rated: false,
    // Whether it was Rated that turned the clock on.
    clockForRating: false,
    watch: false,
    delay: 0,
  };
}

/** The settings of a game to be played again. A spectator keeps their usual opponents. @param {Game} game */
function formLike(game) {
  const own = ownSeats(game);
  const seats = [...own, ...game.seats.filter((seat) => !own.includes(seat))].map((seat) => ({
    who: own.includes(seat) ? "me" : seat.player ? "open" : `bot:${seat.bot}`,
    name: own.includes(seat) ? seat.name : "",
    colour: seat.colour,
  }));
  const { visibility, undo, advice, rated } = game;
  return {
    visibility,
    undo,
    advice,
    rated,
    delay: game.watch_delay_seconds,
    clock: clockLike(game),
    ...(own.length > 0 && { seats }),
  };
}

/** The id of the player whom an open seat is for, if it names one. @param {SeatForm} seat */
async function invitedPlayer({ who, handle = "" }) {
  const wanted = handle.trim().replace(/^@/, "");
  if (who !== "open" || !wanted) return undefined;
  try {
    return (await get("/v1/players", { handle: wanted })).id;
  } catch (error) {
    if (error instanceof Problem && error.status === 404)
      throw new Error(`Nobody has the handle ${wanted}. Check it, or leave it empty and send a link.`);
    throw error;
  }
}

/** @type {Page} */
export async function newGamePage({ params, query, signal }) {
  const ruleset = await rulesetOf(params.ruleset);
  const earlier = query.get("like");
  const [module, catalogue, like] = await Promise.all([
    moduleOf(ruleset.id),
    get(`/v1/rulesets/${ruleset.id}/content`, {}, signal),
    earlier && get(gamePath(earlier), { watch: query.get("watch") }, signal),
  ]);
  const [formName, optionsName] = ["form", "options"].map((part) => `new ${ruleset.id} ${query} ${part}`);
  const form = draftOf(formName, {
    ...usualForm(ruleset, module.opponents ?? []),
    ...(like ? formLike(like) : {}),
    seed: query.get("seed") ?? "",
  });
  const invited = query.get("with");
  /** @type {SeatForm | undefined} */
  const second = form.seats[1];
  if (invited && second && second.handle === undefined)
    Object.assign(second, { who: "open", handle: invited });
  const setup = module.setup({
    ...{ ruleset, catalogue, query, like: like?.options },
    keep: (initial) => draftOf(optionsName, initial),
    seed: () => (form.rated ? "" : form.seed),
  });
  const { seats } = form;
  const noun = module.seatNoun ?? "Player";
  const add = () => addSeat(seats, `bot:${ruleset.stand_in}`);
  let busy = false;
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
    requireDistinct(seats, "colour");
    requireDistinct(
      seatRequests.map(({ name = "", colour }) => ({ name, colour })),
      "name",
    );
    const keptFor = await Promise.all(seats.map(invitedPlayer));
    const casual = rated ? {} : { undo: form.undo, seed: form.seed || null, advice: form.advice };
    const game = {
      ruleset: ruleset.id,
      options: setup.options(seats.length),
      seats: seatRequests.map((seat, index) => ({ ...seat, player: keptFor[index] })),
      watch_delay_seconds: form.delay,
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
    remember("visibility", visibility);
    busy = true;
    try {
      openGame(await asPlayer(seats[0].name, () => create("/v1/games", game)));
      discardDrafts(formName, optionsName);
    } finally {
      busy = false;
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
        : about === undefined
          ? textInput(`${label}'s handle`, seatForm.handle ?? "", setter(seatForm, "handle"), {
              ...VERBATIM,
              placeholder: "Their handle (optional)",
            })
          : h("p.muted", about),
    );
  }

  /** @param {boolean} rated */
  function setRated(rated) {
    if (form.clockForRating && form.clock.turn_seconds === RATED_TURN_SECONDS) form.clock.turn_seconds = null;
    Object.assign(form, { rated, clockForRating: rated && !form.clock.turn_seconds });
    if (form.clockForRating) form.clock.turn_seconds = RATED_TURN_SECONDS;
  }

  const more = () =>
    h(
      "details.card",
      h(
        "summary",
        h("span", "Clock, undo and spectators"),
        h(
          "small.muted",
          form.clock.turn_seconds ? `${duration(form.clock.turn_seconds)} a decision.` : "No clock.",
          ` Watching: ${labelFor(VISIBILITY, form.visibility).toLowerCase()}.`,
        ),
      ),
      h(
        "div.stack",
        h(
          "label.field",
          "Title",
          textInput("Title", form.title, setter(form, "title"), { placeholder: "Shown in lists" }),
        ),
        selectField("Who can watch", VISIBILITY, form.visibility, setter(form, "visibility")),
        selectField("Delay for spectators", DELAYS, form.delay, setter(form, "delay")),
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
        { onsubmit: start },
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
                h("button", { type: "button", onclick: add }, "Add an opponent"),
            ],
            styleChoice(),
          ),
          more(),
        ),
        h("section.card.stack.options", { "aria-label": "Options" }, setup.view(seats.length)),
        h(
          "div.start",
          h("button", { type: "button", onclick: () => showRules(ruleset.id) }, "Rules"),
          h("button.primary.big", { "aria-disabled": busy }, "Start game"),
        ),
      ),
    );
}
