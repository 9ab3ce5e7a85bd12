// Fields for figures, and the small buttons beside them.

/** @import { FeatureKind, LayerKind, Values } from "./types.js" */
import { sceneIcon, sceneLook } from "../../../page/web/ground.js";
import { titled } from "../../../page/web/helpers.js";
import { box, icon, make } from "../common/dom.js";
import { field, numberInput, plain } from "../common/toolbar.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * @param {string} name
 * @param {[value: string, text: string][]} options
 */
export const select = (name, options) => make("select", { name }, ...options.map(([value, text]) => new Option(text, value)));

/**
 * A number that must be given.
 * @param {string} name
 * @param {number} least
 * @param {number} most
 */
export const required = (name, least, most) => Object.assign(numberInput(name, "", least, most), { required: true });

/**
 * @param {string} label Screens that are narrow show only the icon.
 * @param {string} path
 * @param {() => unknown} onclick
 * @param {string} [key]
 */
export function iconButton(label, path, onclick, key) {
  const [name, title] = [label.toLowerCase().replace(/\W+/g, "-"), key ? `${label} (${key})` : label];
  return make("button", { type: "button", className: "labelled", name, title, ariaLabel: label, onclick }, icon(path), make("span", {}, label));
}

/** Some fields that are read and set together. */
export class Fields {
  #controls;

  /**
   * @param {[label: string, control: Control][]} entries
   * @param {(values: Values) => unknown} [onChange] Is not called while a field is wrong.
   */
  constructor(entries, onChange) {
    this.#controls = entries.map(([, control]) => control);
    this.element = box("figures", ...entries.map(([label, control]) => field(titled(label), control)));
    if (onChange) this.element.addEventListener("change", () => this.check() && onChange(this.values));
  }

  /** Points at the first field that is wrong. */
  check() {
    return this.#controls.every((control) => control.reportValidity());
  }

  /** @returns {Values} */
  get values() {
    const given = this.#controls.filter(({ value, disabled }) => value !== "" && !disabled);
    return Object.fromEntries(given.map(({ name, type, value }) => [name, type === "number" ? Number(value) : value]));
  }

  /** @param {object} values A field in which the user is typing keeps its text. */
  set(values) {
    const texts = new Map(Object.entries(values));
    for (const control of this.#controls) {
      const text = String(texts.get(control.name) ?? "");
      const isTyped = control.matches(":focus") && control.value !== control.dataset.set;
      if (!isTyped) control.value = text;
      control.dataset.set = text;
    }
    return this;
  }
}

/**
 * @param {LayerKind} kind
 * @param {number} most
 * @returns {[string, Control][]}
 */
export function layerEntries({ usual, labels }, most) {
  const keys = Object.keys(usual).filter((key) => key !== "kind");
  return keys.map((key, index) => [labels[index], required(key, 0, most)]);
}

/**
 * A figure that is left empty is as the rules say.
 * @param {FeatureKind} kind
 * @param {number} most
 * @returns {[string, Control][]}
 */
export const featureEntries = ({ keys }, most) =>
  keys.map(([key, words]) => [key, words.length ? select(key, [["", "usual"], ...plain(words)]) : numberInput(key, "usual", 0, most)]);

/**
 * @param {import("./types.js").View} view
 * @param {string} type
 */
export const featureIcon = ({ still }, type) => sceneIcon(sceneLook({ kind: "normal", features: [{ type }] }, still.looks));
