// The panel of the monitored agent.

/** @import { Actions, Agent } from "./types.js" */
/** @import { Part } from "./dom.js" */
/** @import { Film } from "./film.js" */
import { bar, box, facts, make, quiet } from "./dom.js";
import { figuresOf, titled } from "./helpers.js";
import { agentStyle } from "./palette.js";

/**
 * @param {Film} film
 * @param {Agent} agent
 * @param {Actions} go
 */
export function agentButton(film, agent, go) {
  const { color, shape } = agentStyle(film, agent);
  const className = `badge ${shape}${agent.end ? " gone" : ""}`;
  return make("button", { className, color, value: String(agent.id), title: agent.role ?? "", onclick: () => go.monitor(agent.id) }, agent.id);
}

/**
 * @param {Film} film
 * @param {Agent} agent As in its last round, if it has left the game.
 * @param {number} round The round that is shown.
 * @param {Actions} go
 */
export function agentPanel(film, agent, round, go) {
  const { teams, mostEnergy, budgetMs } = film.head;
  /** @type {Part[]} */
  const parts = [make("h2", {}, `Agent ${agent.id} of `, make("bdi", {}, teams[agent.team - 1]))];
  /** @type {Part[][]} */
  const rows = [
    ["Place", make("button", { className: "link", title: "Inspect this cell", onclick: () => go.inspect(agent.at) }, film.nameOf(agent.at))],
    ["Energy", agent.energy, bar(mostEnergy, [agent.energy, "var(--accent)"])],
    ...agent.badges.map((worn) => [titled(worn.type), figuresOf(worn).replace(/^name /, "") || "yes"]),
  ];
  if (agent.end) parts.push(box(make("pre", { className: "bad" }, `In round ${agent.end.round} it ${agent.end.why}`)));
  if (agent.end && agent.end.round < round) parts.push(make("h3", {}, "Its last round"));
  if (round === 0) return [...parts, facts(rows)];
  const used = agent.cpuUs / 1000;
  const lapse = make("b", { className: "bad" }, agent.lapse ? ` ${agent.lapse}` : "");
  const gauge = bar(budgetMs, [used, used > budgetMs ? "var(--bad)" : "var(--good)"]);
  rows.push(
    agent.metered ? ["CPU", `${used.toFixed(2)} of ${budgetMs} ms`, lapse, gauge] : ["CPU", "not metered", lapse],
    ["Command", make("pre", { className: "long" }, agent.commands || "none")],
    ["Result", make("span", { className: agent.isRefused ? "bad" : "" }, agent.result)],
  );
  const mail = agent.mail.map(([from, text]) => box(quiet(`From agent ${from}`), make("pre", { className: "long" }, text)));
  return [
    ...parts,
    facts(rows),
    make("h3", {}, "Log"),
    agent.log ? box(make("pre", {}, agent.log)) : quiet("Nothing this round."),
    make("h3", {}, "Mail received"),
    ...(mail.length ? mail : [quiet("None this round.")]),
  ];
}
