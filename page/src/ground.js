// How a cell's kind and features look, and the ground of the whole map in any round.

import { make } from "./dom.js";
import { label, picture, sample } from "./paint.js";
import { COLORS } from "./palette.js";

const rgb = (channels) => `rgb(${channels})`;

// Lighter on a dark ground, and darker on a light one.
function contrasting(ground, share) {
  const [red, green, blue] = ground;
  const target = 0.3 * red + 0.6 * green + 0.1 * blue > 150 ? 0 : 255;
  return rgb(ground.map((channel) => Math.round(channel + (target - channel) * share)));
}

// A lasting floor, such as fuel, is muted so that what happens on it stands out.
const groundOf = ({ ground, fixed, blocks, glyph }) =>
  ground.map((channel) => Math.round(channel * (fixed && !blocks && glyph === " " ? 0.68 : 1)));

// What is fixed never hides a cell's kind, which may be deadly.
export function sceneLook({ kind, features }, looks) {
  const shown = features
    .map((feature) => ({ ...looks[feature.type], figure: feature[looks[feature.type].headline] }))
    .filter((look) => kind === "normal" || look.blocks || !look.fixed);
  const [top, floor] = [shown[0], shown.find((look) => look.ground)];
  const ground = floor && groundOf(floor);
  const hasGlyph = top && top.glyph !== " " && (top.ink || top.blocks || kind === "normal");
  return {
    ground: ground ? rgb(ground) : COLORS[kind],
    hasFloor: Boolean(floor),
    isBlocked: shown.some((look) => look.blocks),
    // For a cell too small for a glyph.
    speck: top?.ink && rgb(top.ink),
    picture: kind === "normal" || hasGlyph ? null : kind,
    pictureColor: ground && contrasting(ground, 0.7),
    glyph: hasGlyph ? top.glyph : null,
    figure: hasGlyph && Number.isInteger(top.figure) ? top.figure : null,
    ink: top && (top.ink ? rgb(top.ink) : contrasting(ground, 0.8)),
    isBold: Boolean(top?.ink),
  };
}

// Where a stack has the middle of the cell, only a feature that has nothing but its glyph shows.
export function drawScene(pen, look, [row, col], { isCrowded, hasRoom } = {}) {
  if (isCrowded) {
    if (look.glyph && look.isBold) label(pen, look.glyph, [row - 0.22, col - 0.22], 0.55, look.ink, true);
    return;
  }
  if (look.picture) picture(pen, look.picture, [row, col], look.pictureColor);
  if (look.glyph) label(pen, look.glyph, [row, col], look.isBold ? 0.8 : 0.7, look.ink, look.isBold);
  if (hasRoom && look.figure !== null) {
    const digits = String(look.figure).length;
    const size = Math.min(0.36, 1.2 / digits);
    label(pen, look.figure, [row + 0.3, col + 0.44 - 0.35 * size * digits], size, COLORS.ink, true);
  }
}

// A feature that only ever lies on one kind of cell is shown on that kind, as on the map.
export function featureIcon(film, type) {
  const kinds = new Set(film.scenes.filter(({ features }) => features.some((it) => it.type === type)).map(({ kind }) => kind));
  const [kind] = kinds.size === 1 && !film.looks[type].fixed ? kinds : ["normal"];
  const look = sceneLook({ kind, features: [{ type }] }, film.looks);
  return sample(look.ground ?? COLORS.plain, (pen) => drawScene(pen, look, [0, 0]));
}

// A pixel for each cell in one layer of the map. A new round repaints only those that differ.
export class Ground {
  #film;
  #layer;
  #painted;
  #pen;

  constructor(film, layer) {
    [this.#film, this.#layer, this.#painted] = [film, layer, [...film.opening]];
    this.#pen = make("canvas", { width: film.cols, height: film.rows }).getContext("2d");
    this.#painted.forEach((_, offset) => this.#paint(offset));
  }

  in(frame) {
    for (const offset of this.#film.changes.keys()) {
      if (this.#painted[offset] === frame.scenes[offset]) continue;
      this.#painted[offset] = frame.scenes[offset];
      this.#paint(offset);
    }
    return this.#pen.canvas;
  }

  #paint(offset) {
    const [{ cols, costs, sceneLooks, scenes }, layer, scene] = [this.#film, this.#layer, this.#painted[offset]];
    const own = layer.pictures || sceneLooks[scene].isBlocked ? sceneLooks[scene].ground : COLORS[scenes[scene].kind];
    this.#pen.fillStyle = own ?? (layer.measure ? COLORS.plain : layer.color(costs[offset]));
    this.#pen.fillRect(offset % cols, Math.floor(offset / cols), 1, 1);
  }
}
