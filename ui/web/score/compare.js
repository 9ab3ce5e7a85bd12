// Two versions of a team, compared.

import { nameOfTeam } from "../common/catalog.js";
import { box, count, make, quiet } from "../common/dom.js";
import { linkToGames } from "../common/game-links.js";
import { bar, change, figure, percent, problemLines, tableCard } from "./parts.js";

/** @typedef {{ score: number, by_world: (number | null)[], problems: string[], games: import("./parts.js").Game[] }} Version */
/**
 * @typedef {object} Comparison As `ares compare --json` prints it.
 * @property {number} seeds
 * @property {string[]} worlds
 * @property {Version} old
 * @property {Version} new
 * @property {number} difference
 * @property {[number, number] | null} interval
 * @property {keyof typeof VERDICTS} verdict
 */

const VERDICTS = {
  better: "▲ The new version is better on these worlds.",
  worse: "▼ The new version is worse on these worlds.",
  same: "No difference: both scored the same in every game.",
  cannot_tell: "Cannot tell yet.",
};

/** @param {number} difference */
const direction = (difference) => (difference > 0 ? "better" : difference < 0 ? "worse" : "same");

/**
 * @param {{ compare: Comparison }} result
 * @param {import("./screen.js").Asked} asked
 */
export function comparisonReport({ compare }, asked) {
  const { teams } = asked;
  const { old, new: changed, seeds, interval, verdict } = compare;
  const links = old.games.map((before, index) => {
    const after = changed.games[index];
    const href = linkToGames("pair", asked, [before, after]);
    const title = `Seed ${before.seed}: from ${before.points} to ${count(after.points, "point")}`;
    const difference = after.score - before.score;
    return make("a", { className: `chip ${direction(difference)}`, href, title }, difference ? change(difference) : "0");
  });
  const rows = compare.worlds.map((world, index) => {
    const [before, after] = [old.by_world[index], changed.by_world[index]];
    return [
      world,
      ...[before, after].map((share) => box("measured", percent(share), bar(share))),
      before === null || after === null ? "–" : make("b", { className: direction(after - before) }, change(after - before)),
      box("chips", ...links.filter((_, game) => old.games[game].world === world)),
    ];
  });
  const within = interval ? `95% interval: ${interval.map(change).join(" to ")}` : "One seed gives no interval.";
  const figures = box(
    "figures across",
    figure(`Old: ${nameOfTeam(teams[0])}`, percent(old.score)),
    figure(`New: ${nameOfTeam(teams[1])}`, percent(changed.score)),
    figure("Change, in percentage points", change(compare.difference), within),
  );
  const advice = verdict === "cannot_tell" && quiet(`The change is within the luck of ${count(seeds, "seed")}. Try ${4 * seeds}, under Options.`);
  return [
    box("card", make("h1", { className: verdict }, VERDICTS[verdict]), advice, figures),
    ...problemLines([...old.problems.map((it) => `The old version: ${it}`), ...changed.problems.map((it) => `The new version: ${it}`)]),
    tableCard("World by world", ["World", "Old", "New", "Change", "Watch side by side"], rows),
  ];
}
