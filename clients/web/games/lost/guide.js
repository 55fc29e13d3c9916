// Words for a newcomer: the question behind each decision, and the primer.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Context } from "./types.js" */
import { h } from "../../shell/dom.js";
import { isMove } from "../../shell/game-info.js";
import { BACK, picture, portrait } from "./art.js";
import { nameOf, PILES } from "./cards.js";

const RESOLVED = ["card_flipped", "card_accepted", "card_fetched", "situation_rolled", "homelink_gained"];

/** The card or ability that began the open search. @param {Context} context */
function searcher({ entries, content }) {
  const moves = entries.filter((entry) => isMove(entry) && !entry.undone_by);
  const command = moves.at(-1)?.command;
  if (command?.type === "use_tool") return nameOf(content, command.tool);
  if (command?.type === "after_battle" && command.ability === "retrofit") return "Crisis Retrofit";
  const source = moves.flatMap(({ events }) => events).findLast(({ type }) => RESOLVED.includes(type));
  return source ? nameOf(content, source.card) : "The search";
}

/** What is being asked, and a tip on it. @param {Context} context @returns {string[]} */
export function question(context) {
  const { state, content } = context;
  const [task] = state.agenda;
  const card = task.card && nameOf(content, task.card);
  switch (task.type) {
    case "choose_card":
      return ["Which card will you flip?", "You see it before you decide whether to face it."];
    case "resolve_or_push":
      return [
        `Face ${card}, or push your luck?`,
        "A push sends it to the lost stack, and you must resolve the other card.",
      ];
    case "fight": {
      const enemy = state.battle && nameOf(content, state.battle.enemy);
      return state.battle?.engaged
        ? [
            `Fight on against ${enemy}?`,
            "Each roll is one exchange. The table shows what every face of the die would do.",
          ]
        : [`Will you engage ${enemy}?`, "An enemy that you flee goes to the lost stack, and may come back."];
    }
    case "damage_due":
      return [
        `${card} deals ${task.points} damage. Where does it land?`,
        "What you do not deflect hits the ship.",
      ];
    case "drones_due":
      return [`What should ${card} repair?`];
    case "battle_abilities":
      return ["The battle is over. Use an ability?", "Each ability can be used once now, in any order."];
    case "order_cards":
      return ["In what order do these go back?", "The top card is the next to be dealt."];
    case "pick_card":
      return [`${searcher(context)} lets you take a card from ${PILES[task.pile]}. It is resolved at once.`];
    case "board_recruit":
      return [
        `Take ${card} aboard?`,
        "You have room for one recruit, who can take battle damage for the ship.",
      ];
    case "fit_tool":
      return [`Make room for ${card}?`, "The tool that you give up goes to the lost stack."];
    default:
      return [`How will you use ${card}?`];
  }
}

/** @param {Context} context */
export function primer({ content }) {
  const { pilot, ship, tables, cards } = content;
  /** @param {string} type */
  const first = (type) => picture(cards.find((card) => card.type === type) ?? cards[0]);
  /** @type {[Child, string, string][]} */
  const steps = [
    [
      first("homelink"),
      "Find the way home",
      "Find the four homelinks, and beat the four overlords for their artifacts. Hold all eight and you win.",
    ],
    [
      portrait("pilot"),
      "Mind both meters",
      `You lose when ${pilot.name} reaches age ${pilot.skull}, or ${ship.name} has ${ship.skull} damage. Close to either end, you gain an ability.`,
    ],
    [
      BACK,
      "Flip, then choose",
      "Each turn, flip one of two cards. Resolve it, or push your luck and resolve the other, whatever it is.",
    ],
    [
      first("overlord"),
      "Fight or flee",
      `Battles are rolls of a ${tables.die}-sided die: high hurts the enemy and low hurts you. Fleeing costs ${tables.flee_years} years.`,
    ],
    [
      first("recruit"),
      "Gather help",
      `You have room for one recruit and ${tables.tool_slots} tools. They raise your rolls, take damage and repair the ship.`,
    ],
  ];
  return [
    h(
      "ol.lost-primer",
      steps.map(([art, title, text]) => h("li", art, h("div", h("h3", title), h("p", text)))),
    ),
    h(
      "p.muted",
      "Hint gives a bot's advice, and the number keys answer a decision.",
      content.stand_in && " A † marks a stand-in: a value of ours where the rulebook gives none.",
    ),
  ];
}
