// The expected mark.

import { nameOfTeam } from "../common/catalog.js";
import { box, count, make, quiet, svg } from "../common/dom.js";
import { linkToGames } from "../common/game-links.js";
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
/** In the chart's units: the most room that a letter takes, and the height of a label. */
const [LETTER, LINE] = [7, 14];

/**
 * Gives each label the first place near its point that is in the chart and free of the labels before it.
 * The curve only rises, so it never crosses a label above and left of its point, or below and right.
 * @param {{ text: string, x: number, y: number, className: string }[]} labels
 * @param {{ left: number, right: number, bottom: number }} room
 */
function placeLabels(labels, room) {
  /** @type {{ left: number, right: number, y: number }[]} */
  const taken = [];
  return labels.map(({ text, x, y, className }) => {
    const width = LETTER * text.length;
    const places = [0, 1, 2, 3].flatMap((step) => [
      { left: x + 6, right: x + 6 + width, y: y + (step + 1) * LINE },
      { left: x - 6 - width, right: x - 6, y: y - 6 - step * LINE },
    ]);
    const inside = places.filter((it) => it.left >= room.left && it.right <= room.right && it.y >= LINE - 4 && it.y <= room.bottom);
    const place = inside.find((it) => taken.every((other) => it.right < other.left || it.left > other.right || Math.abs(it.y - other.y) >= LINE)) ?? places[0];
    taken.push(place);
    const isLeft = place.right < x;
    return svg("text", { class: className, x: isLeft ? place.right : place.left, y: place.y, "text-anchor": isLeft ? "end" : "start" }, text);
  });
}

/** @param {ExpectedMark} expected */
function curveChart({ curve, anchors, score, mark }) {
  const [width, height, left, bottom, margin] = [440, 226, 34, 26, 34];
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
  const points = anchors.map((anchor) => ({ text: nameOfTeam(anchor.name), x: x(anchor.score), y: y(anchor.mark), className: "" }));
  const own = { text: "you", x: x(score), y: y(mark), className: "own" };
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The mark that each score gets" },
    ...ticks,
    svg("polyline", { points: line.join(" ") }),
    ...points.map((point) => svg("rect", { x: point.x - 3.5, y: point.y - 3.5, width: 7, height: 7 })),
    svg("circle", { cx: own.x, cy: own.y, r: 6 }),
    ...placeLabels([own, ...points], { left, right: width, bottom: height - bottom }),
  );
}

/**
 * @param {{ score: ExpectedMark, curve_in_words: string }} result
 * @param {import("./screen.js").Asked} asked
 */
export function markReport({ score: expected, curve_in_words }, asked) {
  const { score, interval, mark, worlds, by_world, anchors, games } = expected;
  const within = interval ? `; 95% interval: ${interval.map(percent).join(" to ")}` : "";
  const [low, high] = expected.mark_interval ?? [mark, mark];
  const luck = high - low >= 1 ? ` With other luck it could be from ${low.toFixed(0)} to ${high.toFixed(0)}.` : "";
  const figures = box(
    "figures",
    figure(`Expected mark of ${nameOfTeam(asked.teams[0])}`, `${mark.toFixed(1)} of ${FULL_MARK}`, `Your real mark comes from other worlds, so it may differ.${luck}`),
    figure("Score", percent(score), `In ${count(games.length, "game")}${within}`),
  );
  /** @param {import("./parts.js").Game} game */
  const link = (game) =>
    make("a", { className: "chip", href: linkToGames("run", asked, [game]), title: `Seed ${game.seed}: ${count(game.points, "point")}` }, `${Math.round(100 * game.score)}%`);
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
