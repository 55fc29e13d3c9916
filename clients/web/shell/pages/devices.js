// A player's devices, apps and tokens, on the Account page.

import { call, get } from "../api.js";
import { h } from "../dom.js";
import { ago, card, dateOf, field } from "../forms.js";
import { confirm, dialog } from "../screen.js";
import { copyField, linkField, selectField, setter } from "../widgets.js";

/**
 * @typedef {object} Token
 * @property {string} id
 * @property {string} scope
 * @property {string | null} name
 * @property {string | null} game
 * @property {string | null} app
 * @property {string} created_at
 * @property {string | null} expires_at
 * @property {string | null} last_used_at
 * @property {boolean} current
 */

/** @type {[string, string][]} */
const SCOPES = [
  ["read", "Only look"],
  ["move", "Make moves in my games"],
  ["play", "Start, join and play games"],
];
// Scanners need this many empty squares around a code.
const QUIET_ZONE = 4;

/** @param {string[]} rows */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return h(
    "svg.qr",
    {
      viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`,
      role: "img",
      "aria-label": "The link as a QR code",
    },
    h("path", { d: squares.join(""), fill: "#000" }),
  );
}

export class Devices {
  /** @type {Token[]} */
  #tokens = [];

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  async load() {
    this.#tokens = (await get("/v1/tokens", {}, this.signal)).items;
  }

  view() {
    /** @param {string} title @param {(token: Token) => unknown} belongs @param {import("../dom.js").Child} more */
    const group = (title, belongs, more) =>
      card(
        title,
        h(
          "ul.item-list",
          this.#tokens.filter(belongs).map((token) => this.#row(token)),
        ),
        more,
      );
    /** @param {Token} token */
    const isDevice = (token) => token.scope === "owner" && !token.game;
    return [
      group(
        "Devices",
        isDevice,
        h("div.row", h("button", { onclick: () => this.#addDevice() }, "Add a device")),
      ),
      group(
        "Apps and bots",
        (token) => !isDevice(token),
        h("div.row", h("button", { onclick: () => this.#makeToken() }, "Make a token")),
      ),
    ];
  }

  /** @param {Token} token */
  #row(token) {
    const name = token.name ?? (token.scope === "owner" ? "A browser or program" : "A token");
    const facts = [
      token.app && `Sent to ${token.app}`,
      SCOPES.find(([scope]) => scope === token.scope)?.[1],
      token.game && "One game only",
      token.last_used_at ? `Last used ${ago(token.last_used_at)}` : `Made ${ago(token.created_at)}`,
      token.expires_at && `Until ${dateOf(token.expires_at)}`,
    ];
    return h(
      "li",
      { key: token.id },
      h("span", h("bdi", name), h("small", facts.filter(Boolean).join(" · "))),
      token.current
        ? h("span.tag", "This device")
        : h(
            "button.quiet",
            { "aria-label": `Revoke: ${name}`, onclick: () => this.#revoke(token, name) },
            "Revoke",
          ),
    );
  }

  /** @param {Token} token @param {string} name */
  async #revoke(token, name) {
    if (!(await confirm("Revoke it?", [h("bdi", name), " stops working at once."], "Revoke"))) return;
    await call("DELETE", `/v1/tokens/${token.id}`, { tries: 1 });
    await this.load();
  }

  async #addDevice() {
    const link = await call("POST", "/v1/device-links", { body: {} });
    await dialog("Add a device", () =>
      h(
        "div.stack",
        h(
          "p",
          "Scan this with the other device, or open the link there. It works once, for ten minutes. Whoever uses it becomes you.",
        ),
        qrCode(link.qr),
        linkField("Link for your other device", link.url),
        h("p", "Or choose Sign in there, and type the device code ", h("b.codes", link.code)),
      ),
    );
    await this.load();
  }

  async #makeToken() {
    const form = { name: "", scope: "play" };
    const asked = await dialog("Make a token", (close) =>
      h(
        "form.stack",
        { onsubmit: () => close(true) },
        field("What it is for", form, "name", { autofocus: true }),
        selectField("What it may do", SCOPES, form.scope, setter(form, "scope")),
        h("div.row.end", h("button.primary", "Make it")),
      ),
    );
    if (!asked) return;
    const { token } = await call("POST", "/v1/tokens", { body: form, tries: 1 });
    await dialog("Your new token", () =>
      h("div.stack.shown-once", h("p", "It is not shown again."), copyField("Token", token)),
    );
    await this.load();
  }
}
