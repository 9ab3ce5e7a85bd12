// The pictures on the map. Lengths are in cells, and a cell's centre is (column, row).

import { make } from "./dom.js";
import { lifeIn } from "./film.js";
import { COLORS } from "./palette.js";

const person = (x, y, size) =>
  `M${x - 14 * size} ${y - 16 * size}a1 1 0 0 0 ${28 * size} 0a1 1 0 0 0 ${-28 * size} 0` +
  `M${x - 24 * size} ${y + 28 * size}a${24 * size} ${26 * size} 0 0 1 ${48 * size} 0z`;

// Each fills a square of 100 round the origin.
const PICTURES = Object.fromEntries(Object.entries({
  charging: ["#6fe3ff", "M8-34-20 6h16l-5 28L20-8H4z"],
  fire: ["#ff9d3c", "M2-36C6-18 24-10 24 10a24 24 0 0 1-48 0c0-10 5-16 10-21 1 7 3 10 7 12C-10-14-6-27 2-36z"],
  killer: ["#5a4778", "M-15 30V18a27 27 0 1 1 30 0v12zM-19-3a1 1 0 0 0 15 0 1 1 0 0 0-15 0M4-3a1 1 0 0 0 15 0A1 1 0 0 0 4-3M0 8l-4 8h8z"],
  rubble: ["#d2b996", "M-35 30l5-22 18-4 11 12-3 14zM1 30l4-17 15-9 13 8 3 18zM-16-1l4-19 19-5 11 14-2 10L2 9z"],
  survivor: [COLORS.alive, person(0, 0, 1)],
  group: [COLORS.alive, person(-24, 8, 0.62) + person(24, 8, 0.62) + person(0, -16, 0.62)],
}).map(([kind, [color, path]]) => [kind, { color, path: new Path2D(path) }]));

export const layerColor = (layer) =>
  layer.kind === "rubble" || lifeIn(layer) > 0 ? PICTURES[layer.kind].color : COLORS.dead;

export function picture(pen, kind, [row, col], color = PICTURES[kind].color, outlined = false) {
  pen.save();
  pen.translate(col, row);
  pen.scale(0.01, 0.01);
  Object.assign(pen, { fillStyle: color, strokeStyle: `${COLORS.ground}a0`, lineWidth: 9 });
  if (outlined) pen.stroke(PICTURES[kind].path);
  pen.fill(PICTURES[kind].path, "evenodd");
  pen.restore();
}

// One cell on a canvas of its own.
export function sample(color, draw) {
  const canvas = make("canvas", { width: 96, height: 96, color, className: "sample" });
  const pen = canvas.getContext("2d");
  pen.setTransform(96, 0, 0, 96, 48, 48);
  pen.lineJoin = "round";
  draw(pen);
  return canvas;
}

export const icon = (kind, color) => sample(COLORS[kind] ?? "transparent", (pen) => picture(pen, kind, [0, 0], color));

export function tint(pen, [row, col], color, side = 1) {
  pen.fillStyle = color;
  pen.fillRect(col - side / 2, row - side / 2, side, side);
}

export function disc(pen, [row, col], radius, color) {
  pen.beginPath();
  pen.arc(col, row, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

// The corners, how far out they lie, and the turn of the first from north.
const POLYGONS = { square: [4, 1.25, 1 / 8], diamond: [4, 1.32, 0], hexagon: [6, 1.12, 1 / 12], triangle: [3, 1.5, 0] };

// An agent's body, about as large as a disc of that radius.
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

export function tokenIcon({ shape, color }) {
  return sample("transparent", (pen) => token(pen, shape, [0, 0], 0.36, color));
}

export function ring(pen, [row, col], radius, color, width, share = 1) {
  pen.beginPath();
  pen.arc(col, row, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke();
}

// Browsers lay out tiny fonts badly, so a large one is scaled down.
export function label(pen, text, [row, col], size, color, outlined = false) {
  pen.save();
  pen.translate(col, row);
  pen.scale(size / 20, size / 20);
  Object.assign(pen, { font: "bold 20px system-ui, sans-serif", textAlign: "center", fillStyle: color });
  Object.assign(pen, { strokeStyle: COLORS.ground, lineWidth: 4 });
  if (outlined) pen.strokeText(text, 0, 7);
  pen.fillText(text, 0, 7);
  pen.restore();
}

// One shape of an agent's drawing. `pixel` is the length of one, in cells.
export function drawShape(pen, { shape, color, at, points, radius, text }, pixel) {
  const width = Math.max(1.5 * pixel, 0.05);
  if (shape === "point") disc(pen, at, Math.max(2 * pixel, 0.1), color);
  else if (shape === "circle") ring(pen, at, Math.abs(radius), color, width);
  else if (shape === "fill") tint(pen, at.map(Math.round), `${color}59`);
  else if (shape === "text") label(pen, text, at, Math.max(12 * pixel, 0.3), color, true);
  else {
    pen.beginPath();
    for (const [row, col] of points) pen.lineTo(col, row);
    Object.assign(pen, { strokeStyle: color, fillStyle: `${color}30`, lineWidth: width });
    if (shape === "polygon") {
      pen.closePath();
      pen.fill();
    }
    pen.stroke();
  }
}
