// The bursts that have been ticked for comparing, each with the label that it has been given.

/** @typedef {import('./types.js').Burst} Burst */

/** @type {Map<string, {burst: Burst, label: string}>} */
export const chosen = new Map();

/** Gets the event `change`. */
export const choices = new EventTarget();

/** @param {Burst} burst */
export function burstKey(burst) {
  return `${burst.recording}/${burst.burst}`;
}

/**
 * @param {Burst} burst
 * @param {boolean} isChosen
 */
export function choose(burst, isChosen) {
  if (isChosen) {
    chosen.set(burstKey(burst), {burst, label: ''});
  } else {
    chosen.delete(burstKey(burst));
  }
  choices.dispatchEvent(new Event('change'));
}

/** In order of time, whichever was ticked first, since a counter shows only so. */
export function chosenInOrder() {
  return [...chosen.values()].sort(({burst: one}, {burst: other}) =>
    one.recording - other.recording || one.time - other.time);
}

/** @param {(burst: Burst) => boolean} isStale */
export function forgetChosen(isStale) {
  for (const {burst} of [...chosen.values()].filter((each) => isStale(each.burst))) {
    chosen.delete(burstKey(burst));
  }
  choices.dispatchEvent(new Event('change'));
}
