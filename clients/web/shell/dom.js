// Views are trees made by h(), and patch() updates the DOM to match. Strings always become text, never HTML.

/**
 * @typedef {Record<string, any>} Props
 * @typedef {View | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

export class View {
  /** @param {string} selector @param {Props} props @param {Child[]} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/**
 * `h("button.primary", { onclick }, "Buy")`. Props are attributes, except `key`, `class`, `style` (an object),
 * `value`, `checked`, `ref` (called with the element once, when it is in the page) and `on...` handlers.
 * @param {string} selector A tag and its classes. @param {Props | Child} [props] @param {...Child} children
 */
export function h(selector, props, ...children) {
  const hasProps = props && typeof props === "object" && !Array.isArray(props) && !(props instanceof View);
  return hasProps
    ? new View(selector, props, children)
    : new View(selector, {}, [/** @type {Child} */ (props), ...children]);
}

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = new Set(["key", "ref", "class", "value", "checked"]);
/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/** @typedef {(handler: () => unknown) => void} Runner */

/** @param {Element} root @param {Child} view @param {Runner} run Calls each event handler. */
export function patch(root, view, run) {
  /** @type {(() => void)[]} */
  const created = [];
  patchChildren(root, [view], run, created);
  for (const callRef of created) callRef();
}

/**
 * Elements with the same identity are reused between redraws. A button with no key is identified by its label,
 * so a focused or half-clicked button is never reused as a different one.
 * @param {View | undefined} view
 */
function identity(view) {
  if (!view) return "";
  const [first] = view.children;
  const words =
    view.selector.startsWith("button") && typeof first === "string" ? first.replace(/\d+/g, "") : "";
  return `${view.selector} ${view.props.key ?? words}`;
}

/** @param {Child[]} children @param {(View | string)[]} into */
function flatten(children, into = []) {
  for (const child of children) {
    if (Array.isArray(child)) flatten(child, into);
    else if (child instanceof View) into.push(child);
    else if (typeof child === "number" || (typeof child === "string" && child)) into.push(String(child));
  }
  return into;
}

/** @param {Element} parent @param {Child[]} children @param {Runner} run @param {(() => void)[]} created */
function patchChildren(parent, children, run, created) {
  /** @type {Map<string, ChildNode[]>} */
  const reusable = new Map();
  for (const node of parent.childNodes) {
    const id = identity(drawn.get(node));
    const alike = reusable.get(id) ?? [];
    alike.push(node);
    reusable.set(id, alike);
  }
  const nodes = flatten(children).map((child) => {
    if (typeof child === "string") {
      const text = reusable.get("")?.shift() ?? document.createTextNode(child);
      if (text.nodeValue !== child) text.nodeValue = child;
      return text;
    }
    const element = reusable.get(identity(child))?.shift() ?? create(parent, child, created);
    update(/** @type {HTMLElement} */ (element), child, run, created);
    return element;
  });
  for (const unused of reusable.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Element} parent @param {View} view @param {(() => void)[]} created */
function create(parent, view, created) {
  const [tag] = view.selector.split(".");
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  const element = inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (view.props.ref) created.push(() => view.props.ref(element));
  return element;
}

/** @param {HTMLElement} element @param {View} view @param {Runner} run @param {(() => void)[]} created */
function update(element, view, run, created) {
  const before = drawn.get(element);
  // Skip a view object that was already drawn here, such as a map's cached scenery.
  if (before === view) return;
  drawn.set(element, view);
  const [old, props] = [before?.props ?? {}, view.props];
  if (!before || old.class !== props.class) {
    const names = [...view.selector.split(".").slice(1), props.class].flat().filter(Boolean).join(" ");
    if ((element.getAttribute("class") ?? "") !== names) element.setAttribute("class", names);
  }
  for (const name in { ...old, ...props }) {
    const value = props[name];
    if (NOT_ATTRIBUTES.has(name) || value === old[name]) continue;
    if (name.startsWith("on")) listen(element, name, run);
    else if (name === "style") {
      for (const key in { ...old.style, ...value }) element.style.setProperty(key, value?.[key] ?? "");
    } else if (typeof value === "boolean" && name.startsWith("aria-")) element.setAttribute(name, `${value}`);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  patchChildren(element, view.children, run, created);
  const field = /** @type {HTMLInputElement} */ (element);
  if ("checked" in props) field.checked = props.checked;
  // Do not overwrite what the user is typing, unless the `value` prop has changed.
  const typing =
    element === document.activeElement && field.tagName !== "SELECT" && old.value === props.value;
  if ("value" in props && !typing && (!before || field.value !== `${props.value}`)) field.value = props.value;
}

/** @type {WeakMap<Element, Set<string>>} */
const listening = new WeakMap();

/** Buttons and forms whose last press is still being carried out. @type {WeakSet<Element>} */
const working = new WeakSet();

/** One press makes one thing: further presses are ignored until its promise settles. @param {Element} element @param {() => unknown} act */
function press(element, act) {
  if (working.has(element)) return null;
  const result = act();
  if (!(result instanceof Promise)) return result;
  working.add(element);
  return result.finally(() => working.delete(element));
}

/** @param {Element} element @param {string} name @param {Runner} run */
function listen(element, name, run) {
  const names = listening.get(element) ?? new Set();
  if (names.has(name)) return;
  listening.set(element, names.add(name));
  element.addEventListener(name.slice(2), (event) => {
    const handler = drawn.get(element)?.props[name];
    if (event.type === "submit") event.preventDefault();
    if (!handler) return;
    const isPress = event.type === "submit" || (event.type === "click" && element.tagName === "BUTTON");
    run(() => (isPress ? press(element, () => handler(event)) : handler(event)));
  });
}
