// The map, with the tools that paint on it by mouse, finger and keyboard.

/** @import { Place } from "../../../page/web/types.js" */
/** @import { Session } from "./session.js" */
/** @import { Paint, Shape } from "./types.js" */
import { Camera } from "../../../page/web/camera.js";
import { penOf, press } from "../../../page/web/dom.js";
import { clamp, titled } from "../../../page/web/helpers.js";
import { cellLegend } from "../../../page/web/legend.js";
import { MapView } from "../../../page/web/map.js";
import { mapLayers } from "../../../page/web/palette.js";
import { box, button, make } from "../common/dom.js";
import { iconButton, select } from "./fields.js";
import { drawMarks, startIcon, warningIcon } from "./marks.js";

/** @type {[name: string, key: string, icon: string][]} */
const TOOLS = [
  ["choose", "Escape", "M6 3.5l12 9-5.5 1L10 19.5z"],
  ["pen", "d", "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4"],
  ["box", "b", "M4.5 5.5h15v13h-15z"],
  ["fill", "a", "M10 4l8 8-7 7-7-7 7-7M4.5 12H18M20 16c-2 3-1 4 0 4s2-1 0-4"],
];
/** @type {[string, string][]} */
const SYMMETRIES = [["none", "No mirror"], ["left_right", "Left, right"], ["top_bottom", "Top, bottom"], ["both", "Four ways"], ["half_turn", "Half a turn"]];
/** @type {Record<string, Place | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -10], End: [0, 10] };
const NOBODY = { agents: [], before: [], progress: 1, monitored: 0, trail: [], arrows: [], news: [] };
const ZOOM = 1.5;

/** It sends "cursor" when another cell is chosen. */
export class Board extends EventTarget {
  /** @type {Place} */
  cursor = [0, 0];
  canvas = make("canvas", { tabIndex: 0, role: "application", ariaLabel: "The map. Arrows move, Space paints, and ? lists the keys." });
  #session;
  #brush;
  #tool = "pen";
  #size = { rows: 1, cols: 1 };
  #camera = new Camera(this.#size, () => this.canvas, () => this.#redraw());
  /** @type {Place | null} The first corner of a box. */
  #corner = null;
  #isStroking = false;
  #isDue = false;
  #tools = box("choice");
  #symmetry = Object.assign(select("symmetry", SYMMETRIES), { ariaLabel: "Symmetry", title: "Symmetry (s)" });
  #layer = make("select", { name: "layer", ariaLabel: "What the map shows", title: "What the map shows (1 to 4)" });
  #legend = box("legend");
  /** @type {(() => void) | null} Draws the world as it is now. */
  #draw = null;

