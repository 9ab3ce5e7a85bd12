// Which part of the map shows, and how a mouse or fingers move it. Maps side by side share one camera.

/** @import { Place } from "./types.js" */
import { clamp } from "./helpers.js";

// In pixels.
const [LARGEST_SIDE, DRAG_PIXELS] = [200, 5];

export class Camera {
  #size;
  #canvas;
  #onMove;
  /** @type {{side: number, row: number, col: number} | null} Null while the whole map is fitted. */
  #aimed = null;

  /**
   * @param {{rows: number, cols: number}} size
   * @param {() => HTMLCanvasElement} canvas Gives one that is shown. Any other is as large.
   * @param {() => void} onMove
   */
  constructor(size, canvas, onMove) {
    this.#size = size;
    this.#canvas = canvas;
    this.#onMove = onMove;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(at: Place) => void} onPick
   */
  listen(canvas, onPick) {
    /** @type {Map<number, Place>} Where each finger is, in pixels down and across. */
    const fingers = new Map();
    let travel = 0;
    const grip = () => {
      const [[top, left], [bottom, right] = [top, left]] = fingers.values();
      return { y: (top + bottom) / 2, x: (left + right) / 2, spread: Math.hypot(bottom - top, right - left) };
    };
    canvas.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
      fingers.set(pointerId, [offsetY, offsetX]);
      travel = fingers.size === 1 ? 0 : Infinity;
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
      if (!fingers.has(pointerId)) return;
      const before = grip();
      fingers.set(pointerId, [offsetY, offsetX]);
      const { x, y, spread } = grip();
      travel += Math.hypot(x - before.x, y - before.y);
      if (travel <= DRAG_PIXELS) return;
      const { side, row, col } = this.view;
      this.#aim(side, row - (y - before.y) / side, col - (x - before.x) / side);
      if (before.spread > 0 && spread > 0) this.zoom(spread / before.spread, this.placeAt(x, y));
    };
    canvas.onpointerup = ({ pointerId, offsetX, offsetY }) => {
      const [row, col] = this.placeAt(offsetX, offsetY);
      if (fingers.delete(pointerId) && travel <= DRAG_PIXELS) onPick([Math.round(row) || 0, Math.round(col) || 0]);
    };
    canvas.onpointercancel = ({ pointerId }) => fingers.delete(pointerId);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** clamp(-event.deltaY / 300, -0.5, 0.5), this.placeAt(event.offsetX, event.offsetY));
    };
  }

  /** It leaves room for the numbers of the rows and columns. */
  get #fitted() {
    const [{ rows, cols }, { clientWidth, clientHeight }] = [this.#size, this.#canvas()];
    const side = clamp(Math.min((clientWidth - 34) / cols, (clientHeight - 28) / rows), 0.1, LARGEST_SIDE);
    return { side, row: (rows - 1) / 2 - 8 / side, col: (cols - 1) / 2 - 11 / side };
  }

  /** The side of a cell in pixels, and the place in the middle of the canvas. */
  get view() {
    return this.#aimed ?? this.#fitted;
  }

  /** The places at the top left and the bottom right of the canvas. */
  get corners() {
    return [this.placeAt(0, 0), this.placeAt(this.#canvas().clientWidth, this.#canvas().clientHeight)];
  }

  /**
   * @param {number} side
   * @param {number} row
   * @param {number} col
   */
  #aim(side, row, col) {
    this.#aimed = { side, row: clamp(row, 0, this.#size.rows - 1), col: clamp(col, 0, this.#size.cols - 1) };
    this.#onMove();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Place}
   */
  placeAt(x, y) {
    const { side, row, col } = this.view;
    return [row + (y - this.#canvas().clientHeight / 2) / side, col + (x - this.#canvas().clientWidth / 2) / side];
  }

  fit() {
    this.#aimed = null;
    this.#onMove();
  }

  /**
   * @param {number} factor
   * @param {Place} still The place that does not move.
   */
  zoom(factor, [stillRow, stillCol] = [this.view.row, this.view.col]) {
    const { side, row, col } = this.view;
    const next = Math.min(side * factor, LARGEST_SIDE);
    if (next <= this.#fitted.side) this.fit();
    else this.#aim(next, stillRow + ((row - stillRow) * side) / next, stillCol + ((col - stillCol) * side) / next);
  }

  /** @param {Place} at */
  reveal([row, col]) {
    const [[top, left], [bottom, right]] = this.corners;
    if (this.#aimed && (row < top || row > bottom || col < left || col > right)) this.#aim(this.view.side, row, col);
  }
}
