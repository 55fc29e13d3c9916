// Joining a campaign, inviting others, and what only its host may do.

/** @import { Offer } from "../../../shell/types.js" */
/** @import { Visit } from "./page.js" */
import { me } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { recall } from "../../../shell/prefs.js";
import { confirm } from "../../../shell/screen.js";
import { checkbox, linkField, seatName, selectField, setter, textInput } from "../../../shell/widgets.js";
import { nameOf } from "../words.js";
import { campaignLink } from "./list.js";
import { invitation, proposing, seatControls } from "./seats.js";

/** @param {Visit} visit */
export function joining({ campaign, query, draft, act }) {
  const { state, seats, visibility, you } = campaign;
  const invite = query.get("invite");
  const welcome = seats.some(
    ({ open, kept_for, declined }) =>
      open && (kept_for ? kept_for === me()?.id : visibility === "public" && !declined),
  );
  if (you?.seats.length || !(invite || welcome) || !state.free_corporations.length) return null;
  draft.join ??= { name: recall("name", ""), corporation: null };
  const { join } = draft;
  const onsubmit = () =>
    act("commands", {
      invite,
      command: { type: "join", name: join.name.trim() || undefined, corporation: join.corporation },
    });
  const free = state.free_corporations.map(
    (id) => /** @type {[string, string]} */ ([id, nameOf(state.corporations, id)]),
  );
  return h(
    "form.row.bottom",
    { onsubmit },
    h("label.field", "Your name", textInput("Your name", join.name, setter(join, "name"))),
    selectField("Corporation", [[null, "Any"], ...free], join.corporation, setter(join, "corporation")),
    h("button.primary", "Join the campaign"),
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
  const addBot = () => act("commands", { command: { type: "join", bot: ruleset.stand_in } });
  return h(
    "details.card",
    { open: campaign.seats.some(({ open }) => open) },
    h("summary", "Players"),
    h(
      "div.stack",
      room && invite && linkField("Invite link", campaignLink(id, { invite, watch })),
      linkField("Link for spectators", campaignLink(id, { watch })),
      seatControls(visit),
      you.host_offers.map((offer) => offer.type === "set_lineup" && lineup(visit, offer)),
      h(
        "div.row",
        proposing(visit),
        room &&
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
