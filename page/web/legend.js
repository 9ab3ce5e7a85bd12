// What each mark means, drawn as the map draws it.

/** @import { MapLayer } from "./types.js" */
/** @import { Part } from "./dom.js" */
/** @import { Film } from "./film.js" */
import { ARROW_COLOR, drawAgent, drawNews } from "./agents.js";
import { MARKS } from "./charts.js";
import { make } from "./dom.js";
import { featureLook, sceneIcon } from "./ground.js";
import { spaced, titled } from "./helpers.js";
import { FIGURE_SIDE, FOG, PICTURE_SIDE, drawBelow } from "./map.js";
import { arrow, colorOf, icon, label, line, picture, sample, tint, tokenIcon } from "./paint.js";
import { COLORS, KIND_COLORS, agentStyle, teamColor } from "./palette.js";

/** @type {(mark: Part, name: Part, title?: string) => HTMLElement} */
const entry = (mark, name, title = "") => make("span", { title }, mark, name);

/** @type {(color: string | undefined) => HTMLElement} */
const swatch = (color) => sample(() => {}, color);

/** @type {(color: string) => HTMLElement} */
const speck = (color) => sample((pen) => tint(pen, [0, 0], color, 0.7));

/**
 * The mark on the corner of some rubble, with a figure only if the map has room for one.
 * @param {number | "?"} below
 * @param {boolean} isAliveBelow
 * @param {number} side
 */
const belowIcon = (below, isAliveBelow, side) =>
  sample((pen) => {
    if (side < PICTURE_SIDE) tint(pen, [0, 0], colorOf("rubble"), 0.7);
    else picture(pen, "rubble", [0, 0]);
    drawBelow(pen, [-0.17, 0.17], { below, isAliveBelow }, 0.32, side >= FIGURE_SIDE);
  });

/**
 * The marks of the ground and of what lies on it.
 * @param {Film} film
 * @param {MapLayer} layer
 * @param {number} side Of a cell on the map, in pixels.
 */
export function cellLegend(film, layer, side) {
  const isSmall = side < PICTURE_SIDE;
  const kinds = Object.keys(KIND_COLORS).filter((kind) => film.scenes.some((scene) => scene.kind === kind));
  const kindEntries = kinds.map((kind) => entry(isSmall ? swatch(KIND_COLORS[kind]) : icon(kind), titled(kind)));
  if (!layer.pictures) return [entry("", layer.unit), ...layer.steps.map((step) => entry(swatch(layer.color(step)), step)), ...kindEntries];
  const { people, words: { person } } = film.head;
  const names = { rubble: "Rubble", ...(people && { survivor: titled(person), ...(!isSmall && { group: "Group" }), dead: "Dead" }) };
  const [costliest] = layer.steps;
  return [
    ...film.roles.map((role) => entry(tokenIcon(agentStyle(film, { team: 1, role })), titled(role))),
    ...Object.entries(film.stacks.size ? names : {}).map(([name, words]) => entry(isSmall ? speck(colorOf(name)) : icon(name), words)),
    ...(people ? [entry(belowIcon(3, true, side), "People below"), entry(belowIcon(3, false, side), "Dead below")] : []),
    ...kindEntries,
    ...Object.entries(film.looks).map(([type, { about }]) => {
      const look = featureLook(film, type);
      return entry(!isSmall ? sceneIcon(look) : look.speck ? speck(look.speck) : swatch(look.ground), titled(type), about);
    }),
    ...(costliest > 1 ? [entry(swatch(layer.color(costliest)), "Costly ground")] : []),
  ];
}

/**
 * The words for each kind of mark on the timeline.
 * @param {Film} film
 * @returns {Record<string, string>}
 */
export function momentNames({ head: { people, words } }) {
  return { rescue: words.gain, ...(people && { loss: `dead ${words.person}` }), death: "dead agent", overrun: "overrun" };
}

/**
 * Every mark, for the side panel.
 * @param {Film} film
 * @param {MapLayer} layer
 * @param {number} side
 */
export function fullLegend(film, layer, side) {
  const agent = (/** @type {boolean} */ isMonitored, hasGained = false) => {
    const example = { id: 1, team: 1, role: film.head.agents[0].role, energy: 0.7 * film.head.mostEnergy, hasGained };
    return sample((pen) => drawAgent(pen, film, example, [0, 0], 0.36, 30, isMonitored));
  };
  const news = (/** @type {"rescue" | "death"} */ kind) => sample((pen) => drawNews(pen, { kind, at: [0, 0] }, 0.34, 0.09));
  const stroke = (/** @type {string} */ color, /** @type {number[]} */ dashes) =>
    sample((pen) => line(pen, [[0.3, -0.35], [-0.3, 0.35]], color, 0.11, dashes));
  const hasFigures = Object.values(film.looks).some((look) => look.headline && look.glyph !== " ");
  const hasCommands = Object.keys(film.looks).length > 0;
  return [
    make("h3", {}, "Cells"),
    ...cellLegend(film, layer, side),
    ...(hasFigures ? [entry(sample((pen) => label(pen, 7, [0.2, 0.25], 0.5, COLORS.ink)), "A feature's first figure, such as a door's lock")] : []),
    make("h3", {}, "Agents"),
    entry(agent(false), "An agent with its id. The arc is its energy"),
    entry(agent(true), "The watched agent"),
    ...(film.gains.length ? [entry(agent(false, true), `With ${film.gains.map(spaced).join(" or ")}`)] : []),
    entry(sample((pen) => label(pen, "×", [0, 0], 0.9, teamColor(1))), "Where an agent died"),
    entry(stroke(COLORS.ink, [0.01, 0.22]), "The watched agent's trail"),
    entry(sample((pen) => arrow(pen, [0.4, -0.45], [-0.4, 0.35], ARROW_COLOR, 0.06, 0)), "A message that arrived in this round"),
    ...(hasCommands ? [entry(stroke(teamColor(1), []), "To the cell that a command names"), entry(stroke(COLORS.bad, [0.15, 0.22]), "The same, refused")] : []),
    entry(news("rescue"), `A ${film.head.words.gain} in this round`),
    entry(news("death"), "A death in this round"),
    make("h3", {}, "Through an agent's eyes"),
    entry(sample((pen) => tint(pen, [0, 0], FOG)), "Known only from its first map"),
    ...(film.head.people ? [entry(belowIcon("?", true, side), "Its map or the life signals suggest somebody")] : []),
    make("h3", {}, "Timeline"),
    ...Object.entries(MARKS).flatMap(([kind, [sign]]) => {
      const name = momentNames(film)[kind];
      return name ? entry(make("b", { className: `sign ${kind}` }, sign), titled(name)) : [];
    }),
  ];
}
