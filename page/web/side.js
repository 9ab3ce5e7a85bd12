// The side panel and its tabs.

/** @import { Place } from "./types.js" */
/** @import { Film } from "./film.js" */
/** @import { Shot, Viewer } from "./viewer.js" */
import { agentButton, agentPanel } from "./agent-panel.js";
import { cellPanel } from "./cell-panel.js";
import { drawByAgent, drawPoints, drawTalk } from "./charts.js";
import { make, press, refill } from "./dom.js";
import { titled } from "./helpers.js";
import { fullLegend, momentNames } from "./legend.js";
import { LISTED, eventList, messageList, printList } from "./lists.js";
import { statistics } from "./statistics.js";

export class Side {
  #film;
  #viewer;
  #tab = "agent";
  /** While a finger or a mouse button is down, the buttons under it must stay. */
  #isHeld = false;
  #eventsListed = LISTED;
  #statistics = make("section", { id: "statistics" });
  #tabs = make("nav", { id: "tabs", ariaLabel: "Panels" });
  #agents = make("div", { id: "agents", className: "badges" });
  #eventKind = make("select", { id: "event-kind", ariaLabel: "Which events" });
  #onlyMonitored = make("input", { type: "checkbox" });
  #bodies = Object.fromEntries(["agent", "cell", "prints", "messages", "events", "marks"].map((id) => [id, make("div", { id })]));
  #charts;
  #sections;
  sets = make("div", { id: "sets" });
  filter = make("input", { id: "filter", type: "search", placeholder: "Filter, such as plan or agent 2", ariaLabel: "Filter the drawings" });
  row = make("input", { id: "row", type: "number", min: "0" });
  col = make("input", { id: "col", type: "number", min: "0" });

  /**
   * @param {Film} film
   * @param {Viewer} viewer
   */
  constructor(film, viewer) {
    this.#film = film;
    this.#viewer = viewer;
    const chart = (/** @type {string} */ id, /** @type {string} */ ariaLabel) => {
      const canvas = make("canvas", { id, className: "chart", role: "img", ariaLabel });
      canvas.onclick = ({ offsetX }) => viewer.pauseAt((film.rounds * offsetX) / canvas.clientWidth);
      return canvas;
    };
    const charts = (this.#charts = {
      points: chart("points-chart", "Points over time"),
      energy: chart("energy-chart", "Energy over time"),
      cpu: chart("cpu-chart", "CPU time over time"),
      talk: chart("talk-chart", "Who sent messages when"),
    });
    const [bodies, heading] = [this.#bodies, (/** @type {string} */ text) => make("h3", {}, text)];
    bodies.marks.className = "legend";
    const fields = film.head.bottomRow === null ? [["Row ", this.row], ["Column ", this.col]] : [["x ", this.col], ["y ", this.row]];
    this.#sections = Object.entries({
      agent: [bodies.agent],
      cell: [make("div", { className: "fields" }, ...fields.map(([name, field]) => make("label", {}, name, field))), bodies.cell],
      prints: [make("label", {}, this.#onlyMonitored, " Only the watched agent"), bodies.prints],
      messages: [heading("Who sent when"), charts.talk, bodies.messages],
      events: [this.#eventKind, bodies.events],
      charts: [heading("Points"), charts.points, heading("Energy"), charts.energy, heading("CPU time"), charts.cpu],
      drawings: [this.filter, this.sets],
      legend: [bodies.marks],
    }).map(([tab, parts]) => {
      this.#tabs.append(make("button", { value: tab, onclick: () => viewer.open(tab) }, titled(tab)));
      return /** @type {const} */ ([tab, make("section", { className: "tab", hidden: tab !== this.#tab }, ...parts)]);
    });
    press(this.#tabs, this.#tab);
    this.element = make("aside", { className: "side" }, this.#statistics, this.#tabs,
      make("div", { className: "pages" }, this.#agents, ...this.#sections.map(([, section]) => section)));
    this.#wire();
  }

  #wire() {
    const [film, viewer] = [this.#film, this.#viewer];
    [this.row.max, this.col.max] = [String(film.head.rows - 1), String(film.head.cols - 1)];
    this.row.oninput = this.col.oninput = () => {
      const at = /** @type {Place} */ ([film.rowLabel(this.row.valueAsNumber), this.col.valueAsNumber]);
      viewer.select(at.every(Number.isInteger) ? at : null);
    };
    const kinds = Object.entries({ "": "all events", ...momentNames(film) });
    this.#eventKind.append(...kinds.map(([value, name]) => make("option", { value }, titled(name))));
    this.#eventKind.onchange = this.#onlyMonitored.onchange = () => viewer.refresh();
    this.element.onpointerdown = () => (this.#isHeld = true);
    this.element.onpointerup = this.element.onpointercancel = this.element.onpointerleave = () => {
      if (this.#isHeld) viewer.refresh();
      this.#isHeld = false;
    };
  }

  /** @param {string} tab */
  open(tab) {
    this.#tab = this.element.dataset.tab = tab;
    press(this.#tabs, tab);
    for (const [name, section] of this.#sections) section.hidden = name !== tab;
  }

  /** @param {Shot} shot */
  fill({ frame, known, monitored }) {
    if (this.#isHeld || this.element.hidden) return;
    const [film, viewer, tab, bodies, charts] = [this.#film, this.#viewer, this.#tab, this.#bodies, this.#charts];
    refill(this.#statistics, statistics(film, frame));
    this.#agents.hidden = !["agent", "charts", "messages"].includes(tab);
    if (!this.#agents.hidden) refill(this.#agents, frame.agents.map((agent) => agentButton(film, agent, viewer)));
    press(this.#agents, monitored.id);
    if (tab === "agent") refill(bodies.agent, agentPanel(film, monitored, frame.round, viewer));
    if (tab === "cell") refill(bodies.cell, cellPanel(film, frame, known, viewer.cell, viewer));
    if (tab === "prints") refill(bodies.prints, printList(film, frame, this.#onlyMonitored.checked ? monitored.id : null, viewer));
    if (tab === "legend") refill(bodies.marks, fullLegend(film, viewer.stage.layer, viewer.stage.camera.view.side));
    if (tab === "messages") {
      drawTalk(charts.talk, film, frame.round, monitored.id);
      refill(bodies.messages, messageList(frame));
    }
    if (tab === "charts") {
      drawPoints(charts.points, film, frame.round);
      drawByAgent(charts.energy, film, frame.round, monitored.id, "energy");
      drawByAgent(charts.cpu, film, frame.round, monitored.id, "cpuUs");
    }
    if (tab === "events") {
      const showMore = () => {
        this.#eventsListed *= 3;
        viewer.refresh();
      };
      refill(bodies.events, eventList(film, frame, { kind: this.#eventKind.value, most: this.#eventsListed, showMore }, viewer));
    }
  }
}
