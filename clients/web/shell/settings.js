// Who can watch, and the undo rule: the choices that forms offer and that the waiting room states.

/** @type {[string, string][]} */
export const VISIBILITY = [
  ["public", "Anyone, from the lobby"],
  ["unlisted", "Anyone with the link"],
  ["private", "Only with a secret link"],
];

/** @type {[string, string][]} */
export const UNDO = [
  ["consent", "If the others agree"],
  ["safe", "Only if nothing was revealed"],
  ["off", "Never"],
];

/** @type {[number, string][]} */
export const DELAYS = [
  [0, "None"],
  [120, "2 minutes"],
  [900, "15 minutes"],
  [86400, "1 day"],
];

/** @param {[string, string][]} choices @param {string} value */
export const labelFor = (choices, value) => choices.find(([each]) => each === value)?.[1] ?? value;
