// Settings kept in local storage. If the browser denies storage, they last until the page is closed.

/** @type {Map<string, any>} */
const unsaved = new Map();

/** @template T @param {string} name @param {T} fallback @returns {T} */
export function recall(name, fallback) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`turnbook.${name}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`turnbook.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

export const STYLES = { retro: "Retro-futurist", classic: "Classic dark" };

/** @type {[number, string][]} */
export const SPEEDS = [
  [2000, "Slow"],
  [900, "Normal"],
  [300, "Fast"],
  [0, "Instant"],
];

export const pace = () => recall("pace", 900);

export function applyStyle(style = recall("style", "retro")) {
  remember("style", style);
  document.documentElement.dataset.style = style in STYLES ? style : "retro";
}
