// The pictures on the map. Lengths are in cells, and a cell's centre is (column, row).

/** @import { Layer, Place, Shape } from "./types.js" */
import { make, penOf } from "./dom.js";
import { lifeIn } from "./helpers.js";
import { COLORS, KIND_COLORS } from "./palette.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(x: number, y: number, size: number) => string} */
const person = (x, y, size) =>
  `M${x - 14 * size} ${y - 16 * size}a1 1 0 0 0 ${28 * size} 0a1 1 0 0 0 ${-28 * size} 0` +
  `M${x - 24 * size} ${y + 28 * size}a${24 * size} ${26 * size} 0 0 1 ${48 * size} 0z`;

// Each fills a square of 100 round the origin.
const PICTURES = Object.fromEntries(Object.entries({
  charging: ["#6fe3ff", "M8-34-20 6h16l-5 28L20-8H4z"],
  fire: ["#ff9d3c", "M2-36C6-18 24-10 24 10a24 24 0 0 1-48 0c0-10 5-16 10-21 1 7 3 10 7 12C-10-14-6-27 2-36z"],
  killer: ["#75609a", "M-15 30V18a27 27 0 1 1 30 0v12zM-19-3a1 1 0 0 0 15 0 1 1 0 0 0-15 0M4-3a1 1 0 0 0 15 0A1 1 0 0 0 4-3M0 8l-4 8h8z"],
  rubble: ["#d2b996", "M-38 30l3-15 24-2 4 17zM-1 30l2-22 16-4 4 26zM26 30l-1-13 10 2 4 11zM-36 1l44-23 6 12-44 19z"],
  survivor: [COLORS.alive, person(0, 0, 1)],
  group: [COLORS.alive, person(-24, 8, 0.62) + person(24, 8, 0.62) + person(0, -16, 0.62)],
  dead: [COLORS.dead, "M-6-32H6v16h16v12H6v36H-6V-4h-16v-12h16z"],
}).map(([kind, [color, path]]) => [kind, { color, path: new Path2D(path) }]));

/** @type {(layer: Layer) => string} */
export const pictureOf = (layer) => (layer.kind === "rubble" || lifeIn(layer) > 0 ? layer.kind : "dead");

/** @type {(name: string) => string} */
export const colorOf = (name) => PICTURES[name].color;

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {Place} at
 */
export function picture(pen, name, [row, col], color = colorOf(name), outlined = false) {
  pen.save();
  pen.translate(col, row);
  pen.scale(0.01, 0.01);
  Object.assign(pen, { fillStyle: color, strokeStyle: `${COLORS.ground}a0`, lineWidth: 9 });
  if (outlined) pen.stroke(PICTURES[name].path);
  pen.fill(PICTURES[name].path, "evenodd");
  pen.restore();
}

/**
 * One cell on a canvas of its own.
 * @param {(pen: Pen) => void} draw
 */
export function sample(draw, color = COLORS.plain) {
  const canvas = make("canvas", { width: 64, height: 64, color, className: "sample", ariaHidden: "true" });
  const pen = penOf(canvas);
  pen.setTransform(64, 0, 0, 64, 32, 32);
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  draw(pen);
  return canvas;
}

/** @type {(name: string) => HTMLElement} */
export const icon = (name) => sample((pen) => picture(pen, name, [0, 0]), KIND_COLORS[name]);

/**
 * @param {Pen} pen
 * @param {Place} at
 * @param {string} color
 */
export function tint(pen, [row, col], color, side = 1) {
  pen.fillStyle = color;
  pen.fillRect(col - side / 2, row - side / 2, side, side);
}

/**
 * @param {Pen} pen
 * @param {Place} at
 * @param {number} radius
 * @param {string} color
 */
