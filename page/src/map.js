// The map: what it shows of a frame, and zooming and panning.

import { clamp, surface } from "./dom.js";
import { lifeIn, peopleIn, total } from "./film.js";
import { Ground, drawScene } from "./ground.js";
import { disc, drawShape, label, layerColor, picture, ring, tint, token } from "./paint.js";
import { COLORS, agentStyle } from "./palette.js";

// In pixels: the smallest cells that have room for a picture and for figures, and the largest.
const [PICTURE_SIDE, FIGURE_SIDE, LARGEST_SIDE] = [11, 20, 200];
const DRAG_PIXELS = 4;

export class MapView {
  #canvas;
  #film;
  #grounds = new Map();
  // Null while the whole map is fitted to the canvas.
  #camera = null;

  constructor(canvas, film, { onPick, onMove }) {
    [this.#canvas, this.#film, this.onMove] = [canvas, film, onMove];
    let grip = null;
    canvas.onpointerdown = (event) => {
      grip = { x: event.offsetX, y: event.offsetY, camera: this.camera, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!grip) return;
      const [right, down] = [event.offsetX - grip.x, event.offsetY - grip.y];
      grip.dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
      const { side, row, col } = grip.camera;
      if (grip.dragged) this.#aim(side, row - down / side, col - right / side);
    };
    canvas.onpointerup = (event) => {
      if (grip && !grip.dragged) onPick(this.#place(event.offsetX, event.offsetY).map(Math.round));
      grip = null;
    };
    canvas.onpointercancel = () => (grip = null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(2 ** clamp(-event.deltaY / 300, -0.5, 0.5), this.#place(event.offsetX, event.offsetY));
    };
  }

  get #fitted() {
    const [{ rows, cols }, { clientWidth, clientHeight }] = [this.#film, this.#canvas];
    const side = clamp(Math.min((clientWidth - 60) / cols, (clientHeight - 44) / rows), 0.1, LARGEST_SIDE);
    return { side, row: (rows - 1) / 2, col: (cols - 1) / 2 };
  }

  // The side of a cell in pixels, and the place in the middle of the canvas.
  get camera() {
    return this.#camera ?? this.#fitted;
  }

  #aim(side, row, col) {
    this.#camera = { side, row: clamp(row, 0, this.#film.rows - 1), col: clamp(col, 0, this.#film.cols - 1) };
    this.onMove();
  }

  #place(x, y) {
    const { side, row, col } = this.camera;
    return [row + (y - this.#canvas.clientHeight / 2) / side, col + (x - this.#canvas.clientWidth / 2) / side];
  }

  fit() {
    this.#camera = null;
    this.onMove();
  }

  zoom(factor, [stillRow, stillCol] = [this.camera.row, this.camera.col]) {
    const { side, row, col } = this.camera;
    const next = Math.min(side * factor, LARGEST_SIDE);
    if (next <= this.#fitted.side) this.fit();
    else this.#aim(next, stillRow + ((row - stillRow) * side) / next, stillCol + ((col - stillCol) * side) / next);
  }

  reveal([row, col]) {
    const [[top, left], [bottom, right]] = this.#corners();
    if (row < top || row > bottom || col < left || col > right) this.#aim(this.camera.side, row, col);
  }

  #corners() {
    return [this.#place(0, 0), this.#place(this.#canvas.clientWidth, this.#canvas.clientHeight)];
  }

  #ground(layer) {
    if (!this.#grounds.has(layer)) this.#grounds.set(layer, new Ground(this.#film, layer));
    return this.#grounds.get(layer);
  }

  // Agents have come `progress` of the way from their places in the frame `before`.
  draw({ frame, before, progress, layer, cell, agent, isShown }) {
    const { pen, width, height, rem } = surface(this.#canvas);
    const [{ side, row, col }, { rows, cols }] = [this.camera, this.#film];
    const [[top, left], [bottom, right]] = this.#corners();
    const sight = {
      top: Math.max(0, Math.round(top)), bottom: Math.min(rows - 1, Math.round(bottom)),
      left: Math.max(0, Math.round(left)), right: Math.min(cols - 1, Math.round(right)),
    };
    pen.translate(width / 2 - col * side, height / 2 - row * side);
    pen.scale(side, side);
    Object.assign(pen, { imageSmoothingEnabled: false, lineJoin: "round", lineCap: "round" });
    pen.drawImage(this.#ground(layer).in(frame), -0.5, -0.5);
    this.#drawStacks(pen, frame, layer, sight);
    if (side >= PICTURE_SIDE) this.#drawCells(pen, frame, layer, sight);
    else if (layer.pictures) this.#drawSpecks(pen, frame, sight);
    for (const set of frame.drawings.filter(isShown)) {
      pen.globalAlpha = set.agent === agent ? 1 : 0.6;
      for (const shape of set.shapes) drawShape(pen, shape, 1 / side);
    }
    pen.globalAlpha = 1;
    this.#drawNews(pen, frame);
    this.#drawAgents(pen, frame, before, progress, agent);
    if (cell) {
      Object.assign(pen, { strokeStyle: COLORS.ink, lineWidth: 2.5 / side });
      pen.strokeRect(cell[1] - 0.5, cell[0] - 0.5, 1, 1);
    }
    const size = Math.min(0.75 * rem, 14) / side;
    const every = [1, 2, 5, 10, 20, 50, 100].find((step) => step > 2.2 * size) ?? 500;
    for (let number = 0; number < Math.max(rows, cols); number += every) {
      if (number < cols) label(pen, number, [Math.max(top + size, -0.5 - size), number], size, COLORS.quiet, true);
      if (number < rows) label(pen, number, [number, Math.max(left + size, -0.5 - 1.2 * size)], size, COLORS.quiet, true);
    }
  }

  #drawCells(pen, frame, layer, { top, bottom, left, right }) {
    const [film, { side }] = [this.#film, this.camera];
    pen.fillStyle = `${COLORS.ground}90`;
    for (let row = top; row < bottom; row++) pen.fillRect(left - 0.5, row + 0.5 - 0.5 / side, right - left + 1, 1 / side);
    for (let col = left; col < right; col++) pen.fillRect(col + 0.5 - 0.5 / side, top - 0.5, 1 / side, bottom - top + 1);
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const [at, offset] = [[row, col], film.offset([row, col])];
        const [scene, look] = [film.scenes[frame.scenes[offset]], film.sceneLooks[frame.scenes[offset]]];
        if (layer.pictures || look.isBlocked || scene.kind !== "normal") {
          if (!look.picture && !look.glyph) continue;
          const isCrowded = frame.layersOf(film.stacks.get(offset)).length > 0;
          drawScene(pen, look, at, { isCrowded, hasRoom: side >= FIGURE_SIDE });
        } else if (!layer.measure && side >= FIGURE_SIDE) {
          label(pen, film.costs[offset], at, 0.38, `${COLORS.ink}c0`);
        }
      }
    }
  }

  #drawSpecks(pen, frame, { top, bottom, left, right }) {
    const { sceneLooks, cols } = this.#film;
    if (!sceneLooks.some((look) => look.speck)) return;
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const { speck } = sceneLooks[frame.scenes[row * cols + col]];
        if (speck) tint(pen, [row, col], speck, 0.8);
      }
    }
  }

  #drawStacks(pen, frame, layer, { top, bottom, left, right }) {
    if (!layer.pictures && !layer.measure) return;
    const { side } = this.camera;
    for (const stack of this.#film.stacks.values()) {
      const [row, col] = stack.at;
      const layers = row < top || row > bottom || col < left || col > right ? [] : frame.layersOf(stack);
      if (layers.length === 0) continue;
      if (layer.measure) {
        const figure = layer.measure(layers);
        if (figure === 0) continue;
        tint(pen, stack.at, layer.color(figure), 0.9);
        if (side >= FIGURE_SIDE) label(pen, figure, stack.at, Math.min(0.42, 1.1 / String(figure).length), COLORS.ink);
        continue;
      }
      const { hasFloor } = this.#film.sceneLooks[frame.scenes[this.#film.offset(stack.at)]];
      if (side >= PICTURE_SIDE) picture(pen, layers[0].kind, stack.at, layerColor(layers[0]), hasFloor);
      else tint(pen, stack.at, layerColor(layers[0]), 0.7);
      const buried = total(layers.slice(1), peopleIn);
      if (buried > 0) {
        const corner = [row - 0.27, col + 0.27];
        disc(pen, corner, side >= FIGURE_SIDE ? 0.19 : 0.25, total(layers.slice(1), lifeIn) > 0 ? COLORS.alive : COLORS.dead);
        if (side >= FIGURE_SIDE) label(pen, buried, corner, buried > 9 ? 0.22 : 0.28, COLORS.ground);
      }
    }
  }

  #drawNews(pen, { round, newsSoFar }) {
    const [{ news }, { side }] = [this.#film, this.camera];
    for (let index = newsSoFar - 1; news[index]?.round === round; index--) {
      const color = { rescue: COLORS.alive, recovery: COLORS.alive, death: COLORS.bad }[news[index].kind];
      if (color) ring(pen, news[index].at, Math.max(0.7, 10 / side), color, Math.max(0.09, 2 / side));
    }
  }

  #drawAgents(pen, frame, before, progress, monitored) {
    const [film, { side }] = [this.#film, this.camera];
    const [spots, earlier] = [this.#spots(frame), this.#spots(before ?? frame)];
    for (const agent of frame.agents.filter((agent) => agent.end)) {
      label(pen, "×", [agent.at[0] + 0.25, agent.at[1] - 0.25], Math.max(0.6, 12 / side), agentStyle(film, agent).color, true);
    }
    for (const agent of frame.agents.filter((agent) => agent.aim)) {
      const color = agent.isRefused ? COLORS.bad : agentStyle(film, agent).color;
      drawShape(pen, { shape: "line", color, points: [agent.at, agent.aim] }, 1 / side);
      drawShape(pen, { shape: "point", color, at: agent.aim }, 1 / side);
    }
    for (const [agent, spot] of spots.values()) {
      const from = earlier.get(agent.id)?.[1] ?? spot;
      const [row, col, room] = spot.map((to, part) => from[part] + (to - from[part]) * progress);
      const [at, radius] = [[row, col], Math.max(room, 4 / side)];
      const { color, shape } = agentStyle(film, agent);
      // On a small cell, the arc would make every shape look round.
      const hasArc = shape === "circle" || radius * side >= 10;
      if (hasArc) {
        disc(pen, at, radius * 1.08, COLORS.ground);
        ring(pen, at, radius * 0.97, color, radius * 0.15, agent.energy / film.mostEnergy);
      }
      token(pen, shape, at, radius * (hasArc ? 0.88 : 1.15), COLORS.ground);
      token(pen, shape, at, radius * (hasArc ? 0.8 : 0.95), color);
      if (agent.id === monitored) ring(pen, at, radius * 1.18, COLORS.ink, 2 / side);
      if (radius * side >= 6) label(pen, agent.id, at, radius * (agent.id > 9 ? 0.9 : 1.15), COLORS.ground);
      if (agent.hasGained) {
        const shoulder = [row - 0.8 * radius, col + 0.8 * radius];
        disc(pen, shoulder, radius * 0.5, COLORS.ground);
        disc(pen, shoulder, radius * 0.38, COLORS.waiting);
      }
    }
  }

  // Each living agent's row, column and radius. Those on one cell share it.
  #spots(frame) {
    const [crowds, spots] = [new Map(), new Map()];
    for (const agent of frame.agents.filter((agent) => !agent.end)) {
      const offset = this.#film.offset(agent.at);
      crowds.set(offset, [...(crowds.get(offset) ?? []), agent]);
    }
    for (const crowd of crowds.values()) {
      const across = Math.ceil(Math.sqrt(crowd.length));
      const down = Math.ceil(crowd.length / across);
      crowd.forEach((agent, index) => {
        const row = agent.at[0] + (Math.floor(index / across) - (down - 1) / 2) / across;
        const col = agent.at[1] + ((index % across) - (across - 1) / 2) / across;
        spots.set(agent.id, [agent, [row, col, Math.min(0.42, 0.6 / across)]]);
      });
    }
    return spots;
  }
}
