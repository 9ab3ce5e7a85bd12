// Small functions on numbers, lists and words.

/** @import { Fact, Layer, Place } from "./types.js" */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {<T>(items: T[], of: (item: T) => number) => number} */
export const total = (items, of) => items.reduce((sum, item) => sum + of(item), 0);

/** @type {<T>(items: T[], of: (item: T) => number) => number} */
export const greatest = (items, of) => items.reduce((most, item) => Math.max(most, of(item)), 0);

/**
 * How many of the sorted `items` are of `round` or earlier.
 * @param {{round: number}[]} items
 * @param {number} round
 */
export function countUntil(items, round) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].round <= round) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The entry that is in force in `round`.
 * @type {<T extends {round: number}>(history: T[], round: number) => T | undefined}
 */
export const latest = (history, round) => history[countUntil(history, round) - 1];

/** @type {(layer: Layer) => number} */
export const peopleIn = (layer) => (layer.kind === "rubble" ? 0 : (layer.count ?? 1));

/** @type {(layer: Layer) => number} */
export const lifeIn = (layer) => (layer.kind === "rubble" ? 0 : layer.energy);

/** @type {(at: Place) => string} */
export const place = ([row, col]) => `(${row},${col})`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("_", " ");

/** @type {(name: string) => string} */
export const titled = (name) => name[0].toUpperCase() + spaced(name.slice(1));

/** @type {(fact: Fact) => string} */
export const figuresOf = (fact) =>
  Object.entries(fact)
    .filter(([key]) => key !== "type")
    .map(([key, value]) => `${spaced(key)} ${value}`)
    .join(", ");
