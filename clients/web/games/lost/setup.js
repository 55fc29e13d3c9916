// The New game page: the cards that will be played with, or an owner's own.

/** @import { Setup, SetupContext } from "../../shell/types.js" */
/** @import { Content } from "./types.js" */
import { h } from "../../shell/dom.js";
import { cardList } from "./cards.js";

const MOST_BYTES = 1 << 20;

/** The server checks the cards themselves when the game is made. @param {File} file */
async function read(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 1 MiB, too large for a set of cards.`);
  const options = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (!Array.isArray(options?.content?.cards)) {
    throw new Error(`${file.name} is not the output of “turnbook content check solus-lost FILE --json”.`);
  }
  return options.content;
}

/** @param {Omit<SetupContext, "catalogue"> & { catalogue: Content }} given @returns {Setup} */
export function setup({ catalogue, keep }) {
  const form = keep({ own: /** @type {{ name: string } | null} */ (null) });
  async function onchange(/** @type {any} */ { target }) {
    const [file] = target.files;
    target.value = "";
    if (file) form.own = await read(file);
  }
  const forget = () => {
    form.own = null;
  };
  return {
    options: () => (form.own ? { content: form.own } : {}),
    view: () => [
      h("h2", h("bdi", `${(form.own ?? catalogue).name}`)),
      form.own
        ? h(
            "div.row",
            h("p.grow", "You will play with your own cards."),
            h("button", { type: "button", onclick: forget }, "Use the usual deck"),
          )
        : [
            catalogue.stand_in &&
              h(
                "p.muted",
                "The rulebook has no card list, so the values marked † are our stand-ins. Open a card to read it.",
              ),
            cardList(catalogue),
          ],
      h(
        "details",
        h("summary", "Play with your own cards"),
        h(
          "label.field",
          "The output of “turnbook content check solus-lost FILE --json”",
          h("input", { type: "file", accept: ".json", onchange }),
        ),
      ),
    ],
  };
}
