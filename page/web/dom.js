// Builds elements. A string only ever becomes a text node.

/** @typedef {Node | string | number} Part */
/** @typedef {Part | null | undefined | false} Child */

/** @param {Child[]} children */
export const present = (children) =>
  children.flatMap((child) => (typeof child === "number" ? [String(child)] : child ? [child] : []));

/**
 * `color` sets the style variable of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {{color?: string} & Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const { color, ...others } = properties;
  const element = document.createElement(tag);
  Object.assign(element, others);
  if (color) element.style.setProperty("--color", color);
  element.append(...present(children));
  return element;
}

/** @type {(text: Part, tag?: "p" | "span") => HTMLElement} */
export const quiet = (text, tag = "p") => make(tag, { className: "quiet" }, text);

/** @type {(...parts: Part[]) => HTMLElement} */
export const box = (...parts) => make("div", { className: "box" }, ...parts);

/** @type {(rows: Part[][]) => HTMLElement} */
export const facts = (rows) =>
  make("dl", {}, ...rows.flatMap(([name, ...value]) => [make("dt", {}, name), make("dd", {}, ...value)]));

/**
 * Each part is an amount and its colour.
 * @type {(whole: number, ...parts: [number, string][]) => HTMLElement}
 */
export const bar = (whole, ...parts) =>
  make("div", { className: "bar" }, ...parts.map(([amount, color]) => {
    const piece = make("i", { color });
    piece.style.width = `${(100 * amount) / Math.max(whole, 1)}%`;
    return piece;
  }));

/**
 * Marks the one chosen among a row of buttons.
 * @param {Element} row
 * @param {string | number} value
 */
export function press(row, value) {
  for (const button of row.querySelectorAll("button")) button.ariaPressed = String(button.value === String(value));
}

/**
 * Replaces an element's children. The keyboard's focus stays on the button with the same value.
 * @param {Element} element
 * @param {Part[]} parts
 */
export function refill(element, parts) {
  const focused = /** @type {HTMLButtonElement | null} */ (element.querySelector("button:focus"));
  element.replaceChildren(...make("div", {}, ...parts).childNodes);
  if (focused) [...element.querySelectorAll("button")].find((it) => it.value === focused.value)?.focus({ preventScroll: true });
}

/**
 * A cleared context in CSS pixels, sharp on any screen. `theme` gives a colour of the theme by its name.
 * @param {HTMLCanvasElement} canvas
 */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const [pen, style] = [penOf(canvas), getComputedStyle(canvas)];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  const theme = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  return { pen, width, height, rem: parseFloat(style.fontSize), theme };
}

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
