import { h } from "../../shell/dom.js";

export default {
  styles: [new URL("./table.css", import.meta.url)],
  // The lobby calls this for every game, and must outlive its failure.
  blurb: () => {
    throw new Error("No blurb yet.");
  },
  table: () => ({
    view: ({ state, offers, send }) => ({
      centre: { name: "Prize", body: h("p.card.prize", `The prize: ${state.prize ?? "none"}`) },
      decision: offers.map((offer) => h("button", { onclick: () => send(offer.example) }, offer.text)),
    }),
  }),
};
