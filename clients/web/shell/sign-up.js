// Making a player for a visitor who has none, when they first need one.

import { Problem, post } from "./api.js";
import { h } from "./dom.js";
import { me, savePlayer, usualName } from "./player.js";
import { remember } from "./prefs.js";
import { dialog } from "./screen.js";
import { nameField, setter } from "./widgets.js";

/** Actions that start together share one sign-up. @type {Promise<void> | null} */
let signingUp = null;

/**
 * Runs an action that needs a player, signing up first if this browser has none that the server knows.
 * @template T @param {string | null} name Null asks the visitor for one. @param {() => Promise<T>} action
 * @returns {Promise<T>}
 */
export async function asPlayer(name, action) {
  while (me()) {
    const player = me();
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401) || me()?.token === player?.token) throw error;
    }
  }
  signingUp ??= signUp(name).finally(() => {
    signingUp = null;
  });
  await signingUp;
  return action();
}

/** @param {string | null} given */
async function signUp(given) {
  const name = (given ?? (await askForName())).trim() || "Player";
  for (let key; ; ) {
    try {
      return savePlayer(await post("/v1/players", { name, signup_key: key }));
    } catch (error) {
      if (!(error instanceof Problem && error.status === 403)) throw error;
      key = await askForKey(key !== undefined);
      if (key === undefined) throw new Error("You can watch games here, but playing needs the sign-up key.");
    }
  }
}

/** @returns {Promise<string>} */
async function askForName() {
  const form = { name: usualName() };
  const given = await dialog("What is your name?", (close) =>
    h(
      "form.stack",
      { onsubmit: () => close(true) },
      nameField("Your name", form.name, setter(form, "name"), { autofocus: true }),
      h("div.row.end", h("button.primary", "Continue")),
    ),
  );
  if (!given) throw new DOMException("No name was given.", "AbortError");
  remember("name", form.name.trim());
  return form.name;
}

/** @param {boolean} again @returns {Promise<string | undefined>} */
function askForKey(again) {
  let key = "";
  const oninput = (/** @type {any} */ event) => {
    key = event.target.value;
  };
  return dialog("This server needs a key", (close) =>
    h(
      "form.stack",
      { onsubmit: () => close(key) },
      h(
        "p",
        again ? "That key was not accepted. Try again." : "Ask whoever runs it. You enter it only once.",
      ),
      h(
        "label.field",
        "Sign-up key",
        h("input", { type: "password", required: true, autofocus: true, maxlength: 200, oninput }),
      ),
      h("div.row.end", h("button.primary", "Continue")),
    ),
  );
}
