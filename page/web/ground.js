// How a cell's kind and features look, and the ground of a whole board.

/** @import { Board, FeatureLook, MapLayer, Place, Rgb, Scene, SceneLook } from "./types.js" */
/** @import { Film } from "./film.js" */
import { make, penOf } from "./dom.js";
import { label, picture, sample } from "./paint.js";
import { COLORS, KIND_COLORS } from "./palette.js";

/** @type {(channels: number[]) => string} */
const rgb = (channels) => `rgb(${channels})`;

/**
 * Lighter on a dark ground, and darker on a light one.
 * @param {number[]} ground
 * @param {number} share
 */
function contrasting(ground, share) {
  const [red, green, blue] = ground;
  const target = 0.3 * red + 0.6 * green + 0.1 * blue > 150 ? 0 : 255;
  return rgb(ground.map((channel) => Math.round(channel + (target - channel) * share)));
}

/**
 * A lasting floor, such as fuel, is muted so that what happens on it stands out.
 * @type {(look: FeatureLook) => number[] | undefined}
 */
const groundOf = ({ ground, fixed, blocks, glyph }) =>
  ground?.map((channel) => Math.round(channel * (fixed && !blocks && glyph === " " ? 0.68 : 1)));

/**
 * What is fixed never hides a cell's kind, which may be deadly.
 * @param {Omit<Scene, "look">} scene
 * @param {Record<string, FeatureLook>} looks
 * @returns {SceneLook}
 */
export function sceneLook({ kind, features }, looks) {
  const shown = features
    .map((feature) => ({ ...looks[feature.type], figure: feature[looks[feature.type].headline ?? ""] }))
    .filter((look) => kind === "normal" || look.blocks || !look.fixed);
  const [top, floor] = [shown.at(0), shown.find((look) => look.ground)];
  const ground = floor && groundOf(floor);
  const marked = top && top.glyph !== " " && (top.ink || top.blocks || kind === "normal") ? top : null;
  return {
    ground: ground ? rgb(ground) : KIND_COLORS[kind],
    hasFloor: Boolean(floor),
    isBlocked: shown.some((look) => look.blocks),
    // For a cell too small for a glyph.
    speck: top?.ink && rgb(top.ink),
    picture: kind === "normal" || marked ? null : kind,
    pictureColor: ground && contrasting(ground, 0.7),
    glyph: marked?.glyph ?? null,
    figure: typeof marked?.figure === "number" ? marked.figure : null,
    ink: top?.ink ? rgb(top.ink) : contrasting(ground ?? [0, 0, 0], 0.8),
    isBold: Boolean(top?.ink),
  };
}

/**
 * Where a stack has the middle of the cell, only a feature that has nothing but its glyph shows.
 * @param {CanvasRenderingContext2D} pen
 * @param {SceneLook} look
 * @param {Place} at
 */
export function drawScene(pen, look, [row, col], { isCrowded = false, hasRoom = false } = {}) {
  if (isCrowded) {
    if (look.glyph && look.isBold) label(pen, look.glyph, [row - 0.22, col - 0.22], 0.55, look.ink, COLORS.ground);
    return;
  }
  if (look.picture) picture(pen, look.picture, [row, col], look.pictureColor);
  if (look.glyph) label(pen, look.glyph, [row, col], look.isBold ? 0.8 : 0.7, look.ink, look.isBold ? COLORS.ground : undefined);
  if (hasRoom && look.figure !== null) {
    const digits = String(look.figure).length;
    const size = Math.min(0.36, 1.2 / digits);
    label(pen, look.figure, [row + 0.3, col + 0.44 - 0.35 * size * digits], size, COLORS.ink, COLORS.ground);
  }
}

/**
 * A feature that only ever lies on one kind of cell is shown on that kind, as on the map.
 * @param {Film} film
 * @param {string} type
 */
export function featureLook(film, type) {
  const kinds = new Set(film.scenes.filter(({ features }) => features.some((it) => it.type === type)).map(({ kind }) => kind));
  const [kind] = kinds.size === 1 && !film.looks[type].fixed ? kinds : ["normal"];
  return sceneLook({ kind, features: [{ type }] }, film.looks);
}

/** @type {(look: SceneLook) => HTMLElement} */
export const sceneIcon = (look) => sample((pen) => drawScene(pen, look, [0, 0]), look.ground);

/** A pixel for each cell in one layer of the map. A new board repaints only those that differ. */
export class Ground {
  #layer;
  #pen;
  /** @type {Pick<Board, "scenes" | "costs">} */
  #painted = { scenes: [], costs: [] };

  /**
   * @param {Film} film
   * @param {MapLayer} layer
   */
  constructor({ head: { rows, cols } }, layer) {
    this.#layer = layer;
    this.#pen = penOf(make("canvas", { width: cols, height: rows }));
  }

  /** @param {Board} board */
  of({ scenes, costs }) {
    const [old, layer, pen] = [this.#painted, this.#layer, this.#pen];
    if (old.scenes === scenes && old.costs === costs) return pen.canvas;
    scenes.forEach((scene, offset) => {
      if (scene === old.scenes[offset] && costs[offset] === old.costs[offset]) return;
      const own = layer.pictures || scene.look.isBlocked ? scene.look.ground : KIND_COLORS[scene.kind];
      pen.fillStyle = own ?? (layer.measure ? COLORS.plain : layer.color(costs[offset]));
      pen.fillRect(offset % pen.canvas.width, Math.floor(offset / pen.canvas.width), 1, 1);
    });
    this.#painted = { scenes, costs };
    return pen.canvas;
  }
}