  /**
   * @param {Session} session
   * @param {() => Paint | null} brush Gives nothing while one of its figures is wrong.
   * @param {HTMLElement} history The buttons that undo and redo.
   */
  constructor(session, brush, history) {
    super();
    this.#session = session;
    this.#brush = brush;
    this.#tools.append(...TOOLS.map(([name, key, path]) => Object.assign(iconButton(titled(name), path, () => this.#take(name), key), { value: name })));
    this.#take("pen");
    const zoom = box("choice zoom",
      Object.assign(button("−", () => this.#camera.zoom(1 / ZOOM)), { ariaLabel: "Zoom out" }),
      button("Fit", () => this.#camera.fit()),
      Object.assign(button("+", () => this.#camera.zoom(ZOOM, this.cursor)), { ariaLabel: "Zoom in" }));
    const room = box("room", this.canvas);
    this.element = box("board", box("tools", this.#tools, this.#symmetry, history, this.#layer, zoom), room, this.#legend);
    this.#symmetry.onchange = this.#layer.onchange = () => this.#redraw();
    this.#camera.listen(this.canvas, (at) => session.world?.film.contains(at) && this.goTo(at));
    this.#listen(room);
    new ResizeObserver(() => this.#redraw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: light)").addEventListener("change", () => this.#redraw());
    session.addEventListener("world", () => this.#follow());
  }

  /** @param {string} tool */
  #take(tool) {
    [this.#tool, this.#corner] = [tool, null];
    press(this.#tools, tool);
    this.canvas.dataset.tool = tool;
    this.#redraw();
  }

  /** @param {boolean} isCost Turns to the view that shows what the brush does. */
  prepareFor(isCost) {
    this.#layer.selectedIndex = Number(isCost);
    this.#take(this.#tool === "choose" ? "pen" : this.#tool);
  }

  /** @param {Place} at */
  goTo([row, col]) {
    this.cursor = [clamp(row, 0, this.#size.rows - 1), clamp(col, 0, this.#size.cols - 1)];
    this.#camera.reveal(this.cursor);
    this.#redraw();
    this.dispatchEvent(new Event("cursor"));
  }

  #follow() {
    const { world } = this.#session;
    if (!world) return;
    const [{ rows, cols }, layers] = [world.film.head, mapLayers(world.film)];
    if (!this.#layer.length) this.#layer.append(...layers.map(({ name }) => new Option(titled(name))));
    const map = new MapView(this.canvas, world.film, this.#camera);
    this.#draw = () => {
      const [layer, { side }] = [layers[this.#layer.selectedIndex], this.#camera.view];
      map.draw({ board: world.frame, layer, cast: NOBODY, drawings: [], cell: this.cursor });
      drawMarks(penOf(this.canvas), world, { side, symmetry: this.#symmetry.value, box: this.#corner && [this.#corner, this.cursor] });
      const own = [make("span", {}, startIcon(), "Start"), make("span", {}, warningIcon(), "Warning")];
      this.#legend.replaceChildren(...own, ...cellLegend(world.film, layer, side));
    };
    if (rows !== this.#size.rows || cols !== this.#size.cols) {
      Object.assign(this.#size, { rows, cols });
      this.#corner = null;
      this.#camera.fit();
      this.goTo(this.cursor);
    }
    this.#redraw();
  }

  #redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.canvas.clientWidth > 0) this.#draw?.();
    });
  }

  /** @param {Shape} shape */
  #paint(shape) {
    const brush = this.#brush();
    if (brush) this.#session.paint(brush, this.#symmetry.value, shape);
  }

  /** Uses the tool on the chosen cell. A box takes two such uses. */
  #use() {
    const [at, corner] = [this.cursor, this.#corner];
    if (this.#tool === "pen") this.#paint({ line: [at] });
    if (this.#tool === "fill") this.#paint({ fill: at });
    if (this.#tool !== "box") return;
    if (corner) this.#paint({ box: [corner, at] });
    this.#corner = corner ? null : at;
    this.#redraw();
  }

  /** @param {HTMLElement} room It gets each event before the camera, which has those that paint nothing. */
  #listen(room) {
    /** @type {number | null} */
    let painting = null;
    const cellAt = (/** @type {PointerEvent} */ { offsetX, offsetY }) =>
      /** @type {Place} */ (this.#camera.placeAt(offsetX, offsetY).map((part) => Math.round(part) || 0));
    room.oncontextmenu = (event) => event.preventDefault();
    room.addEventListener("pointerdown", (event) => {
      // A field that is left now still belongs to the cell that was chosen before.
      this.canvas.focus({ preventScroll: true });
      if (event.button !== 0 || this.#tool === "choose" || !this.#session.world?.film.contains(cellAt(event))) return;
      event.stopPropagation();
      if (painting !== null) return;
      this.canvas.setPointerCapture((painting = event.pointerId));
      [this.#corner, this.#isStroking] = [null, false];
      this.goTo(cellAt(event));
      this.#use();
    }, true);
    room.addEventListener("pointermove", (event) => {
      if (event.pointerId !== painting || this.#tool === "fill" || String(cellAt(event)) === String(this.cursor)) return;
      this.goTo(cellAt(event));
      if (this.#tool === "pen") this.#paint({ onward: [this.cursor] });
    });
    room.addEventListener("pointerup", (event) => event.pointerId === painting && this.#corner && this.#use());
    room.addEventListener("lostpointercapture", (event) => event.pointerId === painting && (painting = null));
  }

  /**
   * @param {Place} step
   * @param {boolean} paints
   */
  #move([down, across], paints) {
    if (paints && !this.#isStroking) this.#paint({ line: [this.cursor] });
    this.goTo([this.cursor[0] + down, this.cursor[1] + across]);
    if (paints) this.#paint({ onward: [this.cursor] });
  }

  /** @param {KeyboardEvent} event */
  handleKey({ key, shiftKey }) {
    const [step, tool] = [STEPS[key], TOOLS.find((it) => it[1] === key)];
    const paints = Boolean(step) && shiftKey && this.#tool === "pen";
    if (step) this.#move(step, paints);
    this.#isStroking = paints;
    if (tool) this.#take(tool[0]);
    else if (key === " " || key === "Enter") this.#use();
    else if (key === "s") this.#symmetry.selectedIndex = (this.#symmetry.selectedIndex + 1) % SYMMETRIES.length;
    else if (/^[1-4]$/.test(key)) this.#layer.selectedIndex = Number(key) - 1;
    else if (key === "+" || key === "=") this.#camera.zoom(ZOOM, this.cursor);
    else if (key === "-") this.#camera.zoom(1 / ZOOM);
    else if (key === "0") this.#camera.fit();
    else if (!step) return false;
    this.#redraw();
    return true;
  }
}
