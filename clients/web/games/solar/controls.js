// The parts that each decision is made from.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Command } from "../../shell/types.js" */
/** @import { Card, Choosing, Space, Target } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted, select } from "../../shell/widgets.js";
import { placeName, signed, spaceKey, spaceName } from "./words.js";

// A longer list is a menu, so that the box stays small. The table itself can always be clicked.
const mostButtons = () => (matchMedia("(max-width: 600px)").matches ? 3 : 9);

/** Covers the part of the table that it is drawn in. @param {Map<string, Target>} targets @param {string} key */
export function target(targets, key) {
  const found = targets.get(key);
  return (
    found &&
    h(
      "button.so-target",
      {
        class: found.faint && "so-faint",
        "data-target": key,
        "aria-label": found.label,
        "aria-pressed": found.chosen,
        title: found.label,
        onclick: found.act,
      },
      (found.chosen || found.note) && h("span", found.chosen && "✓ ", found.note),
    )
  );
}

/** @param {string} label @param {...Child} controls */
export const group = (label, ...controls) =>
  h("div.so-group", { role: "group", "aria-label": label }, h("span.so-label", label), controls);

/** One of several. @template T @param {string} label @param {[T, Child][]} options @param {T} value @param {(value: T) => unknown} set */
export const oneOf = (label, options, value, set) =>
  group(
    label,
    options.map(([each, name]) =>
      h("button", { "aria-pressed": each === value, onclick: () => set(each) }, name),
    ),
  );

/** @template T @param {string} label @param {[T, string][]} options @param {T | undefined} value @param {(value: T | undefined) => unknown} set */
const buttonsOrMenu = (label, options, value, set) =>
  options.length > mostButtons()
    ? h(
        "div.so-group",
        h("span.so-label", label),
        select(label, [[undefined, "Choose…"], ...options], value, set),
      )
    : oneOf(label, options, value, set);

/** A card to click. @param {Child} name @param {Child} text @param {() => unknown} onclick @param {boolean} [chosen] */
export const cardButton = (name, text, onclick, chosen) =>
  h("button.so-option", { onclick, "aria-pressed": chosen }, h("b", name), h("span", text));

/** @param {Card[] | undefined} cards @param {string[]} ids @param {string | undefined} value @param {(id: string) => unknown} set */
export const oneCard = (cards, ids, value, set) =>
  h(
    "div.so-options",
    cards?.map(
      ({ id, name, text }) => ids.includes(id) && cardButton(name, text, () => set(id), id === value),
    ),
  );

/**
 * Fills a field of the command with a location, chosen here or on the map.
 * @param {Choosing} context @param {string} label @param {string} field @param {string[]} ids
 * @param {{ note?: (id: string) => string, onMap?: boolean }} [how]
 */
export function place({ content, made, targets }, label, field, ids, { note, onMap = true } = {}) {
  const set = (/** @type {string | undefined} */ id) => Object.assign(made, { [field]: id });
  if (!ids.includes(made[field])) set(ids.length === 1 ? ids[0] : undefined);
  const named = (/** @type {string} */ id) => placeName(content, id) + (note?.(id) ? ` (${note(id)})` : "");
  for (const id of onMap ? ids : []) {
    targets.set(`location:${id}`, {
      label: `${label}: ${named(id)}`,
      act: () => set(id),
      chosen: made[field] === id,
    });
  }
  return buttonsOrMenu(
    label,
    ids.map((id) => [id, named(id)]),
    made[field],
    set,
  );
}

/**
 * A job's space, chosen here or on the board.
 * @param {Choosing} context @param {string} label @param {Space[]} spaces @param {Space | undefined} value
 * @param {(at: Space | undefined) => unknown} set
 */
export function space({ content, targets }, label, spaces, value, set) {
  const chosen = spaces.find((at) => value && spaceKey(at) === spaceKey(value));
  for (const at of spaces) {
    targets.set(spaceKey(at), {
      label: `${label}: ${spaceName(content, at)}`,
      act: () => set(at),
      chosen: at === chosen,
    });
  }
  return buttonsOrMenu(
    label,
    spaces.map((at) => [at, spaceName(content, at)]),
    chosen,
    set,
  );
}

/** What the server says that a command would do. @param {Choosing} context @param {Command} command */
function effects({ peek, refusal, game, seat }, command) {
  const preview = peek(command);
  if (!preview) return refusal(command);
  const points = /** @type {number[]} */ (preview.points);
  const changes = [
    preview.credits && `${signed(preview.credits)} ${Math.abs(preview.credits) === 1 ? "credit" : "credits"}`,
    preview.ore && `${signed(preview.ore)} ore`,
    preview.outposts_built && `builds ${counted(preview.outposts_built, "outpost")}`,
    command.type === "assign" && counted(preview.full_jobs.length, "full job"),
    ...points.map(
      (by, each) => by && [`${signed(by)} IP`, each !== seat && [" for ", h("bdi", game.seats[each].label)]],
    ),
    preview.draws && "draws a worker",
  ].filter(Boolean);
  return [
    changes.map((change, i) => [i > 0 && " · ", change]),
    preview.triggers_end && [" ", h("span.tag.warning", "Makes this the last round")],
  ];
}

/** The button that sends a command, once there is one. @param {Choosing} context @param {string} label @param {Command | false | undefined} command @param {string} [caution] */
export function commit(context, label, command, caution) {
  const skip = context.offers.find(({ type }) => type === "skip");
  return h(
    "div.so-commit",
    h(
      "button.primary",
      { "aria-disabled": !command, onclick: () => command && context.send(command) },
      label,
    ),
    h(
      "span.so-effects",
      { "aria-live": "polite" },
      command && effects(context, command),
      caution && h("small", caution),
    ),
    skip &&
      h(
        "button",
        {
          class: context.hint?.type === "skip" ? "primary" : "quiet",
          title: skip.text,
          onclick: () => context.send(skip.example),
        },
        "Skip",
      ),
  );
}
