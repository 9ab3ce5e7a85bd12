// The middle of the viewer: the map, what an agent was told beside it, and the buttons that choose what they show.

/** @import { Agent, Place } from "./types.js" */
/** @import { Film } from "./film.js" */
/** @import { Shot, Viewer } from "./viewer.js" */
import { Camera } from "./camera.js";
import { make, press } from "./dom.js";
import { titled } from "./helpers.js";
import { cellLegend } from "./legend.js";
import { FIGURE_SIDE, MapView, PICTURE_SIDE } from "./map.js";
import { mapLayers } from "./palette.js";

// Of more arrows than this, only those of the monitored agent are drawn.
const MOST_ARROWS = 8;

export class Stage {
  #film;
  #viewer;
  #truth;
  #told;
  #layers;
  #legendKey = "";
  #map = make("canvas", { id: "map", role: "img", ariaLabel: "The map" });
  #toldMap = make("canvas", { id: "told-map", role: "img", ariaLabel: "The map as the watched agent was told it" });
  #toldTitle = make("figcaption");
  #truthHalf = make("figure", {}, make("figcaption", {}, "The truth"), this.#map);
  #toldHalf = make("figure", { hidden: true }, this.#toldTitle, this.#toldMap);
  #legend = make("div", { id: "legend", className: "legend" });
  #layerButtons = make("div", { id: "layers", className: "choice", role: "group", ariaLabel: "Layer" });
  error = make("p", { id: "error", role: "alert" });

  /**
   * @param {Film} film
   * @param {Viewer} viewer
   */
  constructor(film, viewer) {
    this.#film = film;
    this.#viewer = viewer;
    this.#layers = mapLayers(film);
    this.layer = this.#layers[0];
    const camera = (this.camera = new Camera(film.head, () => (this.#truthHalf.hidden ? this.#toldMap : this.#map), () => viewer.redraw()));
    for (const canvas of [this.#map, this.#toldMap]) camera.listen(canvas, (at) => viewer.pick(at));
    this.#truth = new MapView(this.#map, film, camera);
    this.#told = new MapView(this.#toldMap, film, camera);
    this.#layerButtons.append(...this.#layers.map(({ name }, value) =>
      make("button", { value: String(value), title: `${titled(name)} (${value + 1})`, onclick: () => this.showLayer(value) }, titled(name))));
    press(this.#layerButtons, 0);
    /** @type {(id: string, text: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (id, text, title, onclick) => make("button", { id, title, onclick }, text);
    const toggle = (/** @type {Event} */ { currentTarget }) => {
      const pressed = /** @type {HTMLElement} */ (currentTarget);
      pressed.ariaPressed = String(pressed.ariaPressed !== "true");
      viewer.redraw();
    };
    this.eyes = button("eyes", "Eyes", "What the watched agent was told, beside the truth (e)", () => viewer.lookThrough(viewer.hasEyes ? null : viewer.agent));
    this.trail = make("button", { id: "trail", title: "The watched agent's trail (t)", ariaPressed: "true", onclick: toggle }, "Trail");
    this.arrows = make("button", { id: "arrows", title: "Messages as arrows (m)", ariaPressed: "true", onclick: toggle }, "Arrows");
    const zoom = make("div", { className: "choice", role: "group", ariaLabel: "Zoom" },
      button("zoom-out", "−", "Zoom out (-)", () => camera.zoom(1 / 1.5)),
      button("zoom-fit", "Fit", "Fit the map (0)", () => camera.fit()),
      button("zoom-in", "+", "Zoom in (+)", () => camera.zoom(1.5)));
    const maps = make("div", { className: "maps" }, this.#truthHalf, this.#toldHalf);
    this.element = make("div", { className: "stage" },
      make("div", { className: "tools" }, this.#layerButtons, make("div", { className: "choice" }, this.eyes, this.trail, this.arrows), zoom),
      this.#legend,
      make("div", { className: "room" }, maps, this.error));
  }

  /** @param {number} index */
  showLayer(index) {
    this.layer = this.#layers[index];
    press(this.#layerButtons, index);
    this.#viewer.refresh();
  }

  /**
   * @param {Shot} shot
   * @param {number} progress How far the agents have come from their places in the round before.
   * @param {boolean} isHurried Whether only the agents and their drawings must be new.
   */
  draw({ frame, before, known }, progress, isHurried) {
    const [film, layer, { agent: monitored, cell, hasEyes, hidesTruth, toggles }] = [this.#film, this.layer, this.#viewer];
    this.eyes.ariaPressed = String(hasEyes);
    this.#toldHalf.hidden = !hasEyes;
    this.#truthHalf.hidden = hasEyes && hidesTruth;
    this.#toldTitle.textContent = known ? `Told to agent ${known.agent}` : `This game is too large to hold the map of agent ${monitored}`;
    const { side } = this.camera.view;
    const key = [layer.name, side < PICTURE_SIDE, side < FIGURE_SIDE, film.scenes.length].join();
    if (key !== this.#legendKey) this.#legend.replaceChildren(...cellLegend(film, layer, side));
    this.#legendKey = key;
    const steps = this.trail.ariaPressed === "true" ? frame.recent : [];
    const cast = {
      agents: frame.agents, before: (before ?? frame).agents, progress, monitored, news: frame.news,
      trail: steps.map(({ packed }) => /** @type {Place} */ (packed.turns[monitored - 1][0])),
      arrows: this.arrows.ariaPressed === "true" ? arrowsOf(frame.agents, monitored) : [],
    };
    const drawings = frame.drawings.filter(toggles.isShown);
    if (!this.#truthHalf.hidden) this.#truth.draw({ board: frame, layer, cast, drawings, cell }, isHurried);
    this.#toldMap.style.visibility = known ? "" : "hidden";
    if (!known) return;
    const { at, told } = frame.agents[known.agent - 1];
    const reach = Math.max(film.head.sight ?? 0, told && !told.observed ? film.head.reach : -1);
    const isInSight = (/** @type {Agent} */ other) =>
      other.id === known.agent || (!other.end && Math.max(Math.abs(other.at[0] - at[0]), Math.abs(other.at[1] - at[1])) <= reach);
    const own = { ...cast, agents: frame.agents.filter(isInSight), news: [], arrows: [] };
    this.#told.draw({ board: known, layer, cast: own, drawings: drawings.filter((set) => set.agent === known.agent), cell }, isHurried);
  }
}

/**
 * The sender and the receiver of the messages that arrived in a round.
 * @param {Agent[]} agents
 * @param {number} monitored
 */
function arrowsOf(agents, monitored) {
  const all = agents.flatMap(({ id, mail }) =>
    [...new Set(mail.map(([from]) => from))].filter((from) => from !== id).map((from) => /** @type {[number, number]} */ ([from, id])));
  return all.length > MOST_ARROWS ? all.filter((ids) => ids.includes(monitored)) : all;
}
