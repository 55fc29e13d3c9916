// How a player is told that it is their turn: in this browser, and by webhook.

/** @import { Page } from "../types.js" */
import { chime } from "../alerts.js";
import { call, create, get } from "../api.js";
import { h } from "../dom.js";
import { ago, card, field, VERBATIM } from "../forms.js";
import { me } from "../player.js";
import { recall, remember } from "../prefs.js";
import { confirm, dialog, redraw } from "../screen.js";
import { asPlayer } from "../sign-up.js";
import { sitePage } from "../site.js";
import { checkbox, copyField, selectField, setter } from "../widgets.js";

/** @typedef {{ id: string, url: string, format: string, events: string[], disabled_because: string | null }} Webhook */
/** @typedef {{ id: string, type: string, status: string, created_at: string, error: string | null }} Delivery */

/** @type {Record<string, [string, string]>} */
const FORMATS = {
  ntfy: [
    "A phone, through ntfy",
    "Subscribe to a topic that nobody can guess in the ntfy app, and give its address here, such as https://ntfy.sh/TOPIC.",
  ],
  discord: [
    "Discord",
    "Make a webhook in the channel's settings, under Integrations, and give its address here.",
  ],
  slack: ["Slack", "Give the address of an incoming webhook."],
  json: ["My own program", "It gets signed JSON, as Standard Webhooks has it."],
};
/** @type {Record<string, string>} */
const EVENTS = {
  turn: "It is my turn",
  deadline_near: "My time runs low",
  timed_out: "My time has run out",
  invited: "I am invited",
  started: "A game starts",
  undo_request: "Someone asks to undo",
  proposal: "Someone makes a proposal",
  finished: "A game ends",
};
/** @type {Record<string, string>} */
const STATUSES = { pending: "Waiting", delivered: "Delivered", failed: "Failed", skipped: "Had passed" };
const [POLL_MS, SHOWN] = [1000, 20];

/** @param {boolean} on */
function setSound(on) {
  remember("sound", on);
  if (on) chime();
}

/** @param {boolean} on */
async function setSystem(on) {
  remember("notify", on);
  if (!on || (await Notification.requestPermission()) === "granted") return;
  remember("notify", false);
  throw new Error("This browser blocks notifications from this site. Allow them in its settings.");
}

const inThisBrowser = () =>
  card(
    "In this browser",
    h("p", "While a Turnbook tab is open, its title and icon show when it is your turn."),
    checkbox("Play a sound when it is my turn or my time runs low", recall("sound", false), setSound),
    isSecureContext && "Notification" in window
      ? checkbox("Show a system notification too", recall("notify", false), setSystem)
      : h("p.muted", "System notifications need HTTPS and a desktop browser."),
  );

/** Follows a webhook's deliveries until the dialog is closed. @param {Webhook} webhook */
async function showDeliveries({ id }) {
  /** @type {Delivery[]} */
  let items = [];
  const load = async () => {
    items = (await get(`/v1/webhooks/${id}/deliveries`)).items.slice(0, SHOWN);
    redraw();
  };
  await load();
  const timer = setInterval(
    () => items.some(({ status }) => status === "pending") && load().catch(() => {}),
    POLL_MS,
  );
  /** @param {Delivery} each */
  const row = (each) =>
    h(
      "li",
      { key: each.id },
      h(
        "span",
        EVENTS[each.type] ?? "A test",
        h("small", [ago(each.created_at), each.error].filter(Boolean).join(" · ")),
      ),
      h("span.tag", { class: each.status === "failed" && "warning" }, STATUSES[each.status]),
    );
  await dialog("Deliveries", () =>
    items.length
      ? h("ul.item-list", { "aria-live": "polite" }, items.map(row))
      : h("p", "Nothing has been sent yet."),
  );
  clearInterval(timer);
}

/** @type {Page} */
export async function notificationsPage({ signal }) {
  /** @type {Webhook[]} */
  let webhooks = [];
  const load = async () => {
    webhooks = me() ? (await get("/v1/webhooks", {}, signal)).items : [];
  };
  await load();
  const form = { url: "", format: "ntfy", events: new Set(Object.keys(EVENTS)) };
  // Not a draft, since those are written to storage and the address is a secret.
  const unanswered = { asked: "", key: "" };
  document.title = "Notifications · Turnbook";

  async function add() {
    if (!form.events.size) throw new Error("Choose at least one thing to be told.");
    const body = { url: form.url.trim(), format: form.format, events: [...form.events] };
    const made = await asPlayer(null, () => create("/v1/webhooks", body, {}, unanswered));
    form.url = "";
    if (made.format === "json") {
      await dialog("Keep the secret", () =>
        h(
          "div.stack.shown-once",
          h("p", "It verifies each delivery's signature, and is not shown again."),
          copyField("Secret", made.secret),
        ),
      );
    }
    await load();
  }

  /** @param {Webhook} webhook */
  async function test(webhook) {
    await create(`/v1/webhooks/${webhook.id}/test`, {});
    await showDeliveries(webhook);
    await load();
  }

  /** @param {Webhook} webhook */
  async function remove({ id, url }) {
    if (!(await confirm("Delete this webhook?", `Nothing more is sent to ${url}.`, "Delete"))) return;
    await call("DELETE", `/v1/webhooks/${id}`, { tries: 1 });
    await load();
  }

  /** @param {Webhook} webhook */
  const row = (webhook) =>
    h(
      "li",
      { key: webhook.id },
      h(
        "span",
        webhook.url,
        h("small", FORMATS[webhook.format][0]),
        webhook.disabled_because &&
          h("p.fault", `Switched off. ${webhook.disabled_because} A test that gets through switches it on.`),
      ),
      h(
        "span.row",
        h("button.quiet", { onclick: () => test(webhook) }, "Test"),
        h("button.quiet", { onclick: () => showDeliveries(webhook) }, "Deliveries"),
        h("button.quiet", { onclick: () => remove(webhook) }, "Delete"),
      ),
    );

  const formats = Object.entries(FORMATS).map(([id, [name]]) => /** @type {[string, string]} */ ([id, name]));
  return () =>
    sitePage(
      h("div.page-head", h("h1", "Notifications")),
      h(
        "div.columns",
        h(
          "div.stack",
          inThisBrowser(),
          webhooks.length > 0 && card("Your webhooks", h("ul.item-list", webhooks.map(row))),
        ),
        card(
          "When the browser is closed",
          h(
            "form.stack",
            { onsubmit: add },
            selectField("Send to", formats, form.format, setter(form, "format")),
            h("p.muted", FORMATS[form.format][1]),
            field("Address", form, "url", { ...VERBATIM, type: "url", maxlength: 2000, autocomplete: "off" }),
            h(
              "fieldset",
              h("legend", "Tell me when"),
              Object.entries(EVENTS).map(([event, name]) =>
                checkbox(name, form.events.has(event), (on) =>
                  on ? form.events.add(event) : form.events.delete(event),
                ),
              ),
            ),
            h("div.row.end", h("button.primary", "Add the webhook")),
          ),
        ),
      ),
    );
}
