// The teams' scores, and the counts of people, features and agents.

/** @import { Film } from "./film.js" */
/** @import { Frame } from "./frame.js" */
import { bar, make, quiet } from "./dom.js";
import { featureLook, sceneIcon } from "./ground.js";
import { counted, spaced, total } from "./helpers.js";
import { tokenIcon } from "./paint.js";
import { agentStyle, teamColor } from "./palette.js";

// Of more teams than this, the leaders come first, since the rest may be out of sight.
const FEW_TEAMS = 3;

/**
 * @param {Film} film
 * @param {Frame} frame
 */
export function scoreboard(film, { standing: { scores } }) {
  const teams = [...film.head.teams.entries()];
  if (teams.length > FEW_TEAMS) teams.sort(([one], [other]) => scores[other] - scores[one]);
  return teams.map(([index, name]) => {
    const shape = teams.length > 1 && film.roles.length === 0 ? [tokenIcon(agentStyle(film, { team: index + 1 }))] : [];
    return make("div", { className: "team", color: teamColor(index + 1), title: `The points of ${name}` },
      ...shape, make("bdi", {}, name), make("b", {}, scores[index]));
  });
}

/**
 * How many cells have each kind of feature that can come or go.
 * @param {Film} film
 * @param {Frame} frame
 */
function featureCounts(film, frame) {
  const counts = new Map(Object.keys(film.looks).filter((type) => !film.looks[type].fixed).map((type) => [type, 0]));
  if (counts.size === 0) return [];
  for (const { features } of frame.scenes) {
    for (const { type } of features) if (counts.has(type)) counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  const entries = [...counts].map(([type, count]) => make("span", {}, sceneIcon(featureLook(film, type)), make("b", {}, count), spaced(type)));
  return [make("div", { className: "counts" }, ...entries)];
}

/**
 * @param {Film} film
 * @param {Frame} frame
 */
export function statistics(film, frame) {
  const [{ standing, agents }, { people, words }] = [frame, film.head];
  /** @type {[number, string, string][]} */
  const figures = [
    [standing.savedAlive, "var(--good)", "saved alive"],
    [standing.savedDead, "var(--quiet)", "saved dead"],
    [standing.buriedAlive, "var(--warning)", "buried alive"],
    [standing.buriedDead, "var(--bad)", "buried dead"],
  ];
  /** @type {(title: string, note: string) => HTMLElement} */
  const heading = (title, note) => make("div", { className: "heading" }, make("b", {}, title), quiet(note, "span"));
  const carried = standing.carried ? `${standing.carried} of the buried being carried` : `${standing.savedAlive + standing.savedDead} saved`;
  const gone = total(agents, (agent) => Number(Boolean(agent.end)));
  return [
    ...(people === 0 ? [] : [
      heading(counted(people, words.person), carried),
      bar(people, ...figures.map(([count, color]) => /** @type {[number, string]} */ ([count, color]))),
      make("div", { className: "figures" }, ...figures.map(([count, color, name]) => make("div", { color }, make("b", {}, count), name))),
    ]),
    ...featureCounts(film, frame),
    heading(counted(agents.length, "agent"), `${agents.length - gone} alive, ${gone} dead`),
  ];
}
