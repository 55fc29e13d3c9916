// The default table, for a ruleset with no folder of its own: its state as lists, and a form for each offer.

/** @import { Child } from "./dom.js" */
/** @import { Context, Game, Offer, Setup, SetupContext, Table } from "./types.js" */
import { h } from "./dom.js";
import { checkbox, seatName, selectField, setter, stepper, textInput, titled } from "./widgets.js";

/** The usual names of a list that has an item for each seat. */
const BY_SEAT = ["players", "seats", "hands", "scores"];

/** @param {any} value @param {Game["seats"]} seats @param {string} [name] @returns {Child} */
function tree(value, seats, name = "") {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value) && BY_SEAT.includes(name) && value.length === seats.length) {
    return value.map((part, seat) => h("div.tree-item", h("div", seatName(seats[seat])), tree(part, seats)));
  }
  if (["seat", "to_move"].includes(name) && seats[value]) return [`${value}: `, seatName(seats[value])];
  if (value === null || typeof value !== "object") return h("bdi", `${value ?? "none"}`);
  if (!Object.keys(value).length) return "none";
  if (!Array.isArray(value)) {
    return h(
      "dl.tree",
      Object.entries(value).map(([name, part]) => [h("dt", titled(name)), h("dd", tree(part, seats, name))]),
    );
  }
  if (value.every((part) => typeof part !== "object")) return value.join(", ");
  return value.map((part) => h("div.tree-item", tree(part, seats)));
}

/** @param {Context} context @param {Offer} offer @param {number} index */
function offerForm({ draft, send }, offer, index) {
  const { type, ...example } = offer.example;
  draft[`offer ${index}`] ??= {};
  const edits = draft[`offer ${index}`];
  // An offer that describes no range stands for its example alone.
  const open = Object.keys(offer).some((name) => !["type", "text", "example"].includes(name));
  const fields = Object.entries(open ? example : {}).map(([name, value]) => {
    const [label, set] = [titled(name), setter(edits, name)];
    if (typeof value === "boolean") return checkbox(label, edits[name] ?? value, set);
    // A field that the offer fixes, such as the plant, cannot be edited.
    if (offer[name] === value) return null;
    const shown = edits[name] ?? (value && typeof value === "object" ? JSON.stringify(value) : value);
    if (shown === null) return null;
    const input =
      typeof value === "number"
        ? stepper(label, shown, Math.min(offer.min ?? 0, value), Math.max(offer.max ?? 999, value), set)
        : textInput(label, shown, set, { maxlength: null });
    return h("div.field", label, input);
  });
  const onsubmit = () => {
    const edited = Object.entries(edits).map(([name, value]) => {
      if (typeof example[name] === "number" && value === "")
        throw new Error(`${titled(name)} needs a number.`);
      try {
        return [name, typeof example[name] === "object" ? JSON.parse(value) : value];
      } catch {
        throw new Error(`${titled(name)} must be JSON, as it was.`);
      }
    });
    return send({ type, ...example, ...Object.fromEntries(edited) });
  };
  return h("form.offer", { onsubmit }, fields, h("button", offer.text));
}

/** @param {Context} context */
export const plainOffers = (context) =>
  context.offers.length > 0 &&
  h(
    "div.offers",
    context.offers.map((offer, index) => offerForm(context, offer, index)),
  );

/** @returns {Table} */
export const plainTable = () => ({
  view: ({ game, state }) => ({
    left: {
      name: "Players",
      body: game.seats.map((seat) =>
        h("p.card", seatName(seat), game.waiting_on.includes(seat.seat) && " to play"),
      ),
    },
    centre: { name: "Table", body: h("div.card", tree(state, game.seats)) },
  }),
});

/** A request's schema states a default only in its description. @param {{ type?: string, description?: string }} field */
function defaultOf({ type, description = "" }) {
  const [, quoted, truth] = /Default: (?:`([^`]*)`|(true|false))\.$/.exec(description) ?? [];
  if (type === "boolean") return truth === "true";
  return type === "integer" && quoted ? Number(quoted) : quoted;
}

/** A form for the options whose schema is a boolean, an enum or an integer. @param {Pick<SetupContext, "ruleset" | "keep">} given @returns {Setup} */
export function plainSetup({ ruleset, keep }) {
  const { options: schema } = ruleset;
  const { properties = {} } = schema.$ref ? schema.$defs[schema.$ref.split("/").at(-1)] : schema;
  const chosen = keep(/** @type {Record<string, any>} */ ({}));
  const view = () =>
    Object.entries(properties).map(([name, field]) => {
      const [label, value, set] = [titled(name), chosen[name] ?? defaultOf(field), setter(chosen, name)];
      if (field.type === "integer") {
        return h("div.field", label, stepper(label, value ?? 0, field.minimum, field.maximum, set));
      }
      if (field.type === "boolean") return checkbox(label, Boolean(value), set);
      const options = field.enum?.map((/** @type {unknown} */ each) => [each, titled(`${each}`)]);
      return options && selectField(label, options, value, set);
    });
  return { view, options: () => chosen };
}
