// The elements that only the app has. A string only ever becomes a text node.

import { make, present } from "../../../page/web/dom.js";

export { make, present };

/** @typedef {import("../../../page/web/dom.js").Child} Child */

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {Child[]} children */
export const quiet = (...children) => make("p", { className: "quiet" }, ...children);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export const button = (label, onclick, className = "") => make("button", { type: "button", className, onclick }, label);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

/** @param {string} path Drawn as a line, in a square of 24. */
export const icon = (path) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * What a screen shows before it has anything else.
 * @param {string} title
 * @param {Child[]} children
 */
export const welcome = (title, ...children) => box("welcome", make("h1", {}, title), ...children);
