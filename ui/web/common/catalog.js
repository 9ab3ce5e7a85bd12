// What the folder holds and what ARES ships.

import { get } from "./api.js";

/**
 * @typedef {object} Catalog
 * @property {string} folder
 * @property {Record<"teams" | "zips" | "worlds" | "rules" | "replays", string[]>} own
 * @property {Record<"teams" | "worlds" | "rules" | "languages", string[]>} shipped
 * @property {string} rules_in_force
 * @property {string | null} first_world
 * @property {string | null} best_anchor
 */

/** @type {Catalog} The shell fetches it before it makes any screen. */
export let catalog;
/** @type {(() => void)[]} */
const listeners = [];

export async function refreshCatalog() {
  const fresh = await get("catalog");
  if (JSON.stringify(fresh) === JSON.stringify(catalog)) return;
  catalog = fresh;
  listeners.forEach((listener) => listener());
}

/** @param {() => void} listener Is called now, and after each change. */
export function withCatalog(listener) {
  listeners.push(listener);
  listener();
}

/** @param {string} team As a request names it. */
export const nameOfTeam = (team) => (team === "." ? `${catalog.folder.split(/[\\/]/).at(-1)} (this folder)` : team.replace(/^builtin:/, ""));
