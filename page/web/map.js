// Draws a board: its ground, what lies on it, and the agents with their drawings.

/** @import { Board, Content, DrawnSet, MapLayer, Place } from "./types.js" */
/** @import { Cast } from "./agents.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Film } from "./film.js" */
/** @import { Pen } from "./paint.js" */
import { drawAgents } from "./agents.js";
import { make, penOf, surface } from "./dom.js";
import { Ground, drawScene } from "./ground.js";
import { colorOf, disc, drawShape, label, picture, pictureOf, tint } from "./paint.js";
import { COLORS } from "./palette.js";

/** In pixels: the smallest cells that have room for a picture, and for figures. */
export const [PICTURE_SIDE, FIGURE_SIDE] = [11, 20];
export const FOG = `${COLORS.ground}8c`;

/** @typedef {{top: number, bottom: number, left: number, right: number}} Sight The cells on the canvas. */

/**
 * The mark for the people under a cell's top layer.
 * @param {Pen} pen
 * @param {Place} at
 * @param {Pick<Content, "below" | "isAliveBelow">} content
 * @param {number} radius
 * @param {boolean} hasRoom
 */
export function drawBelow(pen, at, { below, isAliveBelow }, radius, hasRoom) {
  const color = below === "?" ? COLORS.waiting : isAliveBelow ? COLORS.alive : COLORS.dead;
  if (isAliveBelow) disc(pen, at, radius, color);
  else tint(pen, at, color, 1.7 * radius);
  if (hasRoom) label(pen, below, at, radius * (String(below).length > 1 ? 1.15 : 1.5), COLORS.ground);
}

export class MapView {
  #canvas;
  #film;
  #camera;
  /** @type {WeakMap<MapLayer, Ground>} */
  #grounds = new WeakMap();
  /** The board without the agents, which takes most of the time to draw. */
  #still = penOf(make("canvas"));
  /** @type {{board?: Board, layer?: MapLayer, view?: string}} What it shows. */
  #stillOf = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Film} film
   * @param {Camera} camera
   */
  constructor(canvas, film, camera) {
    this.#canvas = canvas;
    this.#film = film;
    this.#camera = camera;
  }

