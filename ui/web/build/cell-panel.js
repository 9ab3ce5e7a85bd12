// The panel of the chosen cell: its ground, its stack, its features and its start places.

/** @import { Place } from "../../../page/web/types.js" */
/** @import { Session, World } from "./session.js" */
/** @import { Paint, Values } from "./types.js" */
import { place, titled } from "../../../page/web/helpers.js";
import { icon } from "../../../page/web/paint.js";
import { KIND_COLORS } from "../../../page/web/palette.js";
import { box, button, make, present, quiet } from "../common/dom.js";
import { numberInput } from "../common/toolbar.js";
import { Fields, featureEntries, featureIcon, iconButton, layerEntries, required, select } from "./fields.js";
import { startIcon } from "./marks.js";

const [UP, CROSS] = ["M12 19V5M6 11l6-6 6 6", "M6 6l12 12M18 6L6 18"];

/** @type {(world: World, at: Place) => Values[]} */
const startsAt = ({ view }, at) => view.starts.filter(([own]) => String(own) === String(at)).map(([, limits]) => limits);

export class CellPanel {
  element = make("section", { className: "cell", ariaLabel: "The chosen cell", tabIndex: -1 });
  #session;
  #madeFor = "";
  /** @type {Fields[]} Of the ground, and then of each layer, feature and start place. */
  #fields = [];

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * The fields stay while only their figures change, so that nothing is lost of what is being typed.
   * @param {World} world
   * @param {Place} at
   */
  show(world, at) {
    const [cell, starts] = [world.cell(at), startsAt(world, at)];
    const form = JSON.stringify([at, cell.layers.map(({ kind }) => kind), cell.features.map(({ type }) => type), starts.length]);
    if (form !== this.#madeFor) {
      const hadFocus = this.element.contains(document.activeElement);
      this.#fields = [];
      this.element.replaceChildren(...present([...this.#ground(world, at), ...this.#stack(world, at), ...this.#features(world, at), ...this.#starts(world, at)]));
      if (hadFocus) this.element.focus();
    }
    this.#madeFor = form;
    [cell, ...cell.layers, ...cell.features, ...starts].forEach((values, index) => this.#fields[index].set(values));
  }

  /**
   * @param {Paint} brush
   * @param {Place} at
   */
  #paint(brush, at) {
    this.#session.paint(brush, "none", { line: [at] });
  }

  /**
   * @param {HTMLElement} mark
   * @param {string} name
   * @param {Fields} fields
   * @param {(HTMLElement | false)[]} buttons
   */
  #item(mark, name, fields, ...buttons) {
    this.#fields.push(fields);
    return box("item", box("title", mark, make("b", {}, titled(name)), ...buttons), fields.element);
  }

  /** @type {(world: World, at: Place) => HTMLElement[]} */
  #ground = ({ view }, at) => {
    const kind = select("kind", ["normal", ...Object.keys(KIND_COLORS)].map((name) => [name, titled(name)]));
    const cost = required("cost", 0, view.palette.most.figure);
    kind.onchange = () => this.#paint({ kind: kind.value }, at);
    cost.onchange = () => cost.reportValidity() && this.#paint({ cost: Number(cost.value) }, at);
    this.#fields.push(new Fields([["kind", kind], ["move cost", cost]]));
    return [make("h2", {}, `Cell ${place(at)}`), this.#fields[0].element];
  };

  /** @type {(world: World, at: Place) => HTMLElement[]} */
  #stack = (world, at) => {
    const { layers: kinds, most } = world.view.palette;
    const items = world.cell(at).layers.flatMap(({ kind }, depth) => kinds.filter(({ usual }) => usual.kind === kind).map((of) => {
      const fields = new Fields(layerEntries(of, most.figure), (values) => this.#session.edit("layer", { at, depth, layer: { kind, ...values } }));
      const raise = depth > 0 && iconButton("Move up", UP, () => this.#session.edit("raise", { at, depth }));
      return this.#item(icon(kind), of.name, fields, raise, iconButton("Remove", CROSS, () => this.#session.edit("layer", { at, depth })));
    }));
    const adders = kinds.map(({ name, usual }) => Object.assign(button(`+ ${name}`, () => this.#paint({ layer: { ...usual } }, at)), { name: `add-${usual.kind}` }));
    return [make("h3", {}, "Stack, from the top"), box("chips", ...adders), ...(items.length ? items : [quiet("Empty.")])];
  };

  /** @type {(world: World, at: Place) => HTMLElement[]} */
  #features = (world, at) => {
    const { features: kinds, most } = world.view.palette;
    const items = world.cell(at).features.flatMap(({ type }) => kinds.filter(({ name }) => name === type).map((of) => {
      const fields = new Fields(featureEntries(of, most.figure), (values) => this.#paint({ feature: { type, ...values } }, at));
      const remove = iconButton("Remove", CROSS, () => this.#session.edit("remove_feature", { at, name: type }));
      return this.#item(featureIcon(world.view, type), type, fields, remove);
    }));
    return items.length ? [make("h3", {}, "Features"), ...items] : [];
  };

  /** @type {(world: World, at: Place) => HTMLElement[]} */
  #starts = (world, at) => {
    const limit = (/** @type {string} */ name) => numberInput(name, "any", 1, world.view.palette.most.agents);
    const send = (/** @type {Values[]} */ starts) => this.#session.edit("starts", { at, starts });
    const typed = () => all.map(({ values }) => values);
    /** @type {Fields[]} */
    const all = startsAt(world, at).map(() => new Fields([["team", limit("team")], ["agent", limit("agent")], ["count", limit("count")]], () => send(typed())));
    const items = all.map((fields, index) => this.#item(startIcon(), "start", fields, iconButton("Remove", CROSS, () => send(typed().toSpliced(index, 1)))));
    const add = Object.assign(button("+ Start place", () => send([...typed(), {}])), { name: "add-start" });
    return [make("h3", {}, "Start places"), box("chips", add), ...items];
  };
}
