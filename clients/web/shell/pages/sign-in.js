// Becoming an existing player in this browser: by password, recovery code or device link.

/** @import { Page } from "../types.js" */
import { call } from "../api.js";
import { h } from "../dom.js";
import { field, password, VERBATIM } from "../forms.js";
import { me, savePlayer } from "../player.js";
import { remember } from "../prefs.js";
import { toast } from "../screen.js";
import { sitePage } from "../site.js";
import { choice, setter } from "../widgets.js";

/** @type {[RegExp, string][]} */
const BROWSERS = [
  [/Edg/, "Edge"],
  [/Firefox|FxiOS/, "Firefox"],
  [/Chrom|CriOS/, "Chrome"],
  [/Safari/, "Safari"],
];
/** @type {[RegExp, string][]} */
const SYSTEMS = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/Windows/, "Windows"],
  [/Mac/, "Mac"],
  [/Linux|CrOS/, "Linux"],
];

/** Names this browser in the list of devices. */
function deviceName() {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (names) => names.find(([mark]) => mark.test(navigator.userAgent))?.[1],
  );
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}

/** @param {object} proof @param {string} next The page to go on to. */
async function signIn(proof, next) {
  // A code works once, so a second try could only hide what the first one did.
  const options = { body: { ...proof, device: deviceName() }, as: null, tries: 1 };
  const player = await call("POST", "/v1/sessions", options);
  savePlayer(player);
  remember("name", player.name);
  toast(`You are signed in as ${player.name}.`);
  location.replace(next);
}

const currentPlayerNote = () =>
  me() &&
  h(
    "p.muted",
    "This browser now plays as ",
    h("bdi", me()?.name || "a guest"),
    ". That player stays saved here, and you can switch back on the Account page.",
  );

/** @type {Page} */
export async function signInPage({ query }) {
  // Not a draft, since those are written to storage.
  const form = { way: "password", handle: "", password: "", code: "" };
  const next = query.get("next")?.startsWith("#/") ? `${query.get("next")}` : "#/";
  document.title = "Sign in · Turnbook";

  function onsubmit() {
    const { way, handle, code } = form;
    if (way === "password") return signIn({ handle, password: form.password }, next);
    // After a recovery code, the next thing to do is to set a new password.
    return way === "recovery"
      ? signIn({ handle, recovery_code: code }, "#/account")
      : signIn({ link_code: code }, next);
  }

  /** @type {[string, string][]} */
  const ways = [
    ["password", "Password"],
    ["link", "Device code"],
    ["recovery", "Recovery code"],
  ];
  return () =>
    sitePage(
      h(
        "form.card.narrow.stack",
        { onsubmit },
        h("h1", "Sign in"),
        choice("Sign in with", ways, form.way, setter(form, "way")),
        form.way === "link"
          ? h("p", "On a device where you play already, open your Account page and choose Add a device.")
          : field("Handle", form, "handle", { ...VERBATIM, key: "handle", autocomplete: "username" }),
        form.way === "password"
          ? field("Password", form, "password", { key: "password", ...password("current-password") })
          : field("Code", form, "code", { ...VERBATIM, key: "code", autocomplete: "one-time-code" }),
        currentPlayerNote(),
        h("div.row.end", h("button.primary", "Sign in")),
        h("p.muted", "New here? Just start a game. You can make it an account later."),
      ),
    );
}

/** @type {Page} */
export async function linkPage({ query }) {
  const code = query.get("code");
  // The code stays out of the browser's history.
  history.replaceState(null, "", "#/sign-in");
  document.title = "Add this device · Turnbook";
  // Nothing happens without a click: a preview in a chat app must not use the link up.
  return () =>
    sitePage(
      h(
        "div.card.narrow.stack",
        h("h1", "Play on this device too"),
        h(
          "p",
          "This link signs you in as the player who made it. Go on only if you made it yourself, or asked for it.",
        ),
        currentPlayerNote(),
        h(
          "div.row.end",
          h("a.button", { href: "#/" }, "Cancel"),
          h("button.primary", { onclick: () => signIn({ link_code: code ?? "" }, "#/") }, "Sign in here"),
        ),
      ),
    );
}
