// OAuth's consent page. The browser goes to the app only on a click.

/** @import { Page } from "../types.js" */
import { call, post, withQuery } from "../api.js";
import { h } from "../dom.js";
import { me } from "../player.js";
import { asPlayer } from "../sign-up.js";
import { sitePage } from "../site.js";

const PARAMETERS = [
  "client_id",
  "redirect_uri",
  "response_type",
  "code_challenge",
  "code_challenge_method",
  "scope",
  "state",
];
const READ = "See your games, private ones too, with your own hidden cards";
const MOVE = "Make moves for you in the games that you are in";
/** @type {Record<string, string[]>} */
export const POWERS = {
  read: [READ],
  move: [READ, MOVE],
  play: [READ, MOVE, "Start, join and resign games, and chat, as you"],
};

/** @type {Page} */
export async function consentPage({ query, signal }) {
  const asked = Object.fromEntries(PARAMETERS.map((name) => [name, query.get(name) || null]));
  /** @type {{ client_id: string, destination: string, scope: string | null, error: string | null, refuse_url: string }} */
  const consent = await call("GET", "/v1/authorizations", { query: asked, signal, as: null });
  const player = me() && (await call("GET", "/v1/players/me", { signal }).catch(() => null));
  document.title = "Allow an app · Turnbook";

  const allow = async () =>
    location.assign((await asPlayer(null, () => post("/v1/authorizations", asked))).url);
  const signIn = withQuery("#/sign-in", { next: location.hash });
  const question = () => [
    h(
      "ul.item-list",
      POWERS[consent.scope ?? "read"].map((power) => h("li", power)),
    ),
    h(
      "p.muted",
      "It cannot change your account. It is allowed for a year, and you can revoke it on your Account page.",
    ),
    player
      ? h("p", "You are ", h("b", h("bdi", player.name)), ". ", h("a", { href: signIn }, "Be someone else"))
      : h(
          "p",
          h("a", { href: signIn }, "Sign in"),
          " first if you play here already. Otherwise Allow makes you a new player.",
        ),
  ];
  return () =>
    sitePage(
      h(
        "div.card.narrow.stack",
        h("h1", consent.error ? "This app's request is faulty" : "Allow this app?"),
        h("p", "Your access would be sent to"),
        h("p.destination", h("b", { dir: "ltr" }, consent.destination)),
        h(
          "p.game-title",
          "It calls itself “",
          h("bdi", consent.client_id),
          "”. Nobody has checked that name.",
        ),
        consent.error ? h("p.notice", `Tell its author: ${consent.error}`) : question(),
        h(
          "div.row.end",
          h(
            "button",
            { onclick: () => location.assign(consent.refuse_url) },
            consent.error ? "Back to the app" : "Refuse",
          ),
          !consent.error && h("button.primary", { onclick: allow }, "Allow"),
        ),
      ),
    );
}
