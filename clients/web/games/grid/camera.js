// Zooming and panning an SVG, by wheel, drag, pinch, double click and keys.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

const [CLOSEST, FURTHEST] = [2.5, 0.55];
// Framing a few cities goes no closer than this scale, at which names are easy to read.
const LEGIBLE = 0.8;
// A part that is nearly the whole zone is not worth the names that framing it would cut off.
const WORTH_FRAMING = 1.2;
// A press that moves less than this many pixels is a click.
const SLOP = 6;

export class Camera {
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** Null until the user zooms or pans. @type {{ x: number, y: number, scale: number } | null} */
  #aim = null;
  /** @type {Box | null} */
  #framed = null;
  /** @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  #travelled = 0;

  /** @param {Box} home @param {() => void} onMove */
  constructor(home, onMove) {
    this.home = home;
    this.onMove = onMove;
  }

  /** @param {SVGSVGElement} svg */
  attach(svg) {
    this.#svg = svg;
    new ResizeObserver(() => this.#apply()).observe(svg);
    svg.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    svg.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (event.isPrimary) [this.#pointers, this.#travelled] = [new Map(), 0];
      this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    svg.addEventListener("pointermove", (event) => this.#drag(event));
    svg.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    svg.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    svg.addEventListener("click", (event) => this.#travelled > SLOP && event.stopPropagation(), true);
    svg.addEventListener(
      "dblclick",
      (event) => /** @type {Element} */ (event.target).closest("[role=button]") || this.fit(),
    );
    svg.addEventListener("keydown", (event) => this.#key(event));
    this.#apply();
  }

  fit() {
    this.frame(null, true);
  }

  /** Keeps the point that is `dx, dy` pixels from the middle where it is. @param {number} factor */
  zoom(factor, dx = 0, dy = 0) {
    const { x, y, scale } = this.#now();
    const next = Math.min(CLOSEST, Math.max(this.#fitted().scale * FURTHEST, scale * factor));
    this.#look(x + dx / scale - dx / next, y + dy / scale - dy / next, next);
  }

  /**
   * Keeps a box in view, also as the SVG is resized, until the user zooms or pans. Null is the whole zone.
   * @param {Box | null} box @param {boolean} reset Whether to override where the user has moved to.
   */
  frame(box, reset) {
    this.#framed = box;
    if (reset) this.#aim = null;
    this.#apply();
  }

  /** Where a point of the map is, in pixels from the SVG's corner. @param {{ x: number, y: number }} point */
  project(point) {
    const [{ x, y, scale }, { width, height }] = [this.#now(), this.#size()];
    return {
      x: width / 2 + (point.x - x) * scale,
      y: height / 2 + (point.y - y) * scale,
      scale,
      width,
      height,
    };
  }

  /** Pans to a point if it is out of view. @param {{ x: number, y: number }} point */
  follow(point) {
    const { x, y, width, height, scale } = this.project(point);
    if (width && (x < 0 || y < 0 || x > width || y > height)) this.#look(point.x, point.y, scale);
  }

  #size() {
    return { width: this.#svg?.clientWidth ?? 0, height: this.#svg?.clientHeight ?? 0 };
  }

  #fitted(box = this.home) {
    const [{ x, y, width, height }, size] = [box, this.#size()];
    return {
      x: x + width / 2,
      y: y + height / 2,
      scale: Math.min(size.width / width, size.height / height) || 1,
    };
  }

  #now() {
    if (this.#aim) return this.#aim;
    const [whole, part] = [this.#fitted(), this.#fitted(this.#framed ?? this.home)];
    return part.scale > whole.scale * WORTH_FRAMING
      ? { ...part, scale: Math.max(whole.scale, Math.min(part.scale, LEGIBLE)) }
      : whole;
  }

  /** The middle stays over the zone, so the map cannot be lost. @param {number} x @param {number} y @param {number} scale */
  #look(x, y, scale) {
    const { home } = this;
    this.#aim = {
      x: Math.max(home.x, Math.min(home.x + home.width, x)),
      y: Math.max(home.y, Math.min(home.y + home.height, y)),
      scale,
    };
    this.#apply();
  }

  /** @param {number} dx @param {number} dy */
  #pan(dx, dy) {
    const { x, y, scale } = this.#now();
    this.#look(x - dx / scale, y - dy / scale, scale);
  }

  #apply() {
    const [{ x, y, scale }, size] = [this.#now(), this.#size()];
    if (!size.width || !size.height) return;
    const [width, height] = [size.width / scale, size.height / scale];
    this.#svg?.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    this.onMove();
  }

  /** @param {number} factor @param {number} clientX @param {number} clientY */
  #zoomAt(factor, clientX, clientY) {
    const box = /** @type {SVGSVGElement} */ (this.#svg).getBoundingClientRect();
    this.zoom(factor, clientX - box.x - box.width / 2, clientY - box.y - box.height / 2);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // Some browsers count lines, and a trackpad's pinch comes as small steps with the control key.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    this.#zoomAt(Math.exp(-pixels / 500), event.clientX, event.clientY);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const was = this.#pointers.get(event.pointerId);
    if (!was || !event.buttons) return;
    const now = { x: event.clientX, y: event.clientY };
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    this.#travelled += Math.hypot(now.x - was.x, now.y - was.y);
    if (this.#travelled <= SLOP) return;
    this.#svg?.setPointerCapture(event.pointerId);
    const share = other ? 0.5 : 1;
    this.#pan((now.x - was.x) * share, (now.y - was.y) * share);
    if (!other) return;
    const [before, after] = [was, now].map(({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1);
    this.#zoomAt(after / before, (now.x + other.x) / 2, (now.y + other.y) / 2);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.#pan(60, 0),
      ArrowRight: () => this.#pan(-60, 0),
      ArrowUp: () => this.#pan(0, 60),
      ArrowDown: () => this.#pan(0, -60),
      "+": () => this.zoom(1.3),
      "=": () => this.zoom(1.3),
      "-": () => this.zoom(1 / 1.3),
      0: () => this.fit(),
    };
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  }
}
