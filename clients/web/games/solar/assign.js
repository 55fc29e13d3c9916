// The Assign phase: workers go from the track to spaces or to city leave, and nothing is sent until all are placed.

/** @import { Offer } from "../../shell/types.js" */
/** @import { Choosing, Space } from "./types.js" */
import { h } from "../../shell/dom.js";
import { counted, tip } from "../../shell/widgets.js";
import { worker } from "./art.js";
import { commit, group } from "./controls.js";
import { jobKey, jobName, nameOf, spaceKey, spaceName, workerName } from "./words.js";

/** @typedef {{ id: string, spaces: Space[], to?: Space | "leave" }} Hand One worker of the track, and where it is going. */

/**
 * The track, with each worker where `made` puts it. A placement that is no longer on offer is dropped.
 * @param {Offer} offer @param {Record<string, any>} made @returns {Hand[]}
 */
function handsOf(offer, made) {
  /** @type {Hand[]} */
  const hands = offer.workers.flatMap((/** @type {any} */ { worker, count, spaces }) =>
    Array.from({ length: count }, () => ({ id: worker, spaces })),
  );
  /** @param {string} id @param {Space | "leave"} to */
  const send = (id, to) =>
    Object.assign(
      hands.find((hand) => hand.id === id && !hand.to && (to === "leave" || fits(hand, to))) ?? {},
      { to },
    );
  for (const { worker, ...to } of made.placements ?? []) send(worker, to);
  for (const id of made.to_leave ?? []) send(id, "leave");
  return hands;
}

/** The fields of the command that these hands make. @param {Hand[]} hands */
const fieldsOf = (hands) => ({
  placements: hands.flatMap(({ id, to }) => (typeof to === "object" ? [{ worker: id, ...to }] : [])),
  to_leave: hands.filter(({ to }) => to === "leave").map(({ id }) => id),
});

/** @param {Choosing} context @param {Offer} offer */
function recall(context, offer) {
  const { made, content, targets } = context;
  /** @type {Space[]} */
  const chosen = made.recall ?? [];
  const buttons = offer.recall.map((/** @type {Space} */ at) => {
    const others = chosen.filter((each) => spaceKey(each) !== spaceKey(at));
    const [on, name] = [others.length < chosen.length, spaceName(content, at)];
    const act = () => Object.assign(made, { recall: on ? others : [...chosen, at] });
    targets.set(spaceKey(at), { label: `Recall from ${name}`, act, chosen: on });
    return h("button", { "aria-pressed": on, onclick: act }, name);
  });
  return [
    h("p", "All your workers are stuck on part-filled jobs. You may recall any of them to city leave."),
    group("Recall", buttons),
    commit(context, "Confirm", { type: "assign", recall: chosen }),
  ];
}

/** Workers for every empty space of a job, if the track has them. @param {Hand[]} free @param {Space[]} empty */
function crew(free, empty) {
  /** @type {Map<Hand, Space>} */
  const found = new Map();
  for (const at of empty) {
    const hand = free.find((each) => !found.has(each) && fits(each, at));
    if (!hand) return null;
    found.set(hand, at);
  }
  return found;
}

/** @param {Hand} hand @param {Space} at */
const fits = (hand, at) => hand.spaces.some((each) => spaceKey(each) === spaceKey(at));

/** @param {Choosing} context @param {Offer} offer */
export function assign(context, offer) {
  if (offer.recall.length) return recall(context, offer);
  const { made, content, state, seat, targets } = context;
  const hands = handsOf(offer, made);
  // The least versatile first, so that an algorithm is spent only when it is needed.
  const free = hands.filter(({ to }) => !to).sort((a, b) => a.spaces.length - b.spaces.length);
  /** @type {Hand | undefined} */
  const held = free.find((hand) => hand === hands[made.held]);
  const placed = hands.flatMap((hand) => (typeof hand.to === "object" ? [{ hand, at: hand.to }] : []));
  const fields = fieldsOf(hands);
  /** @param {Hand} hand @param {Hand["to"]} to */
  const put = (hand, to) => {
    hand.to = to;
    Object.assign(made, fieldsOf(hands), { held: undefined });
  };
  const planned = new Map(placed.map(({ hand, at }) => [spaceKey(at), hand.id]));
  context.plan = {
    planned,
    leaving: fields.to_leave,
    staying: hands.filter(({ to }) => !to).map(({ id }) => id),
  };

  for (const { job, ship, spaces } of state.corporations[seat ?? 0].jobs) {
    const empty = spaces
      .flatMap((piece, space) => (piece ? [] : [{ job, space, ship }]))
      .filter((at) => !planned.has(spaceKey(at)));
    for (const at of empty) {
      const hand = (held ? [held] : free).find((each) => fits(each, at));
      const label = `Put ${workerName(hand?.id ?? "")} on ${spaceName(content, at)}`;
      if (hand) targets.set(spaceKey(at), { label, act: () => put(hand, at) });
    }
    const all = !held && empty.length > 0 && crew(free, empty);
    if (!all) continue;
    const act = () => {
      for (const [hand, at] of all) put(hand, at);
    };
    targets.set(jobKey({ job, ship }), {
      label: `Fill ${jobName(content, { job, ship })}`,
      act,
      faint: true,
    });
  }
  for (const { hand, at } of placed) {
    const label = `Take back ${workerName(hand.id)} from ${spaceName(content, at)}`;
    targets.set(spaceKey(at), { label, act: () => put(hand, undefined), faint: true });
  }
  const toLeave = () => {
    for (const hand of held ? [held] : free) put(hand, "leave");
  };
  const leaveLabel = held ? "Send to city leave" : "Rest to city leave";
  if (held) targets.set("leave", { label: `Send ${workerName(held.id)} to city leave`, act: toLeave });

  const track = hands.map((hand, index) =>
    h(
      "button.so-hand",
      {
        class: hand.to && "so-placed",
        "data-worker": hand.id,
        "aria-pressed": hand === held,
        onclick: () =>
          hand.to ? put(hand, undefined) : Object.assign(made, { held: hand === held ? undefined : index }),
      },
      worker(hand.id),
      h(
        "small",
        !hand.to
          ? "on track"
          : hand.to === "leave"
            ? "→ leave"
            : `→ ${nameOf(content.printed.jobs, hand.to.job)}`,
      ),
    ),
  );
  return [
    h(
      "div.so-hands",
      { role: "group", "aria-label": "Your track" },
      track,
      h("button", { "aria-disabled": !free.length, onclick: toLeave }, leaveLabel),
    ),
    tip(
      "Click a job to fill it, or a worker and then a space.",
      offer.builds > 0 && ` Workers sent to city leave build up to ${counted(offer.builds, "outpost")}.`,
    ),
    commit(context, "Confirm", { type: "assign", ...fields }, "Rivals see it as soon as you confirm."),
  ];
}
