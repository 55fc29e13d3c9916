// Plant cards, and the pop-out that tells a plant's story.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Content, Fuel, Plant } from "./types.js" */
import { h } from "../../shell/dom.js";
import { dialog } from "../../shell/screen.js";
import { titled } from "../../shell/widgets.js";
import { plantArt } from "./art.js";
import { districts, fuelName, fuelWords, icon, KINDS, plantOf, storeOf } from "./words.js";

// A screen reader gets one sentence in place of a card's symbols.
const DRAWN = { "aria-hidden": true };

/** @param {Content} content @param {Plant} plant */
export const plantWords = (content, plant) =>
  plant.mine
    ? `is a mine, which sells ${plant.powers} uranium a round and powers nothing`
    : `${plant.demand ? `burns ${plant.demand} ${fuelName(content, plant.fuel)}` : "needs no fuel"} to power ${districts(content, plant.powers)}`;

/** @param {Content} content @param {Plant} plant @param {{ name: string, act: () => unknown }} [action] */
export function popOut(content, plant, action, rebate = false) {
  const minimum = rebate ? `$1, with the ${content.labels.rebate}` : `$${plant.number}`;
  /** @type {[string, Child][]} */
  const facts = plant.mine
    ? [
        ["Minimum bid", minimum],
        ["Sells", [icon("uranium"), ` ${plant.powers} uranium a round`]],
      ]
    : [
        ["Minimum bid", minimum],
        ["Powers", [icon("district"), " ", districts(content, plant.powers)]],
        [
          "Demand",
          [
            icon(plant.fuel),
            " ",
            plant.demand ? `${plant.demand} ${fuelName(content, plant.fuel)}` : "No fuel",
          ],
        ],
        ["Store", plant.demand ? `Up to ${storeOf(plant)}` : "None needed"],
        ["Technology", titled(fuelName(content, plant.technology))],
        [
          "Efficiency",
          [h("span.gauge", h("i", { style: { width: `${plant.efficiency}%` } })), `${plant.efficiency}%`],
        ],
      ];
  dialog(
    `${plant.number} · ${plant.name}`,
    (close) => [
      h("div.scene.running", plantArt(plant)),
      h(
        "dl.facts",
        facts.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
      ),
      h("p", plant.story),
      action && h("button.primary", { autofocus: true, onclick: () => [close(), action.act()] }, action.name),
    ],
    "grid-pop-out",
  );
}

/** @param {Plant} plant @param {Fuel} stored */
function store(plant, stored) {
  const held = KINDS.flatMap((kind) => Array(stored[kind]).fill(kind));
  const places = Array.from({ length: Math.max(storeOf(plant), held.length) }, (_, i) =>
    held[i] ? icon(held[i]) : h("i"),
  );
  return h("span.store", DRAWN, plant.demand ? places : plant.mine ? "mine" : "no fuel");
}

/**
 * @param {Content} content @param {number} number
 * @param {{ stored?: Fuel, rebate?: boolean, badge?: string | false, look?: unknown[], moves?: boolean, pressed?: boolean, onclick?: () => unknown }} [how]
 */
export function plantCard(
  content,
  number,
  { stored, rebate, badge, look = [], moves, pressed, onclick } = {},
) {
  const plant = plantOf(content, number);
  const holding = stored && plant.demand ? `, holds ${fuelWords(content, stored)}` : "";
  const label = `Plant ${number}: ${plantWords(content, plant)}${holding}${badge ? `. ${badge}` : ""}`;
  return h(
    "button.grid-plant",
    {
      key: number,
      type: "button",
      class: [`burns-${plant.fuel}`, ...look],
      "aria-pressed": pressed,
      title: plant.name,
      "data-move": moves && `plant-${number}`,
      onclick: onclick ?? (() => popOut(content, plant, undefined, rebate)),
    },
    h("span.unseen", label),
    h(
      "span.face",
      DRAWN,
      h("b.number", `$${number}`),
      h("b.powers", icon(plant.mine ? "uranium" : "district"), plant.powers),
    ),
    h("span.picture", DRAWN, plantArt(plant), badge && h("span.badge", badge)),
    h(
      "span.demand",
      DRAWN,
      plant.demand
        ? [h("b", `${plant.demand}×`), icon(plant.fuel), !stored && h("small", `max ${storeOf(plant)}`)]
        : [icon(plant.mine ? "mine" : plant.fuel), !stored && h("small", plant.mine ? "mine" : "no fuel")],
    ),
    stored && store(plant, stored),
  );
}
