// The layout that a game and a replay share: top bar, three panels, the log and the bottom box.

/** @import { Chat } from "./chat.js" */
/** @import { Child, View } from "./dom.js" */
/** @import { Context, Entry, GameModule, Slots } from "./types.js" */
import { h } from "./dom.js";
import { isMember, isMove } from "./game-info.js";
import { afterDraw, dialog } from "./screen.js";
import { brand, siteLinks, styleChoice } from "./site.js";
import { seatMark } from "./widgets.js";
import { isolated, madeBy, sentenceOf } from "./wording.js";

/** @typedef {{ name: string, act: () => unknown, bar?: boolean }} Tool With `bar`, in the top bar if there is room. */

const LOG_PAGE = 80;
// As in table.css.
const TABBED = "(max-width: 999px)";

export class Frame {
  tab = "centre";
  #logLength = LOG_PAGE;
  #onlyChat = false;
  /** @type {WeakMap<Entry, { undone: boolean, lines: View[] }>} */
  #lines = new WeakMap();

  /** @param {string} title @param {GameModule} module @param {Chat} [chat] */
  constructor(title, module, chat) {
    this.chat = chat;
    this.title = title;
    this.module = module;
  }

  /**
   * @param {Context} context @param {Slots} slots
   * @param {{ tools: (Tool | false)[], settings?: () => Child, extra?: Child, box: Child }} parts
   */
  view(context, slots, { tools, settings, extra, box }) {
    const offered = tools.filter((tool) => tool !== false);
    const log = { name: "Log", body: this.#log(context) };
    const panels = Object.entries({ centre: slots.centre, right: slots.right, left: slots.left, log });
    const shown = panels.flatMap(([place, panel]) => (panel ? [{ place, ...panel }] : []));
    const tab = shown.some(({ place }) => place === this.tab) ? this.tab : "centre";
    /** @param {string} wanted */
    const panel = (wanted) =>
      shown.map(
        ({ place, name, body }) =>
          place === wanted &&
          h(
            `section.panel.${place}`,
            { "aria-label": name, class: place === tab && "current", tabindex: place === "log" ? null : 0 },
            body,
          ),
      );
    return h(
      "div.table",
      {
        class: [!slots.left && "no-left", !slots.right && "no-right"],
        "data-ruleset": context.game.ruleset,
        "data-status": context.game.status,
        "data-version": context.game.version,
      },
      h(
        "header.bar",
        brand(),
        h("h1.unseen", this.title),
        h("div.status", slots.status ?? h("strong", this.title)),
        h(
          "nav.tools",
          { "aria-label": "Game" },
          extra,
          offered.map(
            ({ name, act, bar }) => bar && h("button.wide-only", { key: name, onclick: act }, name),
          ),
          h("button", { onclick: () => menu(offered, settings) }, "Menu"),
        ),
      ),
      h(
        "main",
        h(
          "div.tabs",
          shown.map(({ place, name }) =>
            h(
              "button",
              { "aria-pressed": place === tab, onclick: () => this.#selectTab(place) },
              name,
              place === "log" && this.#unread(),
            ),
          ),
        ),
        box,
        panel("centre"),
        panel("left"),
        h("div.side", panel("right"), panel("log")),
      ),
    );
  }

  /** Shows a panel on a narrow screen, unless that would hide a message that is being typed. @param {string} [place] */
  turnTo(place) {
    const typing = this.chat?.draft.text && document.activeElement?.closest(".chat-form");
    if (place && !typing) this.tab = place;
  }

  /** @param {string} place */
  #selectTab(place) {
    this.tab = place;
  }

  #unread() {
    return this.chat?.unread ? h("span.tag.due", { title: "New chat" }, this.chat.unread) : null;
  }

  /** The chat alone, with its form, in place of the moves. @param {Chat} chat @param {Context} context */
  #chatView(chat, { game }) {
    const member = isMember(game);
    if (this.tab === "log" || !matchMedia(TABBED).matches) chat.markRead();
    return [
      h(
        "div.log-scroller",
        { key: "chat", tabindex: 0, role: "log", "aria-label": "Messages", "aria-live": "polite" },
        h(
          "div",
          chat.lines.length
            ? chat.lines.map((line) => chat.lineView(line, member))
            : h("p.muted", "Nobody has written yet."),
        ),
      ),
      !member && h("small.muted", "The players can read this once the game is over."),
      chat.form(member ? "players" : "watchers"),
    ];
  }

  /** @param {Context} context */
  #log(context) {
    const { chat } = this;
    const toggle = () => {
      this.#onlyChat = !this.#onlyChat;
    };
    const body = chat && this.#onlyChat ? this.#chatView(chat, context) : this.#moves(context);
    const button =
      chat &&
      !context.replay &&
      h("button.quiet", { "aria-pressed": this.#onlyChat, onclick: toggle }, "Chat", this.#unread());
    return [h("div.log-head", h("h2.panel-title", "Log"), button), body];
  }

  /** @param {Context} context */
  #moves({ entries, game }) {
    const earlier = () => {
      this.#logLength += 4 * LOG_PAGE;
    };
    /** @param {Entry} entry */
    const movesOf = (entry) => {
      const undone = (entry.undone_by ?? Infinity) <= game.version;
      const kept = this.#lines.get(entry);
      if (kept?.undone === undone) return kept.lines;
      const made = entry.events.flatMap((event, index) => {
        const weight = this.module.weight?.(event);
        if (weight === "hidden" || !event.text) return [];
        const seat = game.seats[event.seat];
        const note = [!index && isMove(entry) && madeBy(entry, game), this.module.note?.(event, entry)];
        const text = h(undone ? "del" : "span", isolated(sentenceOf(event), game.seats), note);
        return h("p", { key: `${entry.version}.${index}`, class: weight }, seat && seatMark(seat), text);
      });
      this.#lines.set(entry, { undone, lines: made });
      return made;
    };
    const said = Map.groupBy(this.chat?.lines ?? [], ({ version }) => version);
    const lines = entries
      .slice(-this.#logLength)
      .map((entry) => [
        movesOf(entry),
        said.get(entry.version)?.map((line) => this.chat?.lineView(line, isMember(game))),
      ]);
    // The scroller is a reversed column, so it stays at the newest line unless the reader has scrolled away.
    return [
      h(
        "div.log-scroller",
        { tabindex: 0, role: "log", "aria-label": "Moves", "aria-live": "polite" },
        h(
          "div",
          entries.length > this.#logLength && h("button.quiet", { onclick: earlier }, "Show earlier"),
          lines,
        ),
      ),
    ];
  }
}

/** @param {Tool[]} tools @param {(() => Child) | undefined} settings */
function menu(tools, settings) {
  dialog("Menu", (close) =>
    h(
      "div.stack",
      h(
        "div.menu",
        tools.map(({ name, act }) => {
          const onclick = () => {
            close();
            return act();
          };
          return h("button", { onclick }, name);
        }),
        h("a.button", { href: "#/" }, "Lobby"),
        siteLinks(),
      ),
      settings?.(),
      styleChoice(),
    ),
  );
}

/** Moves the focus to the bottom box if the focused control disappeared with the last decision. */
export function keepFocus() {
  const before = document.activeElement;
  afterDraw(() => {
    if (before !== document.body && document.activeElement === document.body) {
      /** @type {HTMLElement | null} */ (document.querySelector(".decision"))?.focus({ preventScroll: true });
    }
  });
}