  /**
   * @param {{board: Board, layer: MapLayer, cast: Cast, drawings: DrawnSet[], cell: Place | null}} shown
   * @param {boolean} isHurried Whether the cells may stay as they were last drawn.
   */
  draw({ board, layer, cast, drawings, cell }, isHurried = false) {
    const { pen, width, height, rem, theme } = surface(this.#canvas);
    const [{ side, row, col }, { rows, cols }] = [this.#camera.view, this.#film.head];
    const [[top, left], [bottom, right]] = this.#camera.corners;
    const sight = {
      top: Math.max(0, Math.round(top)), bottom: Math.min(rows - 1, Math.round(bottom)),
      left: Math.max(0, Math.round(left)), right: Math.min(cols - 1, Math.round(right)),
    };
    pen.translate(width / 2 - col * side, height / 2 - row * side);
    pen.scale(side, side);
    Object.assign(pen, { imageSmoothingEnabled: false, lineJoin: "round", lineCap: "round" });
    if (width * height === 0) return;
    const [old, view] = [this.#stillOf, [this.#canvas.width, this.#canvas.height, side, row, col].join()];
    if (view !== old.view || layer !== old.layer || (board !== old.board && !isHurried)) {
      this.#drawStill(pen.getTransform(), board, layer, sight);
      this.#stillOf = { board, layer, view };
    }
    pen.save();
    pen.resetTransform();
    pen.drawImage(this.#still.canvas, 0, 0);
    pen.restore();
    const drawSets = (/** @type {boolean} */ isText) => {
      for (const set of drawings) {
        pen.globalAlpha = set.agent === cast.monitored ? 1 : 0.6;
        for (const shape of set.shapes) if ((shape.shape === "text") === isText) drawShape(pen, shape, 1 / side);
      }
      pen.globalAlpha = 1;
    };
    drawSets(false);
    drawAgents(pen, this.#film, cast, side);
    drawSets(true);
    if (cell) Object.assign(pen, { strokeStyle: COLORS.ink, lineWidth: 2.5 / side }).strokeRect(cell[1] - 0.5, cell[0] - 0.5, 1, 1);
    const size = Math.min(0.75 * rem, 14) / side;
    const every = [1, 2, 5, 10, 20, 50, 100].find((step) => step > 2.2 * size) ?? 500;
    for (let number = 0; number < Math.max(rows, cols); number += every) {
      if (number < cols) label(pen, number, [Math.max(top + 0.7 * size, -0.5 - size), number], size, theme("quiet"), theme("ground"));
      if (number < rows) label(pen, number, [this.#film.rowLabel(number), Math.max(left + size, -0.5 - 1.2 * size)], size, theme("quiet"), theme("ground"));
    }
  }

  /**
   * @param {DOMMatrix} transform
   * @param {Board} board
   * @param {MapLayer} layer
   * @param {Sight} sight
   */
  #drawStill(transform, board, layer, sight) {
    const [pen, { side }] = [this.#still, this.#camera.view];
    // Setting the size also clears the canvas.
    [pen.canvas.width, pen.canvas.height] = [this.#canvas.width, this.#canvas.height];
    pen.setTransform(transform);
    Object.assign(pen, { imageSmoothingEnabled: false, lineJoin: "round", lineCap: "round" });
    const ground = this.#grounds.get(layer) ?? new Ground(this.#film, layer);
    this.#grounds.set(layer, ground);
    pen.drawImage(ground.of(board), -0.5, -0.5);
    if (side >= PICTURE_SIDE) this.#drawLines(pen, sight);
    this.#drawScenes(pen, board, layer, sight);
    if (board.seen) this.#drawFog(pen, board.seen);
    this.#drawContents(pen, board, layer, sight);
  }

  /**
   * @param {Pen} pen
   * @param {Sight} sight
   */
  #drawLines(pen, { top, bottom, left, right }) {
    const pixel = 1 / this.#camera.view.side;
    pen.fillStyle = `${COLORS.ground}90`;
    for (let row = top; row < bottom; row++) pen.fillRect(left - 0.5, row + 0.5 - pixel / 2, right - left + 1, pixel);
    for (let col = left; col < right; col++) pen.fillRect(col + 0.5 - pixel / 2, top - 0.5, pixel, bottom - top + 1);
  }

  /**
   * @param {Pen} pen
   * @param {Board} board
   * @param {MapLayer} layer
   * @param {Sight} sight
   */
  #drawScenes(pen, board, layer, { top, bottom, left, right }) {
    const [{ cols }, { side }] = [this.#film.head, this.#camera.view];
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const offset = row * cols + col;
        const { kind, look } = board.scenes[offset];
        if (side < PICTURE_SIDE) {
          if (look.speck && layer.pictures) tint(pen, [row, col], look.speck, 0.8);
        } else if (layer.pictures || look.isBlocked || kind !== "normal") {
          if (!look.picture && !look.glyph) continue;
          const isCrowded = Boolean(layer.pictures && board.contentAt(offset)?.top);
          drawScene(pen, look, [row, col], { isCrowded, hasRoom: side >= FIGURE_SIDE });
        } else if (!layer.measure && side >= FIGURE_SIDE) {
          label(pen, board.costs[offset] || "?", [row, col], 0.38, `${COLORS.ink}c0`);
        }
      }
    }
  }

  /**
   * @param {Pen} pen
   * @param {Iterable<number>} seen
   */
  #drawFog(pen, seen) {
    pen.beginPath();
    pen.rect(-0.5, -0.5, this.#film.head.cols, this.#film.head.rows);
    for (const offset of seen) {
      const [row, col] = this.#film.placeOf(offset);
      pen.rect(col - 0.5, row - 0.5, 1, 1);
    }
    pen.fillStyle = FOG;
    pen.fill("evenodd");
  }

  /**
   * @param {Pen} pen
   * @param {Board} board
   * @param {MapLayer} layer
   * @param {Sight} sight
   */
  #drawContents(pen, board, layer, { top, bottom, left, right }) {
    if (!layer.pictures && !layer.measure) return;
    const { side } = this.#camera.view;
    const hasRoom = side >= FIGURE_SIDE;
    for (const offset of board.filled) {
      const at = this.#film.placeOf(offset);
      const [row, col] = at;
      const content = row < top || row > bottom || col < left || col > right ? null : board.contentAt(offset);
      if (!content) continue;
      if (layer.measure) {
        const figure = layer.measure(content);
        if (figure === 0) continue;
        // The edge of a deadly or a charging cell stays in sight.
        tint(pen, at, layer.color(figure), board.scenes[offset].kind === "normal" ? 0.9 : 0.6);
        if (hasRoom) label(pen, figure, at, Math.min(0.42, 1.1 / String(figure).length), COLORS.ink);
        continue;
      }
      if (content.top && side >= PICTURE_SIDE) picture(pen, pictureOf(content.top), at, undefined, board.scenes[offset].look.hasFloor);
      else if (content.top) tint(pen, at, colorOf(pictureOf(content.top)), 0.7);
      if (content.below) drawBelow(pen, content.top ? [row - 0.27, col + 0.27] : at, content, hasRoom && content.top ? 0.19 : 0.27, hasRoom);
    }
  }
}
