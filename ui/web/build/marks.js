// What only the builder draws on a map: start places, warnings, the axes of symmetry and a box.

/** @import { Place } from "../../../page/web/types.js" */
/** @import { Pen } from "../../../page/web/paint.js" */
/** @import { World } from "./session.js" */
import { disc, label, line, ring, sample } from "../../../page/web/paint.js";
import { COLORS, teamColor } from "../../../page/web/palette.js";

/**
 * A ring, which leaves the cell in sight. A place that is kept for a team has its number.
 * @param {Pen} pen
 * @param {Place} at
 * @param {number} side A cell's, in pixels.
 * @param {number} [team]
 */
function drawStart(pen, at, side, team) {
  const [radius, width, color] = [Math.max(0.38, 4 / side), Math.max(0.08, 2 / side), team ? teamColor(team) : COLORS.ink];
  ring(pen, at, radius, COLORS.ground, 1.8 * width);
  ring(pen, at, radius, color, width);
  if (team) label(pen, team, [at[0] + 0.28, at[1] - 0.3], 0.4, color, COLORS.ground);
}

/**
 * @param {Pen} pen
 * @param {Place} at
 * @param {number} radius
 */
function drawWarning(pen, at, radius) {
  disc(pen, at, radius, COLORS.waiting);
  label(pen, "!", at, 1.6 * radius, COLORS.ground);
}

export const startIcon = () => sample((pen) => drawStart(pen, [0, 0], 30));
export const warningIcon = () => sample((pen) => drawWarning(pen, [0, 0], 0.38));

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {{ side: number, symmetry: string, box: [Place, Place] | null }} shown
 */
export function drawMarks(pen, { view, film }, { side, symmetry, box }) {
  const [bottom, right] = [film.head.rows - 0.5, film.head.cols - 0.5];
  const [middle, centre] = [(bottom - 0.5) / 2, (right - 0.5) / 2];
  const dashed = (/** @type {Place[]} */ ...points) => line(pen, points, COLORS.accent, 2 / side, [6 / side, 6 / side]);
  if (["left_right", "both"].includes(symmetry)) dashed([-0.5, centre], [bottom, centre]);
  if (["top_bottom", "both"].includes(symmetry)) dashed([middle, -0.5], [middle, right]);
  if (symmetry === "half_turn") ring(pen, [middle, centre], 7 / side, COLORS.accent, 2 / side);
  for (const [at, { team }] of view.starts) drawStart(pen, at, side, Number(team));
  for (const [at] of view.warnings) if (at) drawWarning(pen, [at[0] - 0.3, at[1] - 0.3], Math.max(0.18, 6 / side));
  if (!box) return;
  const [[top, low], [left, far]] = [0, 1].map((part) => box.map((at) => at[part]).sort((one, other) => one - other));
  pen.fillStyle = `${COLORS.accent}60`;
  pen.fillRect(left - 0.5, top - 0.5, far - left + 1, low - top + 1);
}
