// A stub for the path assignment. It walks straight at the survivor. Teach it to find a way!
import * as ares from "./ares.mjs";

const game = await ares.connect();

/**
 * The places to enter on the way from `start` to `goal`. Write your search here.
 *
 * This straight line takes no account of costs, and ends before the first deadly cell.
 * @param {ares.Location} start
 * @param {ares.Location} goal
 */
function plan(start, goal) {
  const path = [];
  let at = start;
  while (at !== goal) {
    at = at.step(at.towards(goal));
    const { kind } = game.map.get(at);
    if (kind === ares.Kind.FIRE || kind === ares.Kind.KILLER) break;
    path.push(at);
  }
  return path;
}

const goal = [...game.map].reduce((a, b) => (b.survivors > a.survivors ? b : a)).at;
for await (const turn of game.turns()) {
  const path = plan(turn.at, goal);
  if (turn.at === goal) {
    game.save();
  } else if (path.length > 0) {
    game.move(turn.at.towards(path[0]));
    game.draw.line("plan.path", [turn.at, ...path], "cyan"); // `ares view` shows it.
  } else {
    game.sleep();
  }
}
