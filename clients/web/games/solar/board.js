// One corporation's board: its workers on their way round, its jobs and its bases.

/** @import { Child } from "../../shell/dom.js" */
/** @import { Choosing, Corporation, Job } from "./types.js" */
import { h } from "../../shell/dom.js";
import { seatMark, seatName } from "../../shell/widgets.js";
import { amount, pile, worker } from "./art.js";
import { target } from "./controls.js";
import { allShips, byId, jobKey, nameOf, placeName, spaceKey } from "./words.js";

/** @param {Choosing} context @param {Corporation} own @param {Job} job */
function jobCard({ content, plan, targets }, own, { job, ship, spaces }) {
  const printed = byId(content.printed.jobs, job);
  const vessel = own.ships.find((each) => each.ship === ship);
  const pieces = spaces.map((piece, space) => piece ?? plan?.planned.get(spaceKey({ job, ship, space })));
  const full = pieces.every(Boolean);
  const text = vessel
    ? `${nameOf(allShips(content), vessel.ship)} at ${placeName(content, vessel.location)}, range ${vessel.range}`
    : printed?.text;
  return h(
    "li.so-job",
    { key: jobKey({ job, ship }), class: full && "so-full", title: text },
    h("b", printed?.name, full && h("span", { role: "img", "aria-label": "full" }, " ✓")),
    target(targets, jobKey({ job, ship })),
    h(
      "span.so-spaces",
      pieces.map((piece, space) => {
        const takes = printed?.spaces[space] ?? [];
        const empty = h(
          "span.so-worker.so-empty",
          { class: `so-${takes[0]}`, role: "img", "aria-label": `Empty: ${takes.join(" or ")}` },
          takes.map((kind) => kind[0].toUpperCase()).join("/"),
        );
        return h(
          "span.so-space",
          piece ? worker(piece) : empty,
          target(targets, spaceKey({ job, ship, space })),
        );
      }),
    ),
    h("small", text),
  );
}

/** @param {string} name @param {Child[]} content @param {Child} [button] */
const tray = (name, content, button) =>
  h(
    "div.so-tray",
    h("span.so-label", name),
    h("span.so-pieces", content.length ? content : h("span.muted", "Empty")),
    button,
  );

/** @param {Choosing} given @param {number} shown @param {(seat: number) => unknown} show */
export function board(given, shown, show) {
  // A decision's marks belong on the decider's board alone.
  /** @type {Choosing} */
  const context = shown === given.seat ? given : { ...given, plan: undefined, targets: new Map() };
  const { state, game, content, plan, targets } = context;
  const own = state.corporations[shown];
  const bases = content.printed.base_slots.map(({ slot, text }) => {
    const there = own.slots.includes(slot);
    return h(
      "span.so-slot",
      { class: !there && "so-used" },
      there ? amount("base", "", "A base, giving") : h("span.unseen", "Empty: "),
      text,
    );
  });
  return h(
    "section.so-board",
    { "aria-label": "Corporation board", style: { "--seat": game.seats[shown].colour } },
    h(
      "div.so-board-head",
      h("h2", seatName(game.seats[shown])),
      h(
        "span.so-pieces",
        game.seats.map((who) =>
          h(
            "button.so-small",
            {
              "aria-pressed": who.seat === shown,
              "aria-label": `Board of ${who.name}`,
              title: `Board of ${who.name}`,
              onclick: () => show(who.seat),
            },
            seatMark(who),
          ),
        ),
      ),
      h("span.so-pieces", bases, h("span.muted", `${own.spare_bases} spare`)),
    ),
    h(
      "div.so-trays",
      tray(
        "Bag →",
        Object.entries(own.bag).map(([id, count]) => worker(id, count)),
      ),
      tray(`Track of ${own.allowance} →`, pile(plan?.staying ?? own.track)),
      tray("City leave ↺", pile([...own.city_leave, ...(plan?.leaving ?? [])]), target(targets, "leave")),
    ),
    h(
      "ul.so-jobs",
      own.jobs.map((job) => jobCard(context, own, job)),
    ),
  );
}
