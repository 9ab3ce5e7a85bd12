// A starter agent. It works alone, so most heavy rubble stays put. Teach it to cooperate!
import * as ares from "./ares.mjs";

const game = await ares.connect();
const { map, rules } = game;
/** @type {Set<ares.Location>} */
const givenUp = new Set();
let recharging = false;
// Distortion makes empty cells look occupied, so small figures on the map mean nothing.
let noise = 0;
if (rules.word("briefing.survivors") === "life_energy") {
  const largest = [...map].reduce((most, grid) => Math.max(most, grid.survivors), 0);
  noise = Math.floor((largest * rules.number("briefing.distortion_percent")) / 100);
}

/** @param {ares.Turn} turn */
function think(turn) {
  const here = map.get(turn.at);
  game.draw.clear("plan.path");
  game.draw.clear("plan.goal");
  if (turn.refused) givenUp.add(turn.at); // Some rules leave this work to another role.
  // Break off work at a tenth of the most energy, and go back to it at a quarter.
  recharging = turn.energy < Math.floor(rules.number("energy.max") / (recharging ? 4 : 10));
  if (recharging && recharge(turn)) return;
  if (!canPay(turn, rules.number("energy.action"))) {
    game.sleep();
  } else if (here.seen !== turn.round) {
    game.move(ares.Direction.STAY_PUT); // Look round: sleep shows nothing.
  } else if (!(isPromising(here) && work(turn, here))) {
    if (!walk(turn, map.cheapestPath(turn.at, isPromising))) game.sleep();
  }
}

/** @param {ares.Grid} grid */
function isPromising(grid) {
  if (givenUp.has(grid.at) || (grid.seen !== null && grid.top === null)) return false;
  if (grid.top?.kind === "survivor" || grid.top?.kind === "group") return true;
  return grid.signals ? grid.signals.some((signal) => signal > 0) : grid.survivors > noise;
}

/** Save or dig, if that can be done here. @param {ares.Turn} turn @param {ares.Grid} here */
function work(turn, here) {
  const teammates = here.agents.filter((agent) => game.team.includes(agent)).length;
  if (here.top?.kind !== "rubble") {
    game.save();
  } else if (here.top.agents <= teammates && canPay(turn, here.top.energy)) {
    game.dig();
  } else {
    // This is the place to call for help, with game.send(). Answers come in turn.mail.
    givenUp.add(here.at);
    return false;
  }
  return true;
}

/** Sleep, or head for a charging cell, if there is one in reach. @param {ares.Turn} turn */
function recharge(turn) {
  if (rules.word("energy.recharge") !== "anywhere") {
    const path = map.cheapestPath(turn.at, (grid) => grid.kind === ares.Kind.CHARGING);
    if (path?.length !== 0) return walk(turn, path);
  }
  game.sleep();
  return true;
}

/**
 * Take the first step of a path, if there is one and it would not be the last.
 * @param {ares.Turn} turn
 * @param {ares.Location[] | null} path
 */
function walk(turn, path) {
  if (!path?.length) return false;
  const goal = path[path.length - 1];
  if (!canPay(turn, map.get(path[0]).moveCost ?? 0)) {
    givenUp.add(goal);
    return false;
  }
  game.move(turn.at.towards(path[0]));
  // `ares view` shows drawings on the map, as things stand after this move.
  game.draw.line("plan.path", path, "cyan");
  game.draw.circle("plan.goal", goal, 0.45, "yellow");
  return true;
}

/** @param {ares.Turn} turn @param {number} energy */
function canPay(turn, energy) {
  return turn.energy > energy + rules.number("energy.upkeep");
}

for await (const turn of game.turns()) think(turn);
