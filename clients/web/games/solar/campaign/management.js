// Joining a campaign, inviting others, and what only its host may do.

/** @import { Offer } from "../../../shell/types.js" */
/** @import { Visit } from "./page.js" */
import { h } from "../../../shell/dom.js";
import { isOver } from "../../../shell/game-info.js";
import { me, usualName } from "../../../shell/player.js";
import { confirm } from "../../../shell/screen.js";
import { checkbox, linkField, nameField, seatName, selectField, setter } from "../../../shell/widgets.js";
import { nameOf } from "../words.js";
import { campaignLink } from "./link.js";
import { invitation, proposing, seatControls } from "./seats.js";

/** @param {Visit} visit */
export function joining({ campaign, query, draft, act }) {
  const { state, seats, visibility, you } = campaign;
  const invite = query.get("invite");
  const welcome = seats.some(
    ({ open, kept_for, declined }) =>
      open && (kept_for ? kept_for === me()?.id : visibility === "public" && !declined),
  );
  if (you?.seats.length || !(invite || welcome) || isOver(campaign)) return null;
  if (!state.free_corporations.length) return h("p.notice", "This campaign is full, so you can only watch.");
  if (campaign.status === "playing")
    return h(
      "p.notice",
      "You can join here as soon as this game has ended. Keep this link, or watch meanwhile.",
    );
  draft.join ??= { name: usualName(), corporation: null };
  const { join } = draft;
  const onsubmit = () =>
    act("commands", {
      invite,
      command: { type: "join", name: join.name.trim(), corporation: join.corporation },
    });
  const free = state.free_corporations.map(
    (id) => /** @type {[string, string]} */ ([id, nameOf(state.corporations, id)]),
  );
  return h(
    "form.row.bottom",
    { onsubmit },
    nameField("Your name", join.name, setter(join, "name")),
    selectField("Corporation", [[null, "Any"], ...free], join.corporation, setter(join, "corporation")),
    h("button.primary", "Join the campaign"),
  );
}

/** The link for a friend whose seat is still open. @param {Visit} visit */
export function inviting({ campaign: { id, seats, invite }, watch }) {
  return (
    invite &&
    seats.some(({ open }) => open) && [
      h("p", h("b", "A seat is waiting for a friend."), " Send them this link before you start."),
      linkField("Invite link", campaignLink(id, { invite, watch })),
    ]
  );
}

/** @param {Visit} visit @param {Offer} offer */
function lineup({ campaign, send }, offer) {
  const { state, seats } = campaign;
  const playing = state.upcoming?.lineup ?? [];
  /** @param {number} seat @param {boolean} plays */
  const set = (seat, plays) => {
    const chosen = state.standings.filter((each) =>
      each.seat === seat ? plays : playing.includes(each.seat),
    );
    if (chosen.length < 2) throw new Error("A game needs two corporations.");
    return send({
      type: offer.type,
      corporations: chosen.length < state.standings.length ? chosen.map((each) => each.corporation) : null,
    });
  };
  return h(
    "fieldset.so-several",
    h("legend", offer.text),
    state.standings.map(({ seat }) =>
      checkbox(seatName(seats[seat]), playing.includes(seat), (plays) => set(seat, plays)),
    ),
  );
}

/** @param {Visit} visit */
export function management(visit) {
  const { campaign, ruleset, watch, send, act } = visit;
  const { id, you, invite, status, state } = campaign;
  if (!you) return invitation(visit);

  const room = status === "between_games" && state.free_corporations.length > 0;
  /** @param {Offer} offer */
  const sure = async ({ text, example }) =>
    (await confirm(`${text}?`, "This cannot be undone.", "Yes, do it")) && send(example);
  // A bot that joins takes any open seat, so those have a button of their own that says so.
  const open = campaign.seats.some((seat) => seat.open);
  const addBot = async () =>
    (await confirm("Add a bot?", "It takes a new seat, for the rest of the campaign.", "Add a bot")) &&
    act("commands", { command: { type: "join", bot: ruleset.stand_in } });
  return h(
    "details.card",
    { open },
    h("summary", "Players"),
    h(
      "div.stack",
      room && !open && invite && linkField("Invite link", campaignLink(id, { invite, watch })),
      linkField("Link for spectators", campaignLink(id, { watch })),
      seatControls(visit),
      you.host_offers.map((offer) => offer.type === "set_lineup" && lineup(visit, offer)),
      h(
        "div.row",
        proposing(visit),
        room &&
          !open &&
          campaign.host === me()?.id &&
          campaign.seats.length < ruleset.max_seats &&
          h("button", { onclick: addBot }, "Add a bot"),
        you.host_offers.map(
          (offer) =>
            offer.type !== "set_lineup" &&
            h("button", { class: offer.type === "abandon" && "bad", onclick: () => sure(offer) }, offer.text),
        ),
      ),
    ),
  );
}
