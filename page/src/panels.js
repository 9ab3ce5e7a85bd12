// The contents of the side panel and the legend. `go` has what their buttons do.

import { make, quiet } from "./dom.js";
import { lifeIn, total } from "./film.js";
import { featureIcon } from "./ground.js";
import { icon, layerColor, tokenIcon } from "./paint.js";
import { COLORS, teamColor, agentStyle } from "./palette.js";

const NEWS_SHOWN = 100;
const KINDS = { normal: "Normal", charging: "Charging", fire: "Fire", killer: "Killer" };
const LAYERS = { rubble: "Rubble", survivor: "Survivor", group: "Group" };

const place = ([row, col]) => `(${row},${col})`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const titled = (name) => name[0].toUpperCase() + spaced(name.slice(1));
const figuresOf = (fact) =>
  Object.entries(fact)
    .filter(([key]) => key !== "type")
    .map(([key, value]) => `${spaced(key)} ${value}`)
    .join(", ");
const box = (...parts) => make("div", { className: "box" }, ...parts);
const verbatim = (text) => make("pre", {}, text);
const facts = (rows) =>
  make("dl", {}, ...rows.flatMap(([name, ...value]) => [make("dt", {}, name), make("dd", {}, ...value)]));

function bar(whole, ...parts) {
  const piece = ([amount, color]) => {
    const element = make("i", { color });
    element.style.width = `${(100 * amount) / Math.max(whole, 1)}%`;
    return element;
  };
  return make("div", { className: "bar" }, ...parts.map(piece));
}

// Buttons are made anew each round, so during play a whole click would rarely land on one.
function button(properties, act, ...children) {
  const onclick = (event) => event.detail === 0 && act();
  return make("button", { ...properties, onpointerdown: act, onclick }, ...children);
}

export function badge(film, agent, go) {
  const { color, shape } = agentStyle(film, agent);
  const properties = { className: `badge ${shape}${agent.end ? " gone" : ""}`, color, value: agent.id, title: agent.role ?? "" };
  return button(properties, () => go.monitor(agent.id), agent.id);
}

export function scoreboard(film, { standing }) {
  return film.teams.map((name, team) =>
    make("div", { className: "team", color: teamColor(team + 1), title: `The score of ${name}` },
      make("bdi", {}, name), make("b", {}, standing.scores[team])));
}

// How many cells have each kind of feature that can come or go.
function featureCounts(film, frame) {
  const types = Object.keys(film.looks).filter((type) => !film.looks[type].fixed);
  if (types.length === 0) return [];
  const cells = new Uint32Array(film.scenes.length);
  for (const scene of frame.scenes) cells[scene]++;
  const count = (type) => total([...cells.keys()], (scene) => cells[scene] * film.scenes[scene].features.some((it) => it.type === type));
  const entry = (type) => make("span", {}, featureIcon(film, type), make("b", {}, count(type)), spaced(type));
  return [make("div", { className: "counts" }, ...types.map(entry))];
}

export function statistics(film, frame) {
  const { standing, agents } = frame;
  const isAnyCarried = film.standings.some(([, { carried }]) => carried > 0);
  const figures = [
    [standing.savedAlive, COLORS.alive, "saved alive"],
    [standing.savedDead, COLORS.dead, "saved dead"],
    ...(isAnyCarried ? [[standing.carried, COLORS.accent, "carried"]] : []),
    [standing.buriedAlive, COLORS.waiting, "buried alive"],
    [standing.buriedDead, COLORS.bad, "buried dead"],
  ];
  const people = total(figures, ([count]) => count);
  const gone = agents.filter((agent) => agent.end).length;
  const heading = (title, note) => make("div", { className: "heading" }, make("b", {}, title), quiet(note, "span"));
  const survivors = [
    heading(counted(people, "survivor"), `${standing.savedAlive + standing.savedDead} saved`),
    bar(people, ...figures),
    make("div", { className: "figures" },
      ...figures.map(([count, color, name]) => make("div", { color }, make("b", {}, count), name))),
  ];
  const features = featureCounts(film, frame);
  return [
    ...(people === 0 && features.length ? [] : survivors),
    ...features,
    heading(counted(agents.length, "agent"), `${agents.length - gone} alive, ${gone} dead`),
  ];
}

