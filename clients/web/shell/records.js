// A game's record in the browser: Save, Load, and playing on from a replay.

/** @import { Game, GameModule, Ruleset } from "./types.js" */
import { create, gamePath, post, request } from "./api.js";
import { h } from "./dom.js";
import { isOver, mayHaveRecord, ownSeats } from "./game-info.js";
import { openGame } from "./links.js";
import { othersAgree } from "./play/shared-screen.js";
import { usualName } from "./player.js";
import { pace, remember } from "./prefs.js";
import { dialog, run } from "./screen.js";
import { requireDistinct, seatChoices, seatRequest } from "./seats.js";
import { asPlayer } from "./sign-up.js";
import { nameField, seatName, select, setter } from "./widgets.js";

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {Game} game @param {string | null} watch @param {Required<Pick<GameModule, "secrets">>} module
 * @param {number | null} [holder] The seat that holds a shared screen.
 */
export async function saveGame(game, watch, module, holder = null) {
  if (game.live?.sealed)
    throw new Error("Other tables have the same deal, so this game can be saved once the round ends.");
  if (!mayHaveRecord(game)) {
    throw new Error(
      game.status === "abandoned"
        ? "An abandoned game keeps its secrets, so it cannot be saved. You can still watch its replay."
        : "A save holds every secret, so this game can be saved once it is finished. Until then the server keeps it.",
    );
  }
  const why = "A save holds everyone's secrets, and whoever has the file can read them.";
  if (!isOver(game) && module.secrets(game) && !(await othersAgree(game, holder, "Save", why))) return;
  const record = await request("GET", `${gamePath(game.id)}/record`, { query: { watch } });
  download(await record.blob(), `${game.ruleset}-${game.id.slice(0, 8)}-move-${game.version}.json`);
}

/** @param {File} file */
async function load(file) {
  // The save of a private game stays private. Zero bytes are dropped so that UTF-16 matches too.
  const secret = /"visibility"\s*:\s*"private"/.test((await file.text()).replaceAll("\0", ""));
  const query = { pace_ms: pace(), visibility: secret ? "private" : null };
  try {
    openGame(await asPlayer(null, () => create("/v1/games/import", file, query)));
  } catch (error) {
    if (error instanceof DOMException) throw error;
    throw new Error(`${file.name} was not loaded. ${/** @type {Error} */ (error).message}`);
  }
}

export function loadGame() {
  const picker = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".json,application/json",
  });
  picker.onchange = () => run(() => picker.files?.[0] && load(picker.files[0]));
  picker.click();
}

/**
 * Asks who takes each seat, and forks the game at a version.
 * @param {Game} game @param {Ruleset} ruleset
 * @param {{ at: number, watch: string | null, secrets: boolean, trying?: { seat: number, better: object } }} from
 * `secrets`: whether seats hide something there, or now. `trying`: a seat to take, and its first move.
 */
export async function playOn(game, ruleset, { at, watch, secrets, trying }) {
  const why = "The new game lets whoever starts it take any seat, and see that seat's secrets.";
  if (!isOver(game) && secrets && !(await othersAgree(game, null, "Play on from here", why))) return;
  const own = ownSeats(game);
  const forms = game.seats.map((seat) => {
    const taken = trying ? seat.seat === trying.seat : own.length ? own.includes(seat) : seat.seat === 0;
    return {
      colour: seat.colour,
      name: own.includes(seat) ? seat.name : taken ? usualName() : "",
      who: taken ? "me" : `bot:${seat.bot ?? ruleset.stand_in}`,
    };
  });
  // Only a seat's own person can move for it, and only once every seat is taken.
  const makesBetterMove = () =>
    trying && forms[trying.seat].who === "me" && forms.every(({ who }) => who !== "open");
  async function start() {
    const first = makesBetterMove() && trying;
    const people = forms.filter(({ who }) => who === "me");
    requireDistinct(people, "name");
    // Bots and invited friends bring their own names, in place of those who had the seats.
    const seats = forms.map((form) => seatRequest(form.who === "me" ? form : { ...form, name: "" }));
    const visibility = game.visibility === "private" ? "private" : null;
    const body = { at, seats, pace_ms: pace(), visibility };
    if (people.length && !usualName()) remember("name", people[0].name.trim());
    const fork = () => create(`${gamePath(game.id)}/fork`, body, { watch });
    const made = await asPlayer(people[0]?.name ?? null, fork);
    openGame(made);
    if (first) await post(`${gamePath(made.id)}/commands`, { seat: first.seat, command: first.better });
  }
  /** @param {(typeof forms)[number]} form @param {number} i */
  const row = (form, i) =>
    h(
      "li.with-actions",
      seatName(game.seats[i]),
      select(`Seat ${i + 1}`, seatChoices(ruleset), form.who, setter(form, "who")),
      form.who === "me" && nameField(`Name for seat ${i + 1}`, form.name, setter(form, "name")),
    );
  dialog("Play on from here", () =>
    h(
      "form.stack",
      { onsubmit: start },
      h("p", `This makes a new game from move ${at}, and leaves the original as it is. Who takes each seat?`),
      trying &&
        h(
          "p",
          makesBetterMove()
            ? "It begins with the better move."
            : "With these seats, the better move is not made for you.",
        ),
      h("ul.seats", forms.map(row)),
      h(
        "p.muted",
        game.visibility === "private"
          ? "The new game is private too."
          : "The new game is not listed, and anyone with its link can watch.",
      ),
      h("div.row.end", h("button.primary", "Start from here")),
    ),
  );
}
