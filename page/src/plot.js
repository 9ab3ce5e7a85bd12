// Each team's rescues over time, or its score where other events win points too, with a mark for each death and overrun.

import { surface } from "./dom.js";
import { greatest } from "./film.js";
import { COLORS, teamColor } from "./palette.js";

export function drawPlot(canvas, film, round) {
  const { pen, width, height, rem } = surface(canvas);
  const [measure, title] = film.hasBonus ? ["scores", "The score of"] : ["rescues", "People taken out by"];
  const most = greatest(film.standings, ([, standing]) => Math.max(...standing[measure]));
  const floor = height - 7;
  const x = (when) => (width * when) / Math.max(1, film.rounds);
  const y = (figure) => floor - ((floor - 4) * figure) / Math.max(1, most);
  film.teams.forEach((_, team) => {
    const line = new Path2D();
    let level = floor;
    for (const [from, standing] of film.standings) {
      line.lineTo(x(from), level);
      level = y(standing[measure][team]);
      line.lineTo(x(from), level);
    }
    line.lineTo(width, level);
    Object.assign(pen, { strokeStyle: teamColor(team + 1), fillStyle: `${teamColor(team + 1)}22`, lineWidth: 2 });
    pen.stroke(line);
    line.lineTo(width, floor);
    pen.fill(line);
  });
  for (const [moment, color] of [["overrun", COLORS.waiting], ["death", COLORS.bad]]) {
    pen.fillStyle = color;
    for (const left of new Set(film.moments[moment].map((when) => Math.round(x(when))))) {
      pen.fillRect(left - 1.5, floor + 2, 3, 5);
    }
  }
  pen.fillStyle = `${COLORS.ground}80`;
  pen.fillRect(x(round), 0, width, floor + 1);
  pen.fillStyle = COLORS.ink;
  pen.fillRect(Math.min(x(round), width - 1), 0, 1, height);
  Object.assign(pen, { font: `${0.85 * rem}px system-ui, sans-serif`, fillStyle: COLORS.quiet, textAlign: "right" });
  pen.fillText(`${title} each team, 0 to ${most}`, width - 8, floor - 5);
}
