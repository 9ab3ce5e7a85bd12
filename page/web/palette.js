// The colours of the map, which is dark in both themes, and the scales of its layers.

/** @import { Content, MapLayer, Rgb } from "./types.js" */
/** @import { Film } from "./film.js" */
import { clamp, greatest, lifeIn, total } from "./helpers.js";

export const COLORS = {
  ground: "#0d1117", ink: "#e9eef5", quiet: "#9aa8ba", plain: "#2a3543",
  alive: "#5fe39a", dead: "#98a2b0", waiting: "#ffd166", bad: "#ff7b72", accent: "#6cb6ff",
};

/** @type {Record<string, string | undefined>} */
export const KIND_COLORS = { charging: "#14566b", fire: "#7d2a17", killer: "#251a38" };

const TEAM_COLORS = ["#5cb0ff", "#ff80c8", "#ffb454", "#b99bff", "#4fe0d8", "#d6e65c", "#ff8f7a", "#b9c4d3"];
const ROLE_COLORS = ["#f4f7fb", "#ff80c8", "#5cb0ff", "#d6e65c", "#b99bff", "#4fe0d8"];
const SHAPES = ["circle", "square", "diamond", "hexagon", "triangle"];

/** @type {(team: number) => string} */
export const teamColor = (team) => TEAM_COLORS[(team - 1) % TEAM_COLORS.length];

/**
 * A shape tells the role, or else the team. Where one team plays alone, a role has a colour too.
 * @param {Film} film
 * @param {{team: number, role?: string | null}} agent
 */
export function agentStyle(film, { team, role }) {
  const rank = role ? film.roles.indexOf(role) : -1;
  return {
    color: rank >= 0 && film.head.teams.length === 1 ? ROLE_COLORS[rank % ROLE_COLORS.length] : teamColor(team),
    shape: SHAPES[(rank >= 0 ? rank : team - 1) % SHAPES.length],
  };
}

/**
 * Logarithmic, so that one huge figure does not flatten the rest.
 * @param {number} most
 * @param {Rgb} from
 * @param {Rgb} to
 */
function scale(most, from, to) {
  const span = Math.log(most) || 1;
  const color = (/** @type {number} */ figure) => {
    const share = clamp(Math.log(Math.max(figure, 1)) / span, 0, 1);
    return `rgb(${from.map((start, channel) => Math.round(start + (to[channel] - start) * share))})`;
  };
  return { color, steps: [...new Set([0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => Math.round(most ** share)))] };
}

// Terrain has its full colour only from this move cost up.
const COSTLY = 8;

/**
 * No scale has the red of fire.
 * @param {Film} film
 * @returns {MapLayer[]}
 */
export function mapLayers(film) {
  const costs = film.head.costs.filter((_, offset) => film.opening[offset].kind === "normal" && !film.opening[offset].look.isBlocked);
  const costliest = Math.max(1, greatest(costs, (cost) => cost));
  const stacks = [...film.stacks.values()].flatMap((stack) => stack.versions.map((version) => version.layers));
  const deepest = Math.max(1, greatest(stacks, (layers) => layers.length));
  const liveliest = Math.max(1, greatest(stacks, (layers) => total(layers, lifeIn)));
  const [terrain, cost, depth, life] = film.head.words.views;
  return [
    { ...terrain, ...scale(Math.max(costliest, COSTLY), [48, 66, 76], [112, 96, 64]), pictures: true, steps: [costliest] },
    { ...cost, ...scale(costliest, [40, 60, 92], [160, 124, 28]) },
    { ...depth, ...scale(deepest, [72, 72, 130], [136, 100, 230]), measure: (/** @type {Content} */ content) => content.depth },
    { ...life, ...scale(liveliest, [52, 78, 110], [22, 146, 84]), measure: (/** @type {Content} */ content) => content.life },
  ];
}
