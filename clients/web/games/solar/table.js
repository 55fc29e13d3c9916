// Puts the table together.

/** @import { GameEvent, Table } from "../../shell/types.js" */
/** @import { Choosing, Solar } from "./types.js" */
import { h } from "../../shell/dom.js";
import { announce, float, pulse } from "../../shell/motion.js";
import { afterDraw } from "../../shell/screen.js";
import { counted, tip } from "../../shell/widgets.js";
import { amount } from "./art.js";
import { board } from "./board.js";
import { campaignLink } from "./campaign/link.js";
import { corporations } from "./corporations.js";
import { decision } from "./decisions.js";
import { describe } from "./hints.js";
import { map } from "./map.js";
import { election, supply } from "./supply.js";
import { signed } from "./words.js";

/** @type {Record<string, string>} */
const PHASES = {
  setup: "Setup",
  powers: "Powers",
  influence: "Influence cards",
  assign: "Assign",
  action: "Action",
  last_call: "Last call",
  over: "Final score",
};

/** @param {Solar} context */
export function linkToCampaign({ game, content }) {
  const id = game.tags.find((tag) => /^campaign:[0-9a-f-]+$/.test(tag))?.slice("campaign:".length);
  const watch = new URLSearchParams(location.hash.split("?")[1]).get("watch");
  return content.campaign && id ? campaignLink(id, { watch }) : null;
}

/** @param {Solar} context */
function status(context) {
  const { state, content } = context;
  const href = linkToCampaign(context);
  const own = context.seat !== null && state.corporations[context.seat];
  return h(
    "div.so-status",
    href && h("a", { href, title: "Back to the campaign" }, `Game ${content.campaign?.game}`),
    state.round > 0 && h("b", `Round ${state.round}`),
    h("span.tag.warning", state.ending && state.phase === "action" ? "Last round" : PHASES[state.phase]),
    state.ending && state.phase === "assign" && h("span.tag.warning", "Last round"),
    own &&
      h(
        "span.so-purse",
        amount("credits", own.credits, counted(own.credits, "credit")),
        amount("ore", own.ore, `${own.ore} ore`),
      ),
  );
}

/** @param {Solar} context */
function afterwards(context) {
  const href = linkToCampaign(context);
  if (context.game.status === "playing") {
    return [
      context.state.round <= 1 && context.game.warnings?.map((warning) => h("p.notice", warning)),
      !context.myTurn &&
        tip(
          "Running scores leave out the election and secret cards. The marks on your board turn it to a rival's.",
        ),
    ];
  }
  return [
    context.state.election && election(context),
    href && h("div.row", h("a.button.primary", { href }, "Continue the campaign")),
  ];
}

/** @param {GameEvent[]} events */
function animate(events) {
  for (const event of events) {
    const holding = (/** @type {string} */ name) =>
      document.querySelector(`[data-corporation="${event.seat}"] .so-${name}`);
    const place = (/** @type {string} */ id) => document.querySelector(`[data-location="${CSS.escape(id)}"]`);
    if (event.type === "round_began") announce(`Round ${event.round}`);
    if (event.type === "end_triggered") announce("The last round");
    if (
      ["credits_gained", "bank_visited", "ore_traded", "loan_taken"].includes(event.type) &&
      event.credits
    ) {
      float(holding("credits"), signed(event.credits), event.credits > 0 ? "gain" : "loss");
    }
    if (event.type === "ore_mined") float(holding("ore"), "+1", "gain");
    if (event.type === "outposts_built") float(holding("score"), `+${counted(event.outposts, "outpost")}`);
    if (event.type === "worker_removed") pulse(place(event.hub));
    if (event.type === "base_built") pulse(place(event.location));
    if (event.type === "outposts_assigned") {
      for (const zone of event.zones) pulse(document.querySelector(`.so-plaque[data-zone="${zone}"]`));
    }
  }
}

/** Scrolls to what can be clicked, or to what is chosen, unless some of it is in sight. */
function revealTargets() {
  document.querySelector(":is(.so-jobs, .so-sky):has(.so-target)")?.scrollIntoView({ block: "nearest" });
  const frame = document.querySelector(".so-table")?.parentElement?.getBoundingClientRect();
  const all = [...document.querySelectorAll(".so-table .so-target")];
  const inSight = (/** @type {Element} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return frame && left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
  };
  const chosen = all.filter((element) => element.ariaPressed === "true");
  const wanted = chosen.length ? chosen : all;
  if (!wanted.some(inSight)) wanted[0]?.scrollIntoView({ block: "center", inline: "center" });
}

/** @returns {Table} */
export function table() {
  /** The board that was asked for, until the next decision. @type {number | null} */
  let asked = null;
  let moment = "";
  return {
    view(/** @type {Solar} */ given) {
      given.draft.made ??= {};
      /** @type {Choosing} */
      const context = { ...given, made: given.draft.made, targets: new Map() };
      // First, because it marks what can be clicked on the table.
      const controls = !context.replay && decision(context);
      const kind = [...context.targets.keys()].find((key) => !key.startsWith("card"))?.split(":")[0];
      const onBoard = kind === "space" || kind === "job" || kind === "leave";
      const now = context.myTurn ? `${context.seat} ${context.game.you?.prompt} ${kind && onBoard}` : moment;
      if (now !== moment) {
        [moment, asked] = [now, null];
        afterDraw(revealTargets);
      }
      const shown = asked ?? context.seat ?? context.state.active ?? 0;
      const show = (/** @type {number} */ seat) => {
        asked = seat;
      };
      return {
        status: status(context),
        left: { name: "Scores", body: corporations(context) },
        centre: { name: "Table", body: h("div.so-table", map(context), board(context, shown, show)) },
        right: { name: "Cards", body: supply(context) },
        decision: [controls, afterwards(context)],
        focus: "centre",
      };
    },
    animate,
    describe,
    // A loan or a project is a move of its own, and must not wipe a half-made assignment.
    draftKey: ({ offers, state }) =>
      offers.some(({ type }) => type === "assign") ? `assign ${state.round}` : undefined,
    adopt(command, { draft }) {
      if (!["borrow", "use_project"].includes(command.type)) draft.made = structuredClone(command);
      afterDraw(revealTargets);
    },
  };
}
