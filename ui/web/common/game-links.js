// The links by which a report opens its games on another screen.

import { catalog } from "./catalog.js";
import { linkTo } from "./page.js";

/** @typedef {{ job: number, teams: string[], world?: string, rules?: string }} Asked What a report was made of. */

/**
 * A report has only the name of a practice world. A list has its file, unless it is built in.
 * @param {string} name
 */
function practiceWorld(name) {
  const folder = catalog.first_world?.replace(/[^/]*$/, "");
  return catalog.own.worlds.find((file) => file.replace(/\.\w+$/, "") === `${folder}${name}`) ?? name;
}

/**
 * @param {"run" | "pair"} screen
 * @param {Asked} asked
 * @param {{ world: string, seed: number, replay: string }[]} games One for each team, all with the same world and seed.
 */
export function linkToGames(screen, { job, teams, world, rules = "" }, games) {
  const sides = games.flatMap(({ replay }, index) => [replay, teams[index]]);
  return linkTo(screen, "replay", job, world ?? practiceWorld(games[0].world), rules, games[0].seed, ...sides);
}

/**
 * Reads such a link, and sets the toolbar to the choices with which its games were played.
 * @param {string[]} parts Those after "replay".
 * @param {import("./toolbar.js").Toolbar} toolbar
 * @param {string[]} teamFields A field for which there is no game is emptied.
 */
export function followGameLink([job, world, rules, seed, ...sides], toolbar, teamFields) {
  for (const [name, value] of Object.entries({ world, rules, seed, rounds: "", agents: "" })) toolbar.show(name, value ?? "");
  return teamFields.map((name, index) => {
    const [file = "", team = ""] = sides.slice(2 * index);
    toolbar.show(name, team);
    return { replay: { job: Number(job), file }, team };
  });
}
