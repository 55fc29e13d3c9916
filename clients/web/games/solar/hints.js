// A hint's command in words.

/** @import { Command } from "../../shell/types.js" */
/** @import { Solar, Space } from "./types.js" */
import { counted, listed, titled } from "../../shell/widgets.js";
import { allShips, jobName, nameOf, placeName, spaceName, workerName } from "./words.js";

/** @param {string[]} items */
const inWords = (items) => listed(items).flat().join("");

/** @param {number[]} zones */
const toZones = (zones) =>
  inWords(
    [...new Set(zones)].map((zone) => `${zones.filter((each) => each === zone).length} to zone ${zone}`),
  );

/** @param {Command} command @param {Solar} context */
function assignment({ placements = [], to_leave = [], recall = [] }, { content }) {
  /** @param {Space[]} spaces */
  const jobs = (spaces) => inWords([...new Set(spaces.map((at) => jobName(content, at)))]);
  const parts = [
    placements.length && `put ${counted(placements.length, "worker")} on ${jobs(placements)}`,
    to_leave.length && `send ${inWords(to_leave.map(workerName))} to city leave`,
    recall.length && `recall from ${jobs(recall)}`,
  ].filter(Boolean);
  const text = parts.join(", and ") || "assign nobody";
  return text[0].toUpperCase() + text.slice(1);
}

/** @param {Command} command @param {Solar} context */
export function describe(command, context) {
  const { content, offers } = context;
  const { printed, components } = content;
  const place = (/** @type {string} */ id) => placeName(content, id);
  const space = /** @type {Space & Command} */ (command);
  /** The text of the offer that the command answers. @param {...string} fields */
  const offered = (...fields) =>
    offers.find(
      ({ type, example }) =>
        type === command.type &&
        fields.every((field) => (example[field] ?? null) === (command[field] ?? null)),
    )?.text;
  /** @param {...unknown} parts */
  const sentence = (...parts) => parts.filter(Boolean).join(", ");
  switch (command.type) {
    case "assign":
      return assignment(command, context);
    case "take_job":
      return `${command.waive ? "Waive" : "Take the job"} ${jobName(content, space)}`;
    case "move":
      return `Fly ${command.ship ? `${nameOf(allShips(content), command.ship)} ` : ""}to ${place(command.to)}`;
    case "pick_power":
      return `Keep ${nameOf(printed.powers, command.power)}`;
    case "keep_influence":
      return `Keep ${nameOf(components.influence_cards, command.card)}`;
    case "place_drawn":
      return `Put it on ${spaceName(content, space)}`;
    case "assign_outposts":
      return `Assign ${toZones(command.zones ?? []) || "none"}`;
    case "outpost":
      return sentence(
        `Use the ${titled(command.card)} card`,
        command.zones?.length && `assigning ${toZones(command.zones)}`,
        command.moves?.length && `moving ${counted(command.moves.length, "outpost")}`,
      );
    case "trade":
      return sentence(
        offered("card", "option", "ship"),
        command.location && `at ${place(command.location)}`,
        command.token && counted(command.token, "credit"),
        command.project && nameOf(components.projects, command.project),
        command.job && `on ${spaceName(content, space)}`,
      );
    case "remove_worker":
      return sentence(
        `Send the worker to ${place(command.hub)}`,
        command.party && `voting for ${nameOf(printed.parties, command.party)}`,
        command.spoil && "spoiling the ballot",
      );
    case "hub_move":
      return command.swap
        ? `Swap the bonuses of ${inWords(command.swap.map(place))}`
        : `Move a worker from ${place(command.from)} to ${place(command.to)}`;
    case "ready":
      return sentence(
        "Be ready",
        command.extra_vote && `voting for ${nameOf(printed.parties, command.extra_vote)}`,
      );
    default:
      return offered("project", "power");
  }
}
