// The player's own settings: name, account, devices and apps, blocks, and leaving.

/** @import { Page } from "../types.js" */
import { call, get } from "../api.js";
import { h } from "../dom.js";
import { card, field, password, VERBATIM } from "../forms.js";
import { playerLink } from "../links.js";
import { forgetPlayer, me, otherPlayers, savePlayer, tokensOf, updatePlayer } from "../player.js";
import { remember } from "../prefs.js";
import { download } from "../records.js";
import { confirm, dialog, reopen, toast } from "../screen.js";
import { sitePage } from "../site.js";
import { checkbox, counted, nameField, setter } from "../widgets.js";
import { Devices } from "./devices.js";

/** @param {{ handle: string, recovery_codes: string[] }} account */
function showRecoveryCodes({ handle, recovery_codes }) {
  const text = [`Recovery codes for ${handle} at ${location.origin}`, ...recovery_codes, ""].join("\n");
  return dialog("Keep your recovery codes", (close) =>
    h(
      "div.stack.shown-once",
      h(
        "p",
        "There is no e-mail to reset a password with. Each of these signs you in once. They are not shown again.",
      ),
      h(
        "ul.codes",
        recovery_codes.map((code) => h("li", code)),
      ),
      h(
        "div.row.end",
        h("button", { onclick: () => download(new Blob([text]), "turnbook-recovery-codes.txt") }, "Download"),
        h("button.primary", { onclick: close }, "I have kept them"),
      ),
    ),
  );
}

/** @type {Page} */
export async function accountPage({ signal }) {
  const player = me();
  if (!player) {
    location.replace("#/sign-in?next=%23/account");
    return () => null;
  }
  const devices = new Devices(signal);
  let [profile, account, blocks] = await Promise.all(
    ["/v1/players/me", "/v1/players/me/account", "/v1/blocks"].map((path) => get(path, {}, signal)),
  );
  await devices.load();
  updatePlayer({ name: profile.name });
  const form = {
    name: profile.name,
    handle: account.handle ?? "",
    password: "",
    current: "",
    signOutOthers: false,
  };
  document.title = "Account · Turnbook";

  async function rename() {
    profile = await call("PUT", "/v1/players/me", { body: { name: form.name.trim() } });
    updatePlayer({ name: profile.name });
    remember("name", profile.name);
    toast("Your name is changed. Games that you are in already keep the old one.");
  }

  async function save() {
    const body = {
      handle: form.handle.trim(),
      password: form.password,
      current_password: form.current || null,
      sign_out_others: form.signOutOthers,
    };
    const saved = await call("PUT", "/v1/players/me/account", { body, tries: 1 });
    Object.assign(form, { password: "", current: "" });
    // The codes come first: nothing that fails afterwards may lose them.
    await showRecoveryCodes(saved);
    [account] = await Promise.all([get("/v1/players/me/account"), devices.load()]);
  }

  /** @param {string} id */
  async function unblock(id) {
    await call("DELETE", `/v1/blocks/${id}`);
    blocks = await get("/v1/blocks");
  }

  async function signOut() {
    const warning =
      "You are a guest. Unless another device of yours is signed in, you lose your games and ratings for good.";
    if (!account.handle && !(await confirm("Sign out?", warning, "Sign out"))) return;
    for (const saved of tokensOf(profile.id)) {
      await call("DELETE", "/v1/tokens/current", { tries: 1, as: saved }).catch((error) => {
        if (error.status !== 401) throw error;
      });
      forgetPlayer(({ token }) => token === saved.token);
    }
    location.hash = "#/";
  }

  async function remove() {
    const text =
      "This cannot be undone. Your account, chat and ratings go, you resign your games, and your name is hidden in them. " +
      "A game's record, which can be downloaded, still holds the name that you played under.";
    if (!(await confirm("Delete your player?", text, "Delete for good"))) return;
    await call("DELETE", "/v1/players/me", { tries: 1 });
    forgetPlayer(({ id }) => id === player?.id);
    remember("name", "");
    location.hash = "#/";
  }

  const accountForm = () =>
    h(
      "form.stack",
      { onsubmit: save },
      account.handle
        ? h(
            "p",
            `You have ${counted(account.recovery_codes_left, "recovery code")} left. Saving makes new ones.`,
          )
        : h(
            "p",
            "You are a guest: clearing this browser would lose your games. An account keeps them, and needs no e-mail.",
          ),
      field("Handle", form, "handle", {
        ...VERBATIM,
        autocomplete: "username",
        pattern: "[A-Za-z0-9][A-Za-z0-9_\\-]{1,29}",
        title: "2 to 30 letters, digits, - and _",
      }),
      account.needs_current_password &&
        field("Current password", form, "current", password("current-password")),
      field(account.handle ? "New password" : "Password", form, "password", password("new-password")),
      h("p.muted", "At least 15 characters. A few words will do."),
      account.handle &&
        checkbox(
          "Sign out my other devices, apps and bots, and remove my webhooks",
          form.signOutOthers,
          setter(form, "signOutOthers"),
        ),
      h("div.row.end", h("button.primary", account.handle ? "Save" : "Make an account")),
    );

  /** @param {{ id: string, name: string }} other @param {string} action @param {() => unknown} onclick */
  const personRow = ({ id, name }, action, onclick) =>
    h(
      "li",
      { key: id },
      h("bdi", name || "A guest"),
      h("button.quiet", { "aria-label": `${action}: ${name}`, onclick }, action),
    );

  return () =>
    sitePage(
      h(
        "div.page-head",
        h("h1", h("small", "Account"), h("bdi", profile.name)),
        h(
          "div.row",
          h("a.button", { href: playerLink(profile.id) }, "Your profile"),
          h("a.button", { href: "#/notifications" }, "Notifications"),
        ),
      ),
      h(
        "div.columns",
        h(
          "div.stack",
          card(account.handle ? "Handle and password" : "Keep your games", accountForm()),
          card(
            "Name",
            h(
              "form.row.bottom",
              { onsubmit: rename },
              nameField("Your name", form.name, setter(form, "name")),
              h("button", "Rename"),
            ),
          ),
          blocks.items.length > 0 &&
            card(
              "Blocked players",
              h(
                "ul.item-list",
                blocks.items.map((/** @type {any} */ each) =>
                  personRow(each, "Unblock", () => unblock(each.id)),
                ),
              ),
            ),
        ),
        h(
          "div.stack",
          devices.view(),
          otherPlayers().length > 0 &&
            card(
              "Other players in this browser",
              h(
                "ul.item-list",
                otherPlayers().map((other) =>
                  personRow(other, "Switch", () => [savePlayer(other), reopen()]),
                ),
              ),
            ),
          card(
            "Leave",
            h(
              "div.row",
              h("button", { onclick: signOut }, "Sign out"),
              h("button.quiet.bad", { onclick: remove }, "Delete my player"),
            ),
          ),
        ),
      ),
    );
}
