// Draws the agents on a map, with a trail, the arrows of their messages, and rings where something happened.

/** @import { Agent, News, Place } from "./types.js" */
/** @import { Film } from "./film.js" */
/** @import { Pen } from "./paint.js" */
import { arrow, disc, label, line, ring, token } from "./paint.js";
import { COLORS, agentStyle } from "./palette.js";

/**
 * @typedef {object} Cast
 * @property {Agent[]} agents
 * @property {Agent[]} before The agents have come `progress` of the way from these places.
 * @property {number} progress
 * @property {number} monitored
 * @property {Place[]} trail
 * @property {[number, number][]} arrows The sender and the receiver of each.
 * @property {News[]} news
 */

export const ARROW_COLOR = "#c9b6ff";

/**
 * A whole ring for points that are won, and a broken one for a death.
 * @param {Pen} pen
 * @param {Pick<News, "kind" | "at">} news
 * @param {number} radius
 * @param {number} width
 */
export function drawNews(pen, { kind, at }, radius, width) {
  if (kind === "rescue" || kind === "recovery") ring(pen, at, radius, COLORS.alive, width);
  if (kind !== "death" && kind !== "loss") return;
  pen.setLineDash([radius / 3, radius / 2.2]);
  ring(pen, at, radius, COLORS.bad, width);
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Film} film
 * @param {Cast} cast
 * @param {number} side A cell's, in pixels.
 */
export function drawAgents(pen, film, { agents, before, progress, monitored, trail, arrows, news }, side) {
  const width = Math.max(0.05, 1.5 / side);
  const [now, earlier] = [spotsOf(film, agents), spotsOf(film, before)];
  const spots = new Map([...now].map(([id, spot]) => {
    const from = earlier.get(id) ?? spot;
    return [id, spot.map((to, part) => from[part] + (to - from[part]) * progress)];
  }));
  line(pen, trail, `${COLORS.ground}b0`, 3.2 * width);
  line(pen, trail, COLORS.ink, 1.4 * width, [0.1 * width, 2.6 * width]);
  for (const each of news) drawNews(pen, each, Math.max(0.7, 10 / side), 1.5 * width);
  for (const agent of agents) {
    const { color } = agentStyle(film, agent);
    if (agent.end) label(pen, "×", [agent.at[0] + 0.25, agent.at[1] - 0.25], Math.max(0.6, 12 / side), color, COLORS.ground);
    if (!agent.aim) continue;
    line(pen, [agent.at, agent.aim], agent.isRefused ? COLORS.bad : color, width, agent.isRefused ? [2 * width, 3 * width] : []);
    disc(pen, agent.aim, 2 * width, agent.isRefused ? COLORS.bad : color);
  }
  for (const ids of arrows) {
    const [from, to] = ids.map((id) => spots.get(id));
    if (from && to) arrow(pen, [from[0], from[1]], [to[0], to[1]], `${ARROW_COLOR}d0`, 1.5 / side, Math.max(to[2], 4 / side));
  }
  for (const agent of agents) {
    const [row, col, room] = spots.get(agent.id) ?? [];
    if (room) drawAgent(pen, film, agent, [row, col], Math.max(room, 4 / side), side, agent.id === monitored);
  }
}

/**
 * @param {Pen} pen
 * @param {Film} film
 * @param {Pick<Agent, "id" | "team" | "role" | "energy" | "hasGained">} agent
 * @param {Place} at
 * @param {number} radius
 * @param {number} side
 * @param {boolean} isMonitored
 */
export function drawAgent(pen, film, agent, at, radius, side, isMonitored) {
  const { color, shape } = agentStyle(film, agent);
  // On a small cell, the arc would make every shape look round.
  const hasArc = shape === "circle" || radius * side >= 10;
  if (hasArc) {
    disc(pen, at, radius * 1.08, COLORS.ground);
    ring(pen, at, radius * 0.97, color, radius * 0.15, agent.energy / film.head.mostEnergy);
  }
  token(pen, shape, at, radius * (hasArc ? 0.88 : 1.15), COLORS.ground);
  token(pen, shape, at, radius * (hasArc ? 0.8 : 0.95), color);
  if (isMonitored) ring(pen, at, radius * 1.18, COLORS.ink, 2 / side);
  if (radius * side >= 6) label(pen, agent.id, at, radius * (agent.id > 9 ? 0.9 : 1.15), COLORS.ground);
  if (agent.hasGained) {
    const shoulder = /** @type {Place} */ ([at[0] - 0.8 * radius, at[1] + 0.8 * radius]);
    disc(pen, shoulder, radius * 0.5, COLORS.ground);
    disc(pen, shoulder, radius * 0.38, COLORS.waiting);
  }
}

/**
 * By id, each living agent's row, column and radius. Those on one cell share it.
 * @param {Film} film
 * @param {Agent[]} agents
 */
function spotsOf(film, agents) {
  /** @type {Map<number, Agent[]>} */
  const crowds = new Map();
  for (const agent of agents.filter((agent) => !agent.end)) {
    const offset = film.offset(agent.at);
    if (!crowds.get(offset)?.push(agent)) crowds.set(offset, [agent]);
  }
  return new Map([...crowds.values()].flatMap((crowd) => {
    const across = Math.ceil(Math.sqrt(crowd.length));
    const down = Math.ceil(crowd.length / across);
    return crowd.map(({ id, at }, index) => {
      const row = at[0] + (Math.floor(index / across) - (down - 1) / 2) / across;
      const col = at[1] + ((index % across) - (across - 1) / 2) / across;
      return /** @type {[number, number[]]} */ ([id, [row, col, Math.min(0.42, 0.6 / across)]]);
    });
  }));
}
