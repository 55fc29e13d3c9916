// A game's chat: its lines, and the forms that write, delete and block.

import { call, create, gamePath, get, sleep } from "./api.js";
import { h } from "./dom.js";
import { draftOf } from "./drafts.js";
import { playerLink } from "./links.js";
import { me } from "./player.js";
import { confirm, dialog, redrawSoon, toast } from "./screen.js";
import { asPlayer } from "./sign-up.js";
import { setter, textInput } from "./widgets.js";

/** @typedef {{ id: number, room: string, player: string, name: string, text: string, version: number }} Line */

const [WAIT_SECONDS, PAUSE_MS] = [25, 3000];

/** Asks, and blocks a player. Resolves to whether it did. @param {string} player @param {string} name */
export async function block(player, name) {
  const text = [
    "You no longer see what ",
    h("bdi", name),
    " writes, and they cannot invite you or join your tables. Their open invitations are declined.",
  ];
  if (!(await confirm("Block this player?", text, "Block"))) return false;
  await call("PUT", `/v1/blocks/${player}`);
  toast("Blocked. Your Account page can take that back.");
  return true;
}

export class Chat {
  /** Oldest first. @type {Line[]} */
  lines = [];
  /** The id of the last line that the reader has had on the screen. */
  #read = 0;
  /** The last line that was fetched. One's own lines are shown sooner, so they do not count. */
  #fetched = 0;

  /** @param {string} game @param {string | null} watch @param {AbortSignal} signal */
  constructor(game, watch, signal) {
    this.path = `${gamePath(game)}/chat`;
    this.watch = watch;
    this.signal = signal;
    this.draft = draftOf(`${game} chat`, { text: "" });
  }

  get unread() {
    return this.lines.filter(({ id, player }) => id > this.#read && player !== me()?.id).length;
  }

  markRead() {
    this.#read = Math.max(this.#read, this.lines.at(-1)?.id ?? 0);
  }

  /** Fetches the lines that are new, or with `again` all of them, which also drops those that were removed. */
  async load({ again = false, wait = 0 } = {}) {
    const gone = new Set(again ? this.lines.map(({ id }) => id) : []);
    for (let after = again ? 0 : this.#fetched; after !== null; wait = 0) {
      const page = await get(this.path, { watch: this.watch, after, wait: wait || null }, this.signal);
      for (const line of page.items) {
        gone.delete(line.id);
        this.hear("chat", line);
      }
      this.#fetched = Math.max(this.#fetched, page.items.at(-1)?.id ?? 0);
      after = page.next;
    }
    for (const id of gone) this.hear("chat_removed", { id });
  }

  /** Takes a frame of the game's stream. @param {string} event @param {any} data */
  hear(event, data) {
    const others = this.lines.filter(({ id }) => id !== data.id);
    this.lines = event === "chat" ? [...others, data].sort((a, b) => a.id - b.id) : others;
    redrawSoon();
  }

  /** A game's stream ends with the game, and the talk goes on. @param {() => Promise<unknown>} afterEach */
  async followAfterTheEnd(afterEach) {
    // Members may now read the watchers' room too.
    for (let again = true; !this.signal.aborted; ) {
      try {
        if (!document.hidden) {
          const before = this.#fetched;
          await this.load({ again, wait: again ? 0 : WAIT_SECONDS });
          if (!again) await afterEach();
          // A long poll tells only of new lines, so look for removals whenever it has brought none.
          again = !again && this.#fetched === before;
          continue;
        }
      } catch {
        // Tried again after the pause.
      }
      await sleep(PAUSE_MS);
    }
  }

  /** @param {Line} line @param {boolean} [named] Whether to say that it is from the watchers' room. */
  lineView(line, named = false) {
    return h(
      "p.said",
      { key: `said ${line.id}` },
      h("button", { type: "button", onclick: () => this.#actions(line) }, h("bdi", line.name)),
      named && line.room === "watchers" && " (watching)",
      ": ",
      h("bdi", line.text),
    );
  }

  /** @param {string} room Who will read it, in words. */
  form(room) {
    const props = {
      maxlength: 500,
      placeholder: `To the ${room}`,
      autocomplete: "off",
      enterkeyhint: "send",
    };
    return h(
      "form.chat-form",
      { onsubmit: () => this.#send() },
      textInput("Message", this.draft.text, setter(this.draft, "text"), props),
      h("button", "Send"),
    );
  }

  async #send() {
    const typed = this.draft.text;
    if (!typed.trim()) return;
    const line = await asPlayer(null, () => create(this.path, { text: typed.trim() }, { watch: this.watch }));
    // Whatever was typed while it was on its way stays.
    if (this.draft.text.startsWith(typed)) this.draft.text = this.draft.text.slice(typed.length);
    this.hear("chat", line);
  }

  /** @param {Line} line */
  async #actions(line) {
    const own = line.player === me()?.id;
    const chosen = await dialog(h("bdi", line.name), (close) =>
      h(
        "div.menu",
        h("a.button", { href: playerLink(line.player) }, "Profile"),
        me() && h("button", { onclick: () => close(true) }, own ? "Delete this line" : "Block"),
      ),
    );
    if (chosen && own) {
      await call("DELETE", `${this.path}/${line.id}`, { query: { watch: this.watch } });
      this.hear("chat_removed", line);
    } else if (chosen && (await block(line.player, line.name))) {
      this.lines = this.lines.filter(({ player }) => player !== line.player);
    }
  }
}
