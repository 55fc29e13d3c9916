// Declining a kept seat, proposals, and the host's say over seats and links.

/** @import { Visit } from "./page.js" */
import { post } from "../../../shell/api.js";
import { h } from "../../../shell/dom.js";
import { isOver } from "../../../shell/game-info.js";
import { proposalNotice } from "../../../shell/play/ways-out.js";
import { me } from "../../../shell/player.js";
import { confirm } from "../../../shell/screen.js";
import { seatName } from "../../../shell/widgets.js";

/** @param {Visit} visit */
export function invitation({ campaign }) {
  const kept = campaign.seats.find(({ open, kept_for }) => open && kept_for === me()?.id);
  if (!kept || isOver(campaign)) return null;
  const decline = async () => {
    await post(`/v1/campaigns/${campaign.id}/decline`, { seat: kept.seat });
    location.hash = "#/";
  };
  return h(
    "div.card.row",
    h("p.grow", "A seat is kept for you."),
    h("button", { onclick: decline }, "Decline the seat"),
  );
}

/** @param {Visit} visit */
export function seatControls({ campaign, ruleset, act }) {
  if (campaign.host !== me()?.id) return null;
  /** @param {string} label @param {string} warning @param {string} route @param {object} body */
  const button = (label, warning, route, body = {}) =>
    h(
      "button",
      { onclick: async () => (await confirm(`${label}?`, warning, label)) && act(route, body) },
      label,
    );
  const rows = campaign.seats.flatMap((each) => {
    const { seat, open, player } = each;
    const removable = open
      ? each.kept_for || each.declined
      : !campaign.games.length && player !== campaign.host;
    if (campaign.status !== "between_games" || !(open || removable)) return [];
    return h(
      "li",
      seatName(each),
      h(
        "span.row.end",
        open &&
          button("Give it to a bot", "Nobody else can then take this seat.", "fill", {
            seat,
            bot: ruleset.stand_in,
          }),
        removable &&
          button(open ? "Open up" : "Remove", "The seat opens for someone else.", "remove", { seat }),
      ),
    );
  });
  return [
    rows.length > 0 && h("ul.seats", rows),
    h("div.row", button("Make new links", "The invite link and any secret link stop working.", "keys")),
  ];
}

/** An open proposal, and the way back for a player who was replaced. @param {Visit} visit */
export function questions({ campaign, act }) {
  if (campaign.status !== "between_games") return null;
  const lost = campaign.seats.find(({ player, bot }) => bot && player === me()?.id);
  return [
    campaign.proposal && proposalNotice(campaign, campaign.proposal, "campaign", act),
    lost &&
      h(
        "div.notice",
        h("p", "A bot has taken over your seat while you were away."),
        h("button.primary", { onclick: () => act("return", { seat: lost.seat }) }, "Take my seat back"),
      ),
  ];
}

/** What a player can propose between games. @param {Visit} visit */
export function proposing({ campaign, act }) {
  if (campaign.status !== "between_games" || !campaign.you?.seats.length) return null;
  const { proposal } = campaign;
  const wanted = [...campaign.waiting_on, ...(proposal ? [proposal.seat, ...proposal.waiting_on] : [])];
  const awaited = campaign.seats.filter(
    ({ seat, player, bot }) =>
      !bot && player !== me()?.id && (player === campaign.host || wanted.includes(seat)),
  );
  /** @param {string} label @param {string} text @param {object} body */
  const button = (label, text, body) =>
    h(
      "button",
      { onclick: async () => (await confirm(`${label}?`, text, "Propose it")) && act("proposals", body) },
      label,
    );
  return [
    awaited.map(({ seat, label }) =>
      button(
        `Replace ${label}`,
        "If they have been away long enough and everyone else agrees, a bot plays for them until they return.",
        { type: "replace", seat },
      ),
    ),
    campaign.host !== me()?.id &&
      button("End the campaign", "If the other players agree, it ends with no result.", { type: "abandon" }),
  ];
}
