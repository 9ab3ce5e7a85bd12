// Colours, and the scales of the map's layers.

import { greatest, lifeIn, total } from "./film.js";

export const COLORS = {
  ground: "#0d1117", ink: "#e9eef5", quiet: "#9aa8ba", line: "#303b4b", plain: "#2a3543",
  alive: "#5fe39a", dead: "#98a2b0", waiting: "#ffd166", bad: "#ff7b72", accent: "#6cb6ff",
  charging: "#14566b", fire: "#7d2a17", killer: "#251a38",
};

const TEAM_COLORS = ["#5cb0ff", "#ff80c8", "#ffb454", "#b99bff", "#4fe0d8", "#d6e65c", "#ff8f7a", "#e9eef5"];
export const teamColor = (team) => TEAM_COLORS[(team - 1) % TEAM_COLORS.length];

// A role has a shape. Where one team plays alone, it has a colour too.
const ROLE_COLORS = ["#f4f7fb", "#ff80c8", "#5cb0ff", "#d6e65c", "#b99bff", "#4fe0d8"];
const ROLE_SHAPES = ["circle", "square", "diamond", "hexagon", "triangle"];

export function agentStyle(film, { team, role }) {
  const rank = film.roles.indexOf(role);
  return {
    color: rank >= 0 && film.teams.length === 1 ? ROLE_COLORS[rank % ROLE_COLORS.length] : teamColor(team),
    shape: ROLE_SHAPES[Math.max(0, rank) % ROLE_SHAPES.length],
  };
}

// Logarithmic, so that one huge figure does not flatten the rest.
function scale(least, most, from, to) {
  const span = Math.log(most / least) || 1;
  const color = (value) => {
    const share = Math.log(Math.max(value, least) / least) / span;
    const mixed = from.map((start, channel) => Math.round(start + (to[channel] - start) * share));
    return `rgb(${mixed})`;
  };
  const steps = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => Math.round(least * (most / least) ** share));
  return { color, steps: [...new Set(steps)] };
}

// Terrain has its full colour only from this move cost up.
const COSTLY = 8;

// `measure` gives a stack's figure. A layer without one shades the ground by move cost.
export function mapLayers(film) {
  const costs = film.costs.filter((_, offset) => film.scenes[film.opening[offset]].kind === "normal");
  const costliest = Math.max(1, greatest(costs, (cost) => cost));
  const costliestBare = greatest(film.costs.filter((_, offset) => !film.sceneLooks[film.opening[offset]].ground), (cost) => cost);
  const terrain = scale(1, Math.max(costliest, COSTLY), [48, 66, 76], [112, 96, 64]);
  const versions = [...film.stacks.values()].flatMap((stack) => stack.versions);
  const ofStacks = (measure, from, to) => {
    const most = Math.max(1, greatest(versions, ([, , layers]) => measure(layers)));
    return { measure, ...scale(1, most, from, to) };
  };
  return [
    { name: "Terrain", pictures: true, color: terrain.color, costliest: costliestBare },
    { name: "Move cost", unit: "Energy to enter", ...scale(1, costliest, [40, 60, 92], [186, 116, 28]) },
    { name: "Stack depth", unit: "Layers", ...ofStacks((layers) => layers.length, [72, 72, 130], [136, 100, 230]) },
    { name: "Life", unit: "Life energy buried", ...ofStacks((layers) => total(layers, lifeIn), [120, 44, 44], [22, 146, 84]) },
  ];
}
