// Figures over the rounds: points, energy, CPU time and messages, and the marks of the timeline.

/** @import { News, Sample } from "./types.js" */
/** @import { Film } from "./film.js" */
import { surface } from "./dom.js";
import { greatest } from "./helpers.js";
import { teamColor } from "./palette.js";

/** @typedef {{points: number[][], color: string, width: number, dashes?: number[], isFilled?: boolean}} Curve */

/** @type {Partial<Record<News["kind"], [string, string]>>} Each kind's sign, and its colour in the theme. */
export const MARKS = { rescue: ["▲", "good"], loss: ["▽", "quiet"], overrun: ["◆", "warning"], death: ["✖", "bad"] };

const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];
// More agents than this are too many lines, or too many rows.
const MOST_DRAWN = 60;

/**
 * Clears a canvas for a chart whose width stands for the rounds so far.
 * @param {HTMLCanvasElement} canvas
 * @param {Film} film
 */
function chartOn(canvas, film) {
  const drawn = surface(canvas);
  drawn.pen.font = `${0.8 * drawn.rem}px system-ui, sans-serif`;
  return { ...drawn, x: (/** @type {number} */ round) => (drawn.width * round) / Math.max(1, film.rounds) };
}

/** @typedef {ReturnType<typeof chartOn>} Chart */

/**
 * @param {Chart} chart
 * @param {Curve[]} curves
 * @param {number} most The figure at the top.
 * @param {number} floor Where 0 lies, in pixels.
 */
function drawCurves({ pen, x, theme }, curves, most, floor) {
  for (const { points, color, width, dashes = [], isFilled } of curves) {
    const path = new Path2D();
    for (const [round, figure] of points) path.lineTo(x(round), floor - ((floor - 3) * figure) / (most || 1));
    // The teams' colours are made for a dark ground.
    Object.assign(pen, { strokeStyle: `color-mix(in srgb, ${color}, black ${theme("shade")})`, lineWidth: width });
    pen.setLineDash(dashes);
    pen.stroke(path);
    if (!isFilled) continue;
    path.lineTo(x(points[points.length - 1][0]), floor);
    Object.assign(pen, { fillStyle: `${color}26` }).fill(path);
  }
}

/**
 * @param {Chart} chart
 * @param {number} round
 * @param {string} caption
 */
function finish({ pen, x, width, height, rem, theme }, round, caption) {
  Object.assign(pen, { fillStyle: theme("ink") }).fillRect(Math.min(x(round), width - 1), 0, 1, height);
  Object.assign(pen, { fillStyle: theme("quiet"), textAlign: "left" }).fillText(caption, 5, rem);
}

/**
 * @param {Chart} chart
 * @param {Film} film
 * @param {number} floor
 */
function drawScores(chart, film, floor) {
  const most = greatest(film.standings, ({ scores }) => Math.max(...scores));
  const curves = film.head.teams.map((_, team) => {
    const steps = film.standings.flatMap(({ round, scores }, index) => {
      const until = film.standings[index + 1]?.round ?? film.rounds;
      return [[round, scores[team]], [until, scores[team]]];
    });
    return { points: steps, color: teamColor(team + 1), width: 2, dashes: DASHES[team % DASHES.length], isFilled: true };
  });
  drawCurves(chart, curves, most, floor);
  return most;
}

/**
 * The teams' points, above a mark for each rescue, death and overrun.
 * @param {HTMLCanvasElement} canvas
 * @param {Film} film
 * @param {number} round
 */
export function drawTimeline(canvas, film, round) {
  const chart = chartOn(canvas, film);
  const { pen, x, width, height, rem, theme } = chart;
  const hasCurves = height > 2 * rem;
  const most = hasCurves ? drawScores(chart, film, height - rem) : 0;
  for (const [kind, [sign, color]] of Object.entries(MARKS)) {
    const places = film.news.flatMap((news) => (news.kind === kind ? Math.round(x(news.round) / 3) * 3 : []));
    Object.assign(pen, { fillStyle: theme(color), textAlign: "center" });
    for (const left of new Set(places)) pen.fillText(sign, Math.min(left, width - 0.4 * rem), height - 0.15 * rem);
  }
  finish(chart, round, hasCurves ? `Points, 0 to ${most}` : "");
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Film} film
 * @param {number} round
 */
export function drawPoints(canvas, film, round) {
  const chart = chartOn(canvas, film);
  finish(chart, round, `0 to ${drawScores(chart, film, chart.height - 1)}`);
}

/**
 * A thin line for each agent, and a thick one for the monitored agent.
 * @param {HTMLCanvasElement} canvas
 * @param {Film} film
 * @param {number} round
 * @param {number} monitored
 * @param {"energy" | "cpuUs"} figure
 */
export function drawByAgent(canvas, film, round, monitored, figure) {
  const chart = chartOn(canvas, film);
  const others = film.head.agents.slice(0, MOST_DRAWN).map((_, index) => index + 1).filter((id) => id !== monitored);
  /** @type {Curve[]} */
  const curves = [...others, monitored].map((id) => ({
    points: film.samples.map((sample) => [sample.round, sample[figure][id - 1]]),
    color: id === monitored ? teamColor(film.head.agents[id - 1].team) : "#8b98a9",
    width: id === monitored ? 2.5 : 0.6,
  }));
  const most = greatest(curves, ({ points }) => greatest(points, ([, value]) => value));
  const budget = 1000 * film.head.budgetMs;
  if (figure === "cpuUs" && most >= budget) {
    curves.push({ points: [[0, budget], [film.rounds, budget]], color: "#ff7b72", width: 1, dashes: [4, 4] });
  }
  drawCurves(chart, curves, most, chart.height - 1);
  finish(chart, round, figure === "energy" ? `0 to ${most}` : `0 to ${(most / 1000).toFixed(2)} ms, of ${film.head.budgetMs} ms a turn`);
}

/**
 * A row for each agent, with a bar where it sent messages. A bar is higher for more.
 * @param {HTMLCanvasElement} canvas
 * @param {Film} film
 * @param {number} round
 * @param {number} monitored
 */
export function drawTalk(canvas, film, round, monitored) {
  const chart = chartOn(canvas, film);
  const { pen, x, height, rem, theme } = chart;
  const rows = Math.min(film.head.agents.length, MOST_DRAWN);
  const each = height / rows;
  const rate = (/** @type {Sample} */ sample, /** @type {number} */ index, /** @type {number} */ row) =>
    sample.sent[row] / (sample.round - (film.samples[index - 1]?.round ?? -1));
  const most = greatest([...film.samples.entries()], ([index, sample]) => greatest([...sample.sent.keys()], (row) => rate(sample, index, row)));
  for (let row = 0; row < rows; row++) {
    pen.fillStyle = theme(row + 1 === monitored ? "accent" : "quiet");
    film.samples.forEach((sample, index) => {
      const [left, tall] = [x(film.samples[index - 1]?.round ?? 0), 0.8 * each * Math.sqrt(rate(sample, index, row) / most)];
      if (tall > 0) pen.fillRect(left, (row + 0.9) * each - tall, Math.max(1, x(sample.round) - left - 1), tall);
    });
    if (each < 0.9 * rem) continue;
    Object.assign(pen, { fillStyle: theme("ground") }).fillRect(0, row * each, 1.2 * rem, each);
    Object.assign(pen, { fillStyle: theme("ink") }).fillText(String(row + 1), 3, (row + 0.5) * each + 0.3 * rem);
  }
  finish(chart, round, "");
}
