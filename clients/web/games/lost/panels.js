// Around the board: the meters, what is aboard, and the four colours of the way home.

/** @import { Context, Meter } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { labelOf, titled } from "../../shell/widgets.js";
import { portrait } from "./art.js";
import { cardList, cardOf, dagger, pips, tile } from "./cards.js";
import { sign } from "./ink.js";

/**
 * @param {"pilot" | "ship"} who @param {Meter} printed
 * @param {{ label: string, value: number, step: number, ability: string, from: number, player?: string }} track
 */
function meter(who, printed, { label, value, step, ability, from, player }) {
  const { name, start, skull } = printed;
  const marks = Array.from({ length: Math.ceil((skull - start) / step) + 1 }, (_, i) => start + i * step);
  return h(
    "div.card.lost-meter",
    h(
      "div.lost-who",
      portrait(who),
      h("h2", h("small", player ? ["As ", h("bdi", name)] : titled(who)), h("bdi", player ?? name)),
      h(
        "p",
        { "data-meter": who },
        h("small", label),
        h("b", value),
        ` / ${skull}`,
        dagger(printed, "skull"),
      ),
    ),
    h(
      "div.lost-track",
      {
        role: "meter",
        "aria-label": label,
        "aria-valuemin": start,
        "aria-valuemax": skull,
        "aria-valuenow": value,
      },
      marks.map((mark) =>
        h(
          "span",
          { class: [mark < value && "past", mark === value && "now", mark >= from && "late"] },
          mark >= skull ? sign("skull") : (marks.length < 14 || mark === value) && mark,
        ),
      ),
    ),
    h(
      "p.lost-note",
      { class: value >= from && "on" },
      value >= from ? `✓ ${ability} after battles` : `${ability} from ${from}`,
    ),
  );
}

/** @param {Context} context */
export function shipPanel({ state, content, game }) {
  const { pilot, ship, tables } = content;
  const { recruit, tools } = state;
  /** @param {{ card: string, health: number | null }} held @param {string} [note] */
  const aboard = ({ card, health }, note) =>
    tile(content, card, [
      health !== null && pips(health, cardOf(content, card).health ?? health, "health"),
      content.texts[card],
      note && h("strong", note),
    ]);
  return [
    meter("pilot", pilot, {
      label: "Age",
      value: state.age,
      step: tables.age_step,
      ability: "Planar Drift",
      from: pilot.drift_at,
      player: labelOf(game.seats[0]),
    }),
    meter("ship", ship, {
      label: "Damage",
      value: state.damage,
      step: 1,
      ability: "Crisis Retrofit",
      from: ship.retrofit_at,
    }),
    h(
      "div.card.lost-hold",
      h("h2.panel-title", "Recruit"),
      recruit
        ? aboard(recruit, recruit.activated ? "✗ Ability spent" : "✓ Ability ready")
        : h("p.lost-vacant", "Nobody aboard"),
      h("h2.panel-title", "Tools"),
      Array.from({ length: tables.tool_slots }, (_, i) =>
        tools[i] ? aboard(tools[i]) : h("p.lost-vacant", "Room for a tool"),
      ),
    ),
  ];
}

/** @param {Context} context */
export function questPanel({ state, content }) {
  /** @param {string} type @param {string} colour */
  const find = (type, colour) => content.cards.find((card) => card.type === type && card.colour === colour);
  /** @param {string} colour */
  function row(colour) {
    const [artifact, homelink, overlord] = ["artifact", "homelink", "overlord"].map((type) =>
      find(type, colour),
    );
    if (!artifact || !homelink) return null;
    const [won, found] = [state.artifacts.includes(artifact.id), state.homelinks.includes(homelink.id)];
    const on = state.activated.includes(colour);
    return h(
      "li",
      { class: on && "on" },
      h("p", sign(colour), h("small", on ? "Active" : titled(colour))),
      tile(content, artifact.id, won ? "✓ Won" : `Beat ${overlord?.name}`, !won && "wanted"),
      tile(content, homelink.id, found ? "✓ Found" : "Not found", !found && "wanted"),
    );
  }
  const { colours } = content.tables;
  return h(
    "div.card.lost-quest",
    h(
      "div.row",
      h("h2.panel-title.grow", `The way home: ${state.activated.length} of ${colours.length}`),
      h(
        "button.quiet",
        { onclick: () => dialog(content.name, () => cardList(content), "wide") },
        "All cards",
      ),
    ),
    h("ul", colours.map(row)),
  );
}

/** The top bar keeps the meters in sight on a phone. @param {Context} context */
export function status({ state, content }) {
  /** @param {string} icon @param {string} label @param {number} value @param {number} most */
  const figure = (icon, label, value, most) =>
    h("span", { title: label }, sign(icon), h("span.lost-label", `${label} `), h("b", value), `/${most}`);
  return h(
    "p.lost-status",
    h("strong.lost-label", state.turn ? `Turn ${state.turn}` : "Setting out"),
    figure("age", "Age", state.age, content.pilot.skull),
    figure("damage", "Damage", state.damage, content.ship.skull),
    figure("star", "Activated", state.activated.length, content.tables.colours.length),
  );
}
