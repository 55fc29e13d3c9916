// What a person has entered and not yet sent. It outlasts a reload and a visit to another page, in this tab only.

const [STORED_AS, MOST] = ["turnbook.drafts", 200];

/** @returns {[string, any][]} */
function load() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED_AS) ?? "[]", (_, value) =>
      value?.$set ? new Set(value.$set) : value,
    );
  } catch {
    return [];
  }
}

/** The most recently used come last. */
const drafts = new Map(load());

function store() {
  const text = JSON.stringify([...drafts], (_, value) =>
    value instanceof Set ? { $set: [...value] } : value,
  );
  try {
    sessionStorage.setItem(STORED_AS, text);
  } catch {
    // Storage is denied or full. The drafts then last until the page is closed.
  }
}

addEventListener("pagehide", store);
// A phone may discard a hidden tab with no `pagehide`.
document.addEventListener("visibilitychange", store);

/**
 * The draft with this name, made from `initial` if there is none. It may hold JSON values and Sets.
 * @template {object} T @param {string} name @param {T} initial @returns {T}
 */
export function draftOf(name, initial) {
  const draft = drafts.get(name) ?? {};
  // A draft that an earlier release stored may lack a field.
  Object.assign(draft, { ...initial, ...draft });
  drafts.delete(name);
  drafts.set(name, draft);
  for (const oldest of [...drafts.keys()].slice(0, -MOST)) drafts.delete(oldest);
  return draft;
}

/** @param {...string} names */
export function discardDrafts(...names) {
  for (const name of names) drafts.delete(name);
}
