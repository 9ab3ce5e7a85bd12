// The expected mark.

import { nameOfTeam } from "../common/catalog.js";
import { box, count, make, quiet, svg } from "../common/dom.js";
import { linkTo } from "../common/page.js";
import { bar, figure, percent, problemLines, tableCard } from "./parts.js";

/**
 * @typedef {object} ExpectedMark As `ares score --json` prints it.
 * @property {number} score
 * @property {[number, number] | null} interval
 * @property {number} mark
 * @property {[number, number] | null} mark_interval
 * @property {string[]} worlds
 * @property {(number | null)[]} by_world
 * @property {{ name: string, score: number, mark: number, by_world: (number | null)[] }[]} anchors
 * @property {[score: number, mark: number][]} curve
 * @property {import("./parts.js").Game[]} games
 * @property {string[]} problems
 */

const FULL_MARK = 100;

/** @param {ExpectedMark} expected */
function curveChart({ curve, anchors, score, mark }) {
  const [width, height, left, bottom, margin] = [420, 210, 34, 26, 16];
  const most = Math.max(1, score, ...curve.map(([share]) => share));
  const highest = Math.max(FULL_MARK, ...curve.map(([, given]) => given));
  const x = (/** @type {number} */ share) => left + (share / most) * (width - left - margin);
  const y = (/** @type {number} */ given) => height - bottom - (given / highest) * (height - bottom - margin);
  const ticks = [0, 0.25, 0.5, 0.75, 1].flatMap((part) => [
    svg("path", { class: "grid", d: `M${left} ${y(part * FULL_MARK)}H${width - margin}` }),
    svg("text", { x: left - 8, y: y(part * FULL_MARK) + 4, "text-anchor": "end" }, String(part * FULL_MARK)),
    svg("text", { x: x(part), y: height - 8, "text-anchor": "middle" }, `${part * 100}%`),
  ]);
  const line = [...curve, [most, curve.at(-1)?.[1] ?? 0]].map(([share, given]) => `${x(share)},${y(given)}`);
  const marks = anchors.flatMap((anchor) => {
    const [across, down, isFar] = [x(anchor.score), y(anchor.mark), anchor.score > 0.87 * most];
    const place = { x: across + (isFar ? -20 : 5), y: down + (isFar ? -4 : 15), "text-anchor": isFar ? "end" : "start" };
    return [svg("rect", { x: across - 3.5, y: down - 3.5, width: 7, height: 7 }), svg("text", place, nameOfTeam(anchor.name))];
  });
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The mark that each score gets" },
    ...ticks,
    svg("polyline", { points: line.join(" ") }),
    ...marks,
    svg("circle", { cx: x(score), cy: y(mark), r: 6 }),
    svg("text", { class: "own", x: x(score), y: Math.max(11, y(mark) - 11), "text-anchor": "middle" }, "you"),
  );
}

/**
 * @param {{ score: ExpectedMark, curve_in_words: string }} result
 * @param {import("./screen.js").Asked} asked
 */
export function markReport({ score: expected, curve_in_words }, { job, teams }) {
  const { score, interval, mark, worlds, by_world, anchors, games } = expected;
  const within = interval ? `; 95% interval: ${interval.map(percent).join(" to ")}` : "";
  const [low, high] = expected.mark_interval ?? [mark, mark];
  const luck = high - low >= 1 ? ` With other luck it could be from ${low.toFixed(0)} to ${high.toFixed(0)}.` : "";
  const figures = box(
    "figures",
    figure(`Expected mark of ${nameOfTeam(teams[0])}`, `${mark.toFixed(1)} of ${FULL_MARK}`, `Your real mark comes from other worlds, so it may differ.${luck}`),
    figure("Score", percent(score), `In ${count(games.length, "game")}${within}`),
  );
  /** @param {import("./parts.js").Game} game */
  const link = ({ score: share, seed, points, replay }) =>
    make("a", { className: "chip", href: linkTo("run", "replay", job, replay, teams[0]), title: `Seed ${seed}: ${count(points, "point")}` }, `${Math.round(100 * share)}%`);
  const rows = worlds.map((world, index) => [
    world,
    box("measured", percent(by_world[index]), bar(by_world[index])),
    ...anchors.map((anchor) => percent(anchor.by_world[index])),
    box("chips", ...games.filter((game) => game.world === world).map(link)),
  ]);
  return [
    box("card summary", figures, make("figure", {}, curveChart(expected), make("figcaption", {}, quiet(curve_in_words)))),
    ...problemLines(expected.problems),
    tableCard("World by world", ["World", "Your team", ...anchors.map(({ name }) => nameOfTeam(name)), "Watch a game"], rows),
  ];
}
