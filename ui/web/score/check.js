// What the check found.

import { nameOfTeam } from "../common/catalog.js";
import { box, count, make, present, quiet } from "../common/dom.js";
import { linkToGames } from "../common/game-links.js";
import { excerpts } from "../common/trouble.js";
import { figure, tableCard } from "./parts.js";

/** @typedef {{ cause: string, cure: string }} Finding */
/**
 * @typedef {object} Report As `ares check --json` prints it.
 * @property {boolean} passed
 * @property {Finding[]} problems
 * @property {Finding[]} notes
 * @property {string[]} untested
 * @property {{ world: string, seed: number, rounds: number, score: number, replay: string }[]} games
 * @property {number | null} max_turn_cpu_ms
 * @property {number | null} peak_memory_mb
 */

/**
 * @param {{ check: Report, places: import("../common/trouble.js").Place[][], limits: { cpu_ms: number, bank_ms: number, memory_mb: number } }} result
 *   Its places are those of each problem, and then of each note.
 * @param {import("./screen.js").Asked} asked
 */
export function checkReport({ check, places, limits }, asked) {
  const { passed, problems, notes, max_turn_cpu_ms: cpu, peak_memory_mb: memory } = check;
  const name = nameOfTeam(asked.teams[0]);
  const verdict = passed ? `✓ ${name} passes.` : `✗ ${name} has ${count(problems.length, "problem")}.`;
  const next = /\.zip$/i.test(asked.teams[0])
    ? "You can hand in this zip."
    : "To hand it in, zip its folder with your file manager. Put the zip beside the folder, and you can check it here too.";
  const figures = box(
    "figures across",
    cpu !== null && figure("The longest turn", `${cpu.toFixed(1)} ms`, `A turn has ${limits.cpu_ms} ms of CPU, and ${limits.bank_ms} ms more in a game cover longer ones.`),
    memory !== null && figure("The most memory", `${memory} MiB`, `An agent has ${limits.memory_mb} MiB.`),
  );
  const findings = [...problems, ...notes].map(({ cause, cure }, index) => {
    const [kind, [first, ...rest]] = [index < problems.length ? "Problem" : "Note", cause.split("\n")];
    return box(
      `card finding ${kind.toLowerCase()}`,
      make("h2", {}, `${kind}: ${first}`),
      box("sides", excerpts(places[index]), rest.length > 0 && make("pre", { className: "said", tabIndex: 0 }, rest.join("\n"))),
      make("p", {}, make("b", {}, "What to do: "), cure),
    );
  });
  const rows = check.games.map((game) => [
    game.world,
    String(game.rounds),
    String(game.score),
    make("a", { className: "chip", href: linkToGames("run", asked, [game]) }, "Watch"),
  ]);
  return present([
    box("card", make("h1", { className: passed ? "better" : "worse" }, verdict), passed && quiet(next), figures),
    ...findings,
    rows.length > 0 && tableCard("The games that were played", ["World", "Rounds", "Points", "Replay"], rows),
    ...check.untested.map((what) => quiet(`Not tested: ${what}.`)),
  ]);
}
