// Colours, and the scales of the map's layers.

import { greatest, lifeIn, total } from "./film.js";

export const COLORS = {
  ground: "#0d1117", ink: "#e9eef5", quiet: "#9aa8ba", line: "#303b4b", plain: "#2a3543",
  alive: "#5fe39a", dead: "#98a2b0", waiting: "#ffd166", bad: "#ff7b72",
  charging: "#14566b", fire: "#7d2a17", killer: "#251a38",
};

const TEAM_COLORS = ["#5cb0ff", "#ff80c8", "#ffb454", "#b99bff", "#4fe0d8", "#d6e65c", "#ff8f7a", "#e9eef5"];
export const teamColor = (team) => TEAM_COLORS[(team - 1) % TEAM_COLORS.length];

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

// `measure` gives a stack's figure. A layer without one shades the ground by move cost.
export function mapLayers(film) {
  const costs = film.costs.filter((_, offset) => film.kinds[offset] === "normal");
  const dearest = Math.max(1, greatest(costs, (cost) => cost));
  const ofStacks = (measure, from, to) => {
    const most = Math.max(1, greatest(film.stacks, (stack) => measure(stack.layers)));
    return { measure, ...scale(1, most, from, to) };
  };
  return [
    { name: "Terrain", pictures: true, ...scale(1, dearest, [48, 66, 76], [112, 96, 64]) },
    { name: "Move cost", unit: "Energy to enter", ...scale(1, dearest, [40, 60, 92], [186, 116, 28]) },
    { name: "Stack depth", unit: "Layers", ...ofStacks((layers) => layers.length, [72, 72, 130], [136, 100, 230]) },
    { name: "Life", unit: "Life energy buried", ...ofStacks((layers) => total(layers, lifeIn), [120, 44, 44], [22, 146, 84]) },
  ];
}
