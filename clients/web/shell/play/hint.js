// A bot's advice: it names the move, fills the form with it, and can be put away again.

/** @import { Command, Context, Table } from "../types.js" */
/** @import { Session } from "./session.js" */
import { get } from "../api.js";
import { h } from "../dom.js";
import { titled } from "../widgets.js";
import { isolated } from "../wording.js";

/** @param {Record<string, any>} draft @param {Record<string, any>} content */
function replaceContent(draft, content) {
  for (const name of Object.keys(draft)) delete draft[name];
  Object.assign(draft, content);
}

/** For a table that does not describe its commands. @param {Command} command @param {Context} context */
export function plainly({ type, ...fields }, { offers }) {
  const text = JSON.stringify({ type, ...fields });
  const details = Object.entries(fields).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return (
    offers.find(({ example }) => JSON.stringify(example) === text)?.text ??
    [titled(type), ...details].join(", ")
  );
}

export class Hints {
  /** @type {{ command: Command, reason: string, seat: number, prompt: string } | null} */
  #advice = null;
  /** What the player had entered before the hint. @type {Record<string, any>} */
  #entered = {};
  /** The draft as the hint left it, to tell whether the player has changed it since. */
  #filled = "";

  /** @param {Session} session @param {Table} table */
  constructor(session, table) {
    this.session = session;
    this.table = table;
  }

  /** The hint's command, while its decision is open. */
  get command() {
    const [advice, { you }] = [this.#advice, this.session.game];
    return advice && advice.seat === you?.seat && advice.prompt === you.prompt ? advice.command : null;
  }

  /** @param {Context} context */
  async ask(context) {
    const advice = await get(`${this.session.path}/advice`, { seat: context.seat });
    const { you } = this.session.game;
    if (advice.prompt !== you?.prompt || advice.seat !== you?.seat) return;
    const { draft } = context;
    if (!this.command || this.#isChanged(draft)) this.#entered = structuredClone(draft);
    this.#advice = advice;
    replaceContent(draft, {});
    this.table.adopt?.(advice.command, context);
    this.#filled = "";
  }

  /** @param {Record<string, any>} draft */
  #isChanged(draft) {
    return JSON.stringify(draft) !== this.#filled;
  }

  /** Gives back what the player had entered, unless they have gone on from the hint. @param {Context} context */
  #close({ draft }) {
    if (!this.#isChanged(draft)) replaceContent(draft, this.#entered);
    this.#advice = null;
  }

  /** @param {Command} command @param {Context} context */
  async #follow(command, { draft, send }) {
    const [entered, changed] = [this.#entered, this.#isChanged(draft)];
    await send(command);
    // A draft can outlast a move, such as a loan in the middle of an assignment.
    if (!changed) replaceContent(draft, entered);
  }

  /** Call it after the table's view, which may add defaults to the draft. @param {Context} context */
  view(context) {
    const [advice, command] = [this.#advice, this.command];
    if (!advice || !command || !context.myTurn) return null;
    this.#filled ||= JSON.stringify(context.draft);
    const move = this.table.describe?.(command, context) ?? plainly(command, context);
    const { seats } = context.game;
    // Some bots begin by naming the move themselves, with more detail.
    const [first, ...rest] = advice.reason.split(/(?<=\.) /);
    const named = first.startsWith(move) && !/\d/.test(first[move.length] ?? "");
    const [title, reason] = named ? [first, rest.join(" ")] : [`${move}.`, advice.reason];
    return h(
      "div.notice.hint",
      { role: "status" },
      h("p", h("b", isolated(title, seats))),
      h("button", { onclick: () => this.#follow(command, context) }, "Do that"),
      h("button.quiet.close", { "aria-label": "Close the hint", onclick: () => this.#close(context) }, "×"),
      reason && h("p.reason", { tabindex: 0 }, isolated(reason, seats)),
    );
  }
}