export function disc(pen, [row, col], radius, color) {
  pen.beginPath();
  pen.arc(col, row, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

/** @type {Record<string, number[]>} The corners, how far out they lie, and the turn of the first from north. */
const POLYGONS = { square: [4, 1.25, 1 / 8], diamond: [4, 1.32, 0], hexagon: [6, 1.12, 1 / 12], triangle: [3, 1.5, 0] };

/**
 * An agent's body, about as large as a disc of that radius.
 * @param {Pen} pen
 * @param {string} shape
 * @param {Place} at
 * @param {number} radius
 * @param {string} color
 */
export function token(pen, shape, [row, col], radius, color) {
  if (shape === "circle") return disc(pen, [row, col], radius, color);
  const [corners, reach, turn] = POLYGONS[shape];
  pen.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    pen.lineTo(col + reach * radius * Math.sin(angle), row - reach * radius * Math.cos(angle));
  }
  pen.fillStyle = color;
  pen.fill();
}

/** @type {(style: {shape: string, color: string}) => HTMLElement} */
export const tokenIcon = ({ shape, color }) => sample((pen) => token(pen, shape, [0, 0], 0.3, color));

/**
 * @param {Pen} pen
 * @param {Place} at
 * @param {number} radius
 * @param {string} color
 * @param {number} width
 */
export function ring(pen, [row, col], radius, color, width, share = 1) {
  pen.beginPath();
  pen.arc(col, row, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Place[]} points
 * @param {string} color
 * @param {number} width
 * @param {number[]} dashes
 */
export function line(pen, points, color, width, dashes = []) {
  pen.beginPath();
  for (const [row, col] of points) pen.lineTo(col, row);
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * It bends to its right, so that the arrows between two agents lie apart. It ends `gap` short of `to`.
 * @param {Pen} pen
 * @param {Place} from
 * @param {Place} to
 * @param {string} color
 * @param {number} width
 * @param {number} gap
 */
export function arrow(pen, [fromRow, fromCol], [toRow, toCol], color, width, gap) {
  const length = Math.hypot(toRow - fromRow, toCol - fromCol) - gap;
  if (length <= gap) return;
  const bend = Math.min(0.1 * length, 0.8);
  pen.save();
  pen.translate(fromCol, fromRow);
  pen.rotate(Math.atan2(toRow - fromRow, toCol - fromCol));
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: width });
  pen.beginPath();
  pen.moveTo(gap, bend / 4);
  pen.quadraticCurveTo(length / 2, 1.5 * bend, length - 4 * width, bend / 4);
  pen.stroke();
  pen.beginPath();
  for (const [back, aside] of [[0, 0], [7, 3.5], [7, -2.5]]) pen.lineTo(length - back * width, bend / 4 + aside * width);
  pen.fill();
  pen.restore();
}

/**
 * Browsers lay out tiny fonts badly, so a large one is scaled down.
 * @param {Pen} pen
 * @param {string | number} text
 * @param {Place} at
 * @param {number} size
 * @param {string} color
 * @param {string} [outline]
 */
export function label(pen, text, [row, col], size, color, outline) {
  pen.save();
  pen.translate(col, row);
  pen.scale(size / 20, size / 20);
  Object.assign(pen, { font: "bold 20px system-ui, sans-serif", textAlign: "center", fillStyle: color });
  if (outline) Object.assign(pen, { strokeStyle: outline, lineWidth: 4 }).strokeText(String(text), 0, 7);
  pen.fillText(String(text), 0, 7);
  pen.restore();
}

/**
 * One shape of an agent's drawing.
 * @param {Pen} pen
 * @param {Shape} shape
 * @param {number} pixel The length of one, in cells.
 */
export function drawShape(pen, { shape, color, at = [0, 0], points = [], radius = 0, text = "" }, pixel) {
  const width = Math.max(1.5 * pixel, 0.05);
  if (shape === "point") disc(pen, at, Math.max(2 * pixel, 0.1), color);
  else if (shape === "circle") ring(pen, at, Math.abs(radius), color, width);
  else if (shape === "fill") tint(pen, [Math.round(at[0]), Math.round(at[1])], `${color}59`);
  else if (shape === "text") label(pen, text, at, Math.max(12 * pixel, 0.3), color, COLORS.ground);
  else if (shape === "line") line(pen, points, color, width);
  else {
    line(pen, [...points, ...points.slice(0, 1)], color, width);
    pen.fillStyle = `${color}30`;
    pen.fill();
  }
}
