// Animation that explains a change. None of it delays play, and none runs under the reduced-motion setting.

const still = matchMedia("(prefers-reduced-motion: reduce)");
const GLIDE = { duration: 550, easing: "cubic-bezier(.3, .8, .3, 1)" };

export const calm = () => still.matches || document.hidden;

/** @param {Element} root */
function places(root) {
  /** @type {Map<string, { element: HTMLElement, box: DOMRect }>} */
  const found = new Map();
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-move]"))) {
    const box = element.getBoundingClientRect();
    if (box.width) found.set(element.dataset.move ?? "", { element, box });
  }
  return found;
}

/**
 * Runs `change`, then slides each element with a `data-move` name from its old position to its new one.
 * @param {Element} root @param {() => void} change
 */
export function withMoves(root, change) {
  if (calm()) return change();
  const before = places(root);
  change();
  for (const { element } of before.values()) {
    for (const animation of element.getAnimations()) if (animation.id === "move") animation.cancel();
  }
  for (const [name, { element, box }] of places(root)) {
    const was = before.get(name);
    if (!was) {
      element.animate({ opacity: [0, 1], transform: ["rotateY(90deg)", "none"] }, { ...GLIDE, id: "move" });
      continue;
    }
    const [x, y] = [was.box.x - box.x, was.box.y - box.y];
    if (Math.abs(x) + Math.abs(y) < 6) continue;
    const transform = [`translate(${x}px, ${y}px)`, "none"];
    if (was.element !== element) {
      // An element that moves between panels would be clipped, so animate a copy above them.
      const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
      copy.style.width = `${box.width}px`;
      copy.style.height = `${box.height}px`;
      overlay(copy, box.x, box.y, { transform }, GLIDE);
      element.animate({ opacity: [0, 0] }, GLIDE.duration);
    } else if (!element.parentElement?.closest("[data-move]")) {
      element.animate({ transform }, { ...GLIDE, id: "move" });
    }
  }
}

/**
 * @param {Element} content @param {number} x @param {number} y
 * @param {PropertyIndexedKeyframes} frames @param {KeyframeAnimationOptions} timing
 */
function overlay(content, x, y, frames, timing) {
  const holder = document.createElement("div");
  holder.className = "flying";
  holder.inert = true;
  Object.assign(holder.style, { left: `${x}px`, top: `${y}px` });
  holder.append(content);
  document.body.append(holder);
  holder.animate(frames, { fill: "both", ...timing }).onfinish = () => holder.remove();
}

/** @param {Element | null} element */
function centre(element) {
  const box = element?.getBoundingClientRect();
  return box?.width && !calm() ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : null;
}

/** A few words that rise from an element, such as "+$34". @param {Element | null} from @param {string} text */
export function float(from, text, kind = "") {
  const at = centre(from);
  if (!at) return;
  const label = Object.assign(document.createElement("span"), {
    className: `floater ${kind}`,
    textContent: text,
  });
  const frames = { opacity: [0, 1, 1, 1, 0], transform: ["translateY(4px)", "translateY(-26px)"] };
  overlay(label, at.x, at.y, frames, { duration: 1600, easing: "ease-out" });
}

/** A copy of one element flies to another. @param {Element | null} from @param {Element | null} to */
export function fly(from, to, delay = 0) {
  const [start, end] = [centre(from), centre(to)];
  if (!from || !start || !end) return;
  const transform = ["scale(1.5)", `translate(${end.x - start.x}px, ${end.y - start.y}px)`];
  const timing = { duration: 700, delay, easing: "ease-in-out" };
  overlay(
    /** @type {Element} */ (from.cloneNode(true)),
    start.x - 8,
    start.y - 8,
    { transform, opacity: [0, 1, 1, 1, 0.5] },
    timing,
  );
}

/** @param {Element | null} element */
export function pulse(element) {
  if (!calm()) element?.animate({ scale: [1, 1.18, 1], filter: ["none", "brightness(1.3)", "none"] }, 600);
}

/** A headline across the middle of the table, such as "Stage 2". @param {string} text */
export function announce(text) {
  const box = document.querySelector(".panel.centre")?.getBoundingClientRect();
  if (!box?.width || calm()) return;
  document.querySelector(".headline")?.parentElement?.remove();
  const label = Object.assign(document.createElement("span"), { className: "headline", textContent: text });
  const frames = { opacity: [0, 1, 1, 1, 1, 0], scale: [0.8, 1, 1, 1, 1, 1.05] };
  overlay(label, box.x + box.width / 2, box.y + 70, frames, { duration: 2200 });
}