export function monitor(film, frame, id, go) {
  const agent = frame.agents[id - 1];
  if (!agent) return [quiet("No agent played.")];
  const parts = [make("h2", {}, `Agent ${id} of `, make("bdi", {}, film.teams[agent.team - 1]))];
  const rows = [
    ["Place", button({ className: "link", title: "Inspect this cell" }, () => go.inspect(agent.at), place(agent.at))],
    ["Energy", agent.energy, bar(film.mostEnergy, [agent.energy, agentStyle(film, agent).color])],
    ...agent.badges.map((worn) => [titled(worn.type), figuresOf(worn).replace(/^name /, "") || "yes"]),
  ];
  if (agent.end) parts.push(box(make("pre", { className: "bad" }, `In round ${agent.end.round} it ${agent.end.why}`)));
  if (frame.round === 0 || agent.end?.round < frame.round) return [...parts, facts(rows)];
  const used = agent.cpuUs / 1000;
  const lapse = make("b", { className: "bad" }, agent.lapse ? ` ${agent.lapse}` : "");
  const gauge = bar(film.budgetMs, [used, used > film.budgetMs ? COLORS.bad : COLORS.alive]);
  rows.push(
    agent.metered ? ["CPU", `${used.toFixed(2)} of ${film.budgetMs} ms`, lapse, gauge] : ["CPU", "not metered", lapse],
    ["Command", verbatim(agent.commands || "none")],
    ["Result", make("span", { className: agent.isRefused ? "bad" : "" }, agent.result)],
  );
  const mail = agent.mail.map(([from, text]) => box(quiet(`From agent ${from}`), verbatim(text)));
  return [
    ...parts,
    facts(rows),
    make("h3", {}, "Mail received"),
    ...(mail.length ? mail : [quiet("None this round.")]),
    make("h3", {}, "Log"),
    agent.log ? box(verbatim(agent.log)) : quiet("Nothing this round."),
  ];
}

function describe(layer) {
  if (layer.kind === "rubble") return ["Rubble", `needs ${counted(layer.agents, "agent")}, ${layer.energy} energy each`];
  const life = lifeIn(layer) > 0 ? `energy ${layer.energy}` : "dead";
  if (layer.kind === "group") return [`Group of ${layer.count}`, life];
  return ["Survivor", `${life}, damage ${layer.damage}, mass ${layer.mass}, mental state ${layer.mental}`];
}

export function inspector(film, frame, at, go) {
  if (!at) return [quiet("Click a cell, or type its location.")];
  if (!film.contains(at)) return [quiet(`${place(at)} is off the ${film.rows} × ${film.cols} map.`)];
  const offset = film.offset(at);
  const here = frame.agents.filter((agent) => !agent.end && film.offset(agent.at) === offset);
  const layers = frame.layersOf(film.stacks.get(offset)).map((layer) => {
    const [name, figures] = describe(layer);
    const words = make("div", {}, make("b", {}, name), quiet(figures));
    return make("div", { className: "layer box" }, icon(layer.kind, layerColor(layer)), words);
  });
  const scene = film.scenes[frame.scenes[offset]];
  const features = scene.features.map((feature) => {
    const words = make("div", {}, make("b", {}, titled(feature.type)), " ", figuresOf(feature), quiet(film.looks[feature.type].about));
    return make("div", { className: "feature box" }, featureIcon(film, feature.type), words);
  });
  return [
    make("h2", {}, `${KINDS[scene.kind]} cell ${place(at)}`),
    facts([
      ["Move cost", film.costs[offset]],
      ["Agents", here.length ? make("div", { className: "badges" }, ...here.map((agent) => badge(film, agent, go))) : "none"],
    ]),
    ...(features.length ? [make("h3", {}, "Features"), ...features] : []),
    make("h3", {}, "Stack, from the top"),
    ...(layers.length ? layers : [quiet("Empty.")]),
  ];
}

export function eventList(film, { newsSoFar }, go) {
  const latest = film.news.slice(Math.max(0, newsSoFar - NEWS_SHOWN), newsSoFar).reverse();
  const line = ({ round, kind, at, text }) =>
    button({ className: `news ${kind}` }, () => go.showEvent(round, at), quiet(round, "span"), text, quiet(place(at), "span"));
  return latest.length ? latest.map(line) : [quiet("Nothing has happened yet.")];
}

export function legend(film, layer) {
  const entry = (mark, name, title = "") => make("span", { title }, mark, name);
  const swatch = (step) => make("i", { color: layer.color(step) });
  if (!layer.pictures) return [layer.unit, ...layer.steps.map((step) => entry(swatch(step), step))];
  const kinds = Object.entries(KINDS).filter(([kind]) => kind !== "normal" && film.scenes.some((scene) => scene.kind === kind));
  const hasStacks = film.stacks.size > 0;
  const dot = (color) => make("b", { className: "dot", color }, "●");
  return [
    ...film.roles.map((role) => entry(tokenIcon(agentStyle(film, { team: 1, role })), titled(role))),
    ...(film.gains.length ? [entry(dot(COLORS.waiting), `With ${film.gains.map(spaced).join(" or ")}`)] : []),
    ...[...(hasStacks ? Object.entries(LAYERS) : []), ...kinds].map(([kind, name]) => entry(icon(kind), name)),
    ...(hasStacks ? [entry(dot(COLORS.alive), "People below")] : []),
    ...Object.entries(film.looks).map(([type, { about }]) => entry(featureIcon(film, type), titled(type), about)),
    ...(layer.costliest > 1 ? [entry(swatch(layer.costliest), "Costly ground")] : []),
  ];
}
