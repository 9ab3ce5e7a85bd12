// The panel of brushes. The chosen one shows its figures.

/** @import { Paint, Values, View } from "./types.js" */
import { titled } from "../../../page/web/helpers.js";
import { icon, label, sample } from "../../../page/web/paint.js";
import { COLORS } from "../../../page/web/palette.js";
import { box, make, quiet } from "../common/dom.js";
import { Fields, featureEntries, featureIcon, layerEntries, required } from "./fields.js";
import { startIcon } from "./marks.js";

/**
 * @typedef {object} Brush
 * @property {string} name
 * @property {HTMLElement} mark
 * @property {(values: Values) => Paint} paint
 * @property {string} [key]
 * @property {string} [about]
 * @property {Fields} [fields]
 */

const BLANK = { kind: "normal", cost: 1, layers: [], features: [] };

/** @param {string} text */
const sign = (text) => sample((pen) => label(pen, text, [0, 0], 0.7, COLORS.ink));

/** @type {(kind: string, key: string) => Brush} */
const ground = (kind, key) => ({ name: kind, key, mark: kind === "normal" ? sample(() => {}) : icon(kind), paint: () => ({ kind }) });

export class Brushes {
  element = make("section", { className: "brushes", ariaLabel: "Brushes" });
  #details = box("details");
  /** @type {Map<Brush, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Brush | undefined} */
  #chosen;
  /** @type {Paint} */
  #copied = { copy: BLANK };
  #madeFor = "";
  #cell;
  #onPick;

  /**
   * @param {() => Paint} cell Gives the chosen cell as a brush.
   * @param {(isCost: boolean) => void} onPick
   */
  constructor(cell, onPick) {
    this.#cell = cell;
    this.#onPick = onPick;
  }

  /** Nothing while a figure is wrong. */
  get paint() {
    const { paint, fields } = this.#chosen ?? {};
    return paint && fields?.check() !== false ? paint(fields?.values ?? {}) : null;
  }

  /** @param {View} view */
  show(view) {
    const { layers, features, most } = view.palette;
    if (this.#madeFor === JSON.stringify(features)) return;
    this.#madeFor = JSON.stringify(features);
    this.#buttons.clear();
    /** @param {boolean} isInForce @returns {Brush[]} */
    const ofFeatures = (isInForce) => features.filter((kind) => kind.isInForce === isInForce).map((kind) => ({
      name: kind.name,
      mark: featureIcon(view, kind.name),
      about: view.still.looks[kind.name].about,
      fields: new Fields(featureEntries(kind, most.figure)),
      paint: (values) => ({ feature: { type: kind.name, ...values } }),
    }));
    /** @type {Brush[]} */
    const ofLayers = layers.map((kind) => ({
      name: kind.usual.kind,
      key: kind.key,
      mark: icon(kind.usual.kind),
      fields: new Fields(layerEntries(kind, most.figure)).set(kind.usual),
      paint: (values) => ({ layer: { kind: kind.usual.kind, ...values } }),
    }));
    const costFields = new Fields([["energy to enter", required("cost", 0, most.figure)]]).set({ cost: 3 });
    const [inForce, others] = [ofFeatures(true), ofFeatures(false)];
    /** @type {Brush} */
    const eraser = { name: "remove", key: "E", mark: sign("×"), about: "Takes a cell's features away.", paint: () => "feature_eraser" };
    this.element.replaceChildren(
      this.#group("Ground", [
        ground("normal", "n"), ground("charging", "c"), ground("fire", "f"), ground("killer", "x"),
        { name: "move cost", key: "m", mark: sign("3"), fields: costFields, paint: ({ cost }) => ({ cost: Number(cost) }) },
        { name: "start", key: "p", mark: startIcon(), about: "Begin on a start place to take start places away.", paint: () => "start" },
      ]),
      this.#group("On top of the stack", [...ofLayers, { name: "take off", key: "t", mark: sign("×"), about: "Takes the top layer away.", paint: () => "layer_eraser" }]),
      this.#group("Whole cell", [
        { name: "copy", key: "y", mark: sign("="), about: "Paints the cell that was chosen when you took this brush.", paint: () => this.#copied },
        { name: "erase", key: "e", mark: sign("×"), about: "Leaves a normal, empty cell.", paint: () => ({ copy: BLANK }) },
      ]),
      inForce.length ? this.#group("Features", [...inForce, eraser]) : "",
      others.length ? make("details", {}, make("summary", {}, "Features of other rules"), this.#group("", inForce.length ? others : [...others, eraser])) : "",
    );
    const all = [...this.#buttons.keys()];
    this.#mark(all.find(({ name }) => name === (this.#chosen?.name ?? "rubble")) ?? all[0]);
  }

  /**
   * @param {string} title
   * @param {Brush[]} brushes
   */
  #group(title, brushes) {
    const buttons = brushes.map((brush) => {
      const { name, mark, key } = brush;
      const button = make("button", { type: "button", value: name, onclick: () => this.#pick(brush) }, mark, make("span", {}, titled(name)), key && make("kbd", {}, key));
      this.#buttons.set(brush, button);
      return button;
    });
    return box("group", title && make("h3", {}, title), box("grid", ...buttons));
  }

  /** @param {Brush} brush */
  #mark(brush) {
    this.#chosen = brush;
    for (const [other, button] of this.#buttons) button.ariaPressed = String(other === brush);
    this.#details.replaceChildren(brush.about ? quiet(brush.about) : "", brush.fields?.element ?? "");
    this.#buttons.get(brush)?.closest(".group")?.append(this.#details);
  }

  /** @param {Brush} brush */
  #pick(brush) {
    if (brush.name === "copy") this.#copied = this.#cell();
    this.#mark(brush);
    this.#onPick(brush.name === "move cost");
  }

  /** @param {KeyboardEvent} event */
  handleKey({ key }) {
    const brush = [...this.#buttons.keys()].find((it) => it.key === key);
    if (brush) this.#pick(brush);
    return Boolean(brush);
  }
}
