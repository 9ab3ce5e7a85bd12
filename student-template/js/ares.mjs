// The ARES SDK: all that an agent needs to play. It speaks the protocol's `json` dialect.
//
//     const game = await ares.connect();
//     for await (const turn of game.turns()) game.move(ares.Direction.NORTH);
//
// In a game, `console.log` goes to the agent's log. Later versions may add fields to records.

import { Buffer } from "node:buffer";
import { Console } from "node:console";
import { once } from "node:events";
import { readSync, writeSync } from "node:fs";
import { createConnection } from "node:net";
import { Readable, Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { isatty } from "node:tty";
import { inspect } from "node:util";

const { console, process } = globalThis;

/** @typedef {(typeof Direction)[keyof typeof Direction]} Direction */
export const Direction = Object.freeze({
  NORTH_WEST: "north_west",
  NORTH: "north",
  NORTH_EAST: "north_east",
  EAST: "east",
  SOUTH_EAST: "south_east",
  SOUTH: "south",
  SOUTH_WEST: "south_west",
  WEST: "west",
  STAY_PUT: "stay_put",
});

/** @typedef {(typeof Kind)[keyof typeof Kind]} Kind An agent dies on a fire or killer cell. */
export const Kind = Object.freeze({
  NORMAL: "normal",
  CHARGING: "charging",
  FIRE: "fire",
  KILLER: "killer",
});

/**
 * Goes when `agents` dig in the same round. Each digger pays `energy`.
 * @typedef {{kind: "rubble", id: number, agents: number, energy: number}} Rubble
 */

/**
 * One person, who is dead at energy 0.
 * @typedef {{kind: "survivor", id: number, energy: number, damage: number, mass: number,
 *   mental: number}} Survivor
 */

/**
 * `count` people, saved by one action. `energy` is their total.
 * @typedef {{kind: "group", id: number, count: number, energy: number}} Group
 */

/**
 * What is known of one cell. The fields after `seen` tell how it was in that round.
 * @typedef {object} Grid
 * @property {Location} at
 * @property {Kind} kind
 * @property {number | null} moveCost The energy that it takes to enter, or null while hidden.
 * @property {number} survivors The briefing's figure, never updated: see `briefing.survivors`.
 * @property {number | null} seen The round of the last turn that showed this cell, if any has.
 * @property {Rubble | Survivor | Group | null} top Null for an empty stack, and for one not seen.
 * @property {readonly number[]} agents The ids of the agents on it, of every team.
 * @property {readonly number[] | null} signals Each layer's life signal, from the top. Only
 *   standing on the cell or observing it gives them.
 */

/**
 * The result of moving, digging or saving. `around` has the neighbours that are on the map,
 * clockwise from the north-west.
 * @typedef {{kind: "surroundings", here: Grid, around: Grid[]}} Surroundings
 */

/**
 * The result of observing: distorted by distance, and null for a place off the map.
 * @typedef {{kind: "observation", grid: Grid | null}} Observation
 */

/** @typedef {{kind: "slept", charged: boolean}} Slept The result of sleeping. */

/**
 * A message of the last round. A broadcast has an empty `to`, and reaches its sender too. `text` is
 * the payload, read as UTF-8.
 * @typedef {{sender: number, to: readonly number[], payload: Buffer, text: string}} Mail
 */

/** @typedef {Surroundings | Observation | Slept} Result */

/**
 * A `Location`, any object with its fields, `[row, col]`, or a `Grid`.
 * @typedef {{row: number, col: number} | readonly number[] | {at: Location}} Place
 */

/** @type {Direction[]} As they lie round an agent, row by row. */
// prettier-ignore
const COMPASS = [
  "north_west", "north", "north_east",
  "west", "stay_put", "east",
  "south_west", "south", "south_east",
];
const KINDS = new Set(Object.values(Kind));
const LAYERS = new Map([
  ["rubble", ["id", "agents", "energy"]],
  ["survivor", ["id", "energy", "damage", "mass", "mental"]],
  ["group", ["id", "count", "energy"]],
]);
const COLORS = "red orange yellow green cyan blue magenta white gray black".split(" ");
const HEADCOUNTS = {
  ambulance: "roles.ambulances",
  brigade: "roles.brigades",
  police: "roles.police",
  centre: "roles.centres",
};
const LINE_BYTES = 65_000; // The kernel takes a line of this length under any rules.
// A report names a kind of cell or of layer by its first letter. The manual's sdk.md has the format.
const REPORT = "map1:";
const REPORTED = new RegExp(
  "^(N,N,N)([ncfk])(~?)(N)(rN,N,N|gN,N,N|sN,N,N,N,N)?(aN(?:,N)*)?(l(?:N(?:,N)*)?)?$" //
    .replaceAll("N", "[0-9]{1,10}"),
);

// Keys of the methods that only this file calls.
const LEARN = Symbol("learn");
const LOOK = Symbol("look");
const TAKE = Symbol("take");

/** A place. (0, 0) is the north-west corner. Each has one object, so `===`, Set and Map work. */
export class Location {
  /** @type {Location[][]} */
  static #made = [];

  /** @param {number} row @param {number} col @returns {Location} */
  static of(row, col) {
    return Location.#made[row]?.[col] ?? new Location(row, col);
  }

  /** @private @param {number} row @param {number} col */
  constructor(row, col) {
    if (!isInt32(row) || !isInt32(col)) {
      throw new TypeError(`(${show(row)}, ${show(col)}) is no place; give a whole row and column`);
    }
    /** @readonly */
    this.row = row;
    /** @readonly */
    this.col = col;
    return ((Location.#made[row] ??= [])[col] ??= Object.freeze(this));
  }

  /** The place one move away, which may be off the map. @param {Direction} direction */
  step(direction) {
    const index = compassIndex(direction);
    return Location.of(this.row + Math.floor(index / 3) - 1, this.col + (index % 3) - 1);
  }

  /** The move that heads for `other`, whatever lies between. @param {Place} other */
  towards(other) {
    const { row, col } = pair(other);
    return COMPASS[4 + 3 * Math.sign(row - this.row) + Math.sign(col - this.col)];
  }

  /**
   * The moves to `other` if nothing is in the way. Ranges and sight are measured so.
   * @param {Place} other
   */
  distance(other) {
    const { row, col } = pair(other);
    return Math.max(Math.abs(row - this.row), Math.abs(col - this.col));
  }

  toString() {
    return `(${this.row}, ${this.col})`;
  }
}

/** @param {any} number */
function isInt32(number) {
  return typeof number === "number" && (number | 0) === number;
}

/** A wrong argument, for its error. @param {unknown} value */
function show(value) {
  return inspect(value, { depth: 1, breakLength: Infinity }).slice(0, 80);
}

/** A place's row and column, which may have fractions. @param {any} at */
function pair(at) {
  if (at instanceof Location) return at;
  if (at?.at instanceof Location) return at.at;
  const given = Array.isArray(at) && at.length === 2 ? at : [at?.row, at?.col];
  const [row, col] = given.map((it) => (it && typeof it === "string" ? Number(it) : it));
  if (Number.isFinite(row) && Number.isFinite(col)) return { row, col };
  throw new TypeError(`${show(at)} is no place; give Location.of(row, col)`);
}

/** @param {Place} at */
function place(at) {
  const { row, col } = pair(at);
  return Location.of(row, col);
}

/** Null, as for a path that was not found, has no places. @param {any} places @returns {Place[]} */
function placesOf(places) {
  if (places === null) return [];
  const all = places?.[Symbol.iterator] ? [...places] : [places];
  return typeof all[0] === "number" ? [all] : all;
}

/** @param {any} direction */
function compassIndex(direction) {
  const index = COMPASS.indexOf(direction?.toLowerCase?.());
  if (index >= 0) return index;
  const advice =
    direction && typeof direction === "object"
      ? "to head for a place, write game.move(turn.at.towards(place))"
      : `choose from ares.Direction.${Object.keys(Direction).join(", ")}`;
  throw new TypeError(`${show(direction)} is no direction; ${advice}`);
}

/** Anything that a rule family tells: a feature of a cell, a badge of the agent, or news. */
export class Fact {
  /** @param {any} told */
  constructor({ type, at, ...values }) {
    /** @readonly @type {string} */
    this.name = type;
    /** @readonly */
    this.at = at ? Location.of(at[0], at[1]) : null;
    /** @readonly @type {Readonly<Record<string, number | string>>} */
    this.values = values;
  }

  /** The number under `key`, if there is one. @param {string} key */
  number(key) {
    const value = this.values[key];
    return typeof value === "number" ? value : null;
  }

  /** The word under `key`, if there is one. @param {string} key */
  word(key) {
    const value = this.values[key];
    return typeof value === "string" ? value : null;
  }
}

/** @param {{facts?: any[]}} told @returns {readonly Fact[]} */
function readFacts({ facts }) {
  return facts ? facts.map((fact) => new Fact(fact)) : [];
}

/** All that the agent is told as its turn starts. */
export class Turn {
  /** @param {any} told @param {Result | null} result */
  constructor(told, result) {
    /** @type {number} */
    this.round = told.round;
    /** @type {number} */
    this.energy = told.energy;
    this.at = Location.of(told.at[0], told.at[1]);
    /** The turn's CPU time and the bank together, if metered. @type {number | null} */
    this.cpuLeftMs = told.cpu_left_ms;
    /** What came of the last action. A family's command has none. */
    this.result = result;
    /** @type {Mail[]} */
    this.mail = told.mail.flatMap(readMail);
    /** What the rule families tell: how the last action went, badges, and what is in sight. */
    this.facts = readFacts(told);
  }

  /** The fact of this name that has no place, such as "tank". @param {string} name */
  badge(name) {
    return this.facts.find((fact) => fact.name === name && !fact.at) ?? null;
  }

  /** Why the last action had no effect, such as "blocked_by_wall", if it was refused. */
  get refused() {
    return this.badge("refused")?.word("why") ?? null;
  }

  /** Fire: what is in the agent's tank, and 0 without one. */
  get water() {
    return this.badge("tank")?.number("water") ?? 0;
  }

  /** Roles: whether the agent has somebody loaded. */
  get carrying() {
    return this.badge("load") !== null;
  }

  /** Roles: the places within earshot from which survivors call for help. */
  get calls() {
    return this.facts.flatMap(({ name, at }) => (name === "call" && at ? [at] : []));
  }
}

/**
 * Each shared pair of letters counts for a key, and its length a little against it.
 * @param {string} typed
 * @param {string} known
 */
function likeness(typed, known) {
  const pairs = [...String(typed).matchAll(/(?=(..))/g)];
  return 4 * pairs.filter(([, pair]) => known.includes(pair)).length - known.length;
}

/** The rules in force, by the keys that `ares rules show` lists, such as "energy.upkeep". */
export class Rules {
  #values;

  /** @param {Record<string, boolean | number | string>} values */
  constructor(values) {
    this.#values = new Map(Object.entries(values));
  }

  /** Any rule, such as `rubble.max_lift`, which is a number or "none". @param {string} key */
  get(key) {
    const value = this.#values.get(key);
    if (value !== undefined) return value;
    const [nearest] = [...this.#values.keys()].sort((a, b) => likeness(key, b) - likeness(key, a));
    throw new RangeError(`${key} is no rule; did you mean ${nearest}?`);
  }

  /** A rule that is a number, such as `energy.max`. @param {string} key */
  number(key) {
    const value = this.get(key);
    if (typeof value === "number") return value;
    throw new TypeError(`the rule ${key} is ${value}, which is no number`);
  }

  /** A rule that is a choice, such as `energy.recharge`. @param {string} key */
  word(key) {
    const value = this.get(key);
    if (typeof value === "string") return value;
    throw new TypeError(`the rule ${key} is ${value}, which is no word`);
  }

  /** A rule that is on or off, such as `briefing.move_costs`. @param {string} key */
  switch(key) {
    const value = this.get(key);
    if (typeof value === "boolean") return value;
    throw new TypeError(`the rule ${key} is ${value}, which is no switch`);
  }
}

// Start of the path finder.

/** @param {any} goal @returns {(grid: Grid) => unknown} */
function goalTest(goal) {
  if (typeof goal === "function") return goal;
  if (!goal || typeof goal !== "object") {
    throw new TypeError(`${show(goal)} is no goal; give a place, or a function of a cell`);
  }
  const places = new Set(placesOf(goal).map(place));
  return (grid) => places.has(grid.at);
}

/** The end of a path under search. */
class Step {
  /** @param {number} spent @param {number} index @param {Step | null} before */
  constructor(spent, index, before) {
    this.spent = spent;
    this.index = index;
    this.before = before;
    /** @type {number} */
    this.moves = before ? before.moves + 1 : 0;
  }

  /** @param {Step} other */
  precedes(other) {
    return (this.spent - other.spent || this.moves - other.moves || this.index - other.index) < 0;
  }
}

/** A binary heap of steps, the best first. */
class Frontier {
  /** @type {Step[]} */
  #heap = [];

  /** @param {Step} step */
  push(step) {
    const heap = this.#heap;
    let hole = heap.length;
    while (hole > 0 && step.precedes(heap[(hole - 1) >> 1])) {
      heap[hole] = heap[(hole - 1) >> 1];
      hole = (hole - 1) >> 1;
    }
    heap[hole] = step;
  }

  pop() {
    const heap = this.#heap;
    const last = heap.pop();
    if (!last || heap.length === 0) return last;
    const best = heap[0];
    let hole = 0;
    for (let child = 1; child < heap.length; child = 2 * hole + 1) {
      if (child + 1 < heap.length && heap[child + 1].precedes(heap[child])) child++;
      if (last.precedes(heap[child])) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = last;
    return best;
  }
}

// End of the path finder.

/** Those of the briefing, and the others as they were when last in sight. */
class Features {
  /** @type {Map<string | null, Fact>} */
  legend = new Map();
  /** @type {Map<number, Fact[]>} By the index of their cell. */
  on = new Map();
  #cols;

  /** @param {readonly Fact[]} briefed @param {number} rows @param {number} cols */
  constructor(briefed, rows, cols) {
    this.#cols = cols;
    this.barred = new Uint8Array(rows * cols);
    for (const fact of briefed) {
      if (fact.name === "feature") this.legend.set(fact.word("kind"), fact);
    }
    this.add(briefed);
  }

  /** @param {readonly Fact[]} facts */
  add(facts) {
    for (const fact of facts) {
      if (!fact.at || !this.legend.has(fact.name)) continue;
      const index = fact.at.row * this.#cols + fact.at.col;
      const others = this.on.get(index)?.filter(({ name }) => name !== fact.name) ?? [];
      this.#set(index, [...others, fact].sort((a, b) => (a.name < b.name ? -1 : 1)));
    }
  }

  /** @param {number} index */
  forget(index) {
    const fixed = this.on.get(index)?.filter(({ name }) => this.legend.get(name)?.number("fixed"));
    if (fixed) this.#set(index, fixed);
  }

  /** @param {number} index @param {Fact[]} here */
  #set(index, here) {
    this.on.set(index, here);
    const blocks = here.some(({ name }) => this.legend.get(name)?.number("blocks"));
    // Smoke burns by the time that a move arrives.
    this.barred[index] = Number(blocks || here.some(({ name }) => name === "smoke"));
  }
}

/**
 * The briefing's map, corrected by all that the agent has seen since. A loop over it gives every
 * cell, row by row.
 */
export class WorldMap {
  /** @type {Grid[]} */
  #grids = [];
  #hasExactCost;
  /** @type {Map<number, number>} The last round in which a fact told of a cell's fire. */
  #fireSeen = new Map();
  #energyToEnter;
  #features;

  /** @param {any} briefing @param {number} upkeep @param {readonly Fact[]} facts */
  constructor(briefing, upkeep, facts) {
    /** @readonly @type {number} */
    this.rows = briefing.rows;
    /** @readonly @type {number} */
    this.cols = briefing.cols;
    this.#features = new Features(facts, this.rows, this.cols);
    this.#hasExactCost = new Uint8Array(this.rows * this.cols);
    this.#energyToEnter = (/** @type {Grid} */ grid) => upkeep + (grid.moveCost ?? 1);
    for (const [index, shown] of briefing.grids.entries()) {
      this.#grids.push({
        at: Location.of(Math.floor(index / this.cols), index % this.cols),
        kind: KINDS.has(shown.kind) ? shown.kind : Kind.NORMAL,
        moveCost: shown.move_cost,
        survivors: shown.survivors,
        seen: null,
        top: null,
        agents: [],
        signals: null,
      });
    }
  }

  /** Whether a place is on the map. @param {Place} at */
  has(at) {
    const { row, col } = pair(at);
    return row >>> 0 === row && col >>> 0 === col && row < this.rows && col < this.cols;
  }

  /** The cell at a place, which must be on the map. @param {Place} at */
  get(at) {
    return this.#grids[this.#index(at)];
  }

  [Symbol.iterator]() {
    return this.#grids.values();
  }

  /**
   * The feature of this kind, such as "door", if one is known to be there.
   * @param {Place} at @param {string} kind
   */
  feature(at, kind) {
    return this.featuresAt(at).find(({ name }) => name === kind) ?? null;
  }

  /** The known features of a cell, by name. @param {Place} at @returns {readonly Fact[]} */
  featuresAt(at) {
    return (at && this.has(at) && this.#features.on.get(this.#index(at))) || [];
  }

  /**
   * All known features of a kind, row by row. Those out of sight are as last seen.
   * @param {string} kind
   */
  features(kind) {
    const isWanted = (/** @type {Fact} */ fact) => fact.name === kind;
    const found = [...this.#features.on].filter(([, here]) => here.some(isWanted));
    return found.sort(([a], [b]) => a - b).flatMap(([, here]) => here.filter(isWanted));
  }

  /** A short text for `game.send`, of each cell that was seen in round `since` or later. */
  report(since = 0) {
    if (!isInt32(since)) {
      throw new TypeError(`${show(since)} is no round; to choose places, use reportOn(places)`);
    }
    return this.reportOn(this.#grids.filter(({ seen }) => seen && seen >= since));
  }

  /**
   * As `report`, of these places. It leaves out those that were never seen.
   * @param {Iterable<Place>} places
   */
  reportOn(places) {
    const cells = [];
    for (const index of placesOf(places).flatMap((at) => (this.has(at) ? this.#index(at) : []))) {
      const { at, kind, moveCost, seen, top, agents, signals } = this.#grids[index];
      if (!seen) continue;
      const figures = top && LAYERS.get(top.kind)?.map((field) => Reflect.get(top, field));
      cells.push(
        `${at.row},${at.col},${seen}${kind[0]}${this.#hasExactCost[index] ? "" : "~"}${moveCost}` +
          (top ? `${top.kind[0]}${figures}` : "") +
          (agents.length > 0 ? `a${agents}` : "") +
          (signals ? `l${signals}` : ""),
      );
    }
    return REPORT + cells.join(" ");
  }

  /**
   * Take in a teammate's report, where it is newer. Any other message gives false.
   * @param {Mail | string | Buffer} report
   */
  merge(report) {
    const text = typeof report === "string" || Buffer.isBuffer(report) ? `${report}` : report?.text;
    if (typeof text !== "string") {
      throw new TypeError(`${show(report)} is no message; merge each mail of turn.mail`);
    }
    if (!text.startsWith(REPORT)) return false;
    // An agent in C may send its NUL.
    for (const cell of text.slice(REPORT.length).replace("\0", " ").split(" ")) {
      const parts = REPORTED.exec(cell);
      if (parts && numbersIn(cell).every(isInt32)) this.#mergeCell(parts);
    }
    return true;
  }

  /** @param {string[]} parts */
  #mergeCell([, head, letter, rough, cost, layer, agents, signals]) {
    const [row, col, round] = numbersIn(head);
    if (!this.has({ row, col }) || round === 0) return;
    const index = row * this.cols + col;
    const grid = (this.#grids[index] = { ...this.#grids[index] });
    const top = layer ? layerOf(layer) : null;
    const [isNewer, isSameTop] = [round > (grid.seen ?? 0), top?.id === grid.top?.id];
    if (isNewer) {
      Object.assign(grid, { seen: round, top, agents: numbersIn(agents) });
      if (!isSameTop) grid.signals = null;
      const kind = Object.values(Kind).find((name) => name[0] === letter);
      if (kind && round > (this.#fireSeen.get(index) ?? 0)) grid.kind = kind;
    }
    // Signals and an exact cost fill a gap even if they are older.
    if (signals && (isNewer || (isSameTop && !grid.signals))) grid.signals = numbersIn(signals);
    if (!this.#hasExactCost[index] && (isNewer || !rough)) grid.moveCost = Number(cost);
    if (!rough) this.#hasExactCost[index] = 1;
  }

  /**
   * The energy to enter these places: each move cost (1 while hidden) plus the upkeep.
   * @param {Iterable<Place>} path
   */
  pathCost(path) {
    if (!path) throw new TypeError(`${path} is no path; test whether a path was found first`);
    let energy = 0;
    for (const at of placesOf(path)) energy += this.#energyToEnter(this.get(at));
    return energy;
  }

  // Start of the path finder.

  /**
   * The places to enter on the way to the goal that is cheapest to reach.
   *
   * The list is empty if `start` is a goal, and null if no goal can be reached. A path never enters
   * a fire or killer cell, smoke, or a feature that blocks. Entering any other cell costs its move
   * cost (1 while hidden) plus the upkeep, unless you pass `cost`, which returns 0 or more, or null
   * to keep out. Ties go to fewer moves, then to the lower row, then to the lower column. `isGoal`
   * tests a cell. It may also be a place, or several.
   * @param {Place} start
   * @param {((grid: Grid) => unknown) | Place | Iterable<Place>} isGoal
   * @param {(grid: Grid) => number | null} [cost]
   * @returns {Location[] | null}
   */
  cheapestPath(start, isGoal, cost = this.#energyToEnter) {
    return this.#search(start, goalTest(isGoal), cost, false);
  }

  /**
   * As `cheapestPath`, but the goal may be a cell to keep out of, such as a blockade's.
   *
   * The goal is the list's last place. When that is the only one, the agent is beside it.
   * @param {Place} start
   * @param {((grid: Grid) => unknown) | Place | Iterable<Place>} isGoal
   * @returns {Location[] | null}
   */
  cheapestApproach(start, isGoal) {
    return this.#search(start, goalTest(isGoal), this.#energyToEnter, true);
  }

  /**
   * The energy of the cheapest path to one place, or null if there is no path.
   * @param {Place} start @param {Place} goal
   */
  costBetween(start, goal) {
    const path = this.cheapestPath(start, place(goal));
    return path && this.pathCost(path);
  }

  /**
   * The cost of the cheapest path to each place that can be reached, from one search.
   * @param {Place} start @param {(grid: Grid) => number | null} [cost]
   * @returns {Map<Location, number>}
   */
  costsFrom(start, cost = this.#energyToEnter) {
    const costs = new Map();
    this.#search(start, () => false, cost, false, costs);
    return costs;
  }

  /**
   * The fewest moves to each place that can be reached, round all that paths keep out of.
   * @param {Place} start
   */
  distancesFrom(start) {
    return this.costsFrom(start, () => 1);
  }

  /**
   * @param {Place} start @param {(grid: Grid) => unknown} isGoal
   * @param {(grid: Grid) => number | null} cost @param {boolean} approach
   * @param {Map<Location, number>} [costs]
   */
  #search(start, isGoal, cost, approach, costs) {
    if (typeof cost !== "function") {
      throw new TypeError(`${show(cost)} is no cost; give a function of a cell`);
    }
    const grids = this.#grids;
    const { barred } = this.#features;
    const reached = new Uint8Array(grids.length);
    const frontier = new Frontier();
    reached[this.#index(start)] = 1;
    frontier.push(new Step(0, this.#index(start), null));
    for (let step = frontier.pop(); step; step = frontier.pop()) {
      if (isGoal(grids[step.index])) return this.#pathTo(step);
      const { at } = grids[step.index];
      costs?.set(at, step.spent);
      const lastRow = Math.min(at.row + 1, this.rows - 1);
      const lastCol = Math.min(at.col + 1, this.cols - 1);
      for (let row = Math.max(at.row - 1, 0); row <= lastRow; row++) {
        for (let col = Math.max(at.col - 1, 0); col <= lastCol; col++) {
          // A cell costs the same from every side, so the first way to reach it is the best.
          const beside = row * this.cols + col;
          if (reached[beside]) continue;
          reached[beside] = 1;
          const grid = grids[beside];
          const open = grid.kind !== Kind.FIRE && grid.kind !== Kind.KILLER && !barred[beside];
          const price = open ? cost(grid) : approach && isGoal(grid) ? 0 : null;
          if (typeof price === "string" || Number.isNaN(price)) {
            throw new TypeError(`the cost function gave ${show(price)}; return a number or null`);
          }
          if (typeof price === "number") frontier.push(new Step(step.spent + price, beside, step));
        }
      }
    }
    return null;
  }

  /** @param {Step} goal */
  #pathTo(goal) {
    const path = [];
    for (let step = goal; step.before; step = step.before) path.push(this.#grids[step.index].at);
    return path.reverse();
  }

  // End of the path finder.

  /** @param {Place} at */
  #index(at) {
    const { row, col } = at instanceof Location ? at : place(at);
    if (row >= 0 && col >= 0 && row < this.rows && col < this.cols) return row * this.cols + col;
    throw new RangeError(`(${row}, ${col}) is off the ${this.rows} x ${this.cols} map`);
  }

  /**
   * A turn lists all that can change within sight, so what it leaves out is gone.
   * @param {Turn} turn @param {Rules} rules
   */
  [LOOK]({ at, facts, round }, rules) {
    if (this.#features.legend.size === 0) return;
    const sight = rules.number("observe.sight");
    const lastRow = Math.min(at.row + sight, this.rows - 1);
    const lastCol = Math.min(at.col + sight, this.cols - 1);
    for (let row = Math.max(at.row - sight, 0); row <= lastRow; row++) {
      for (let col = Math.max(at.col - sight, 0); col <= lastCol; col++) {
        this.#features.forget(row * this.cols + col);
      }
    }
    this.#features.add(facts);
    for (const { name, at: site } of facts) {
      if (!site || !["blaze", "doused", "ashes"].includes(name)) continue;
      const [grid, burns] = [this.get(site), name === "blaze"];
      this.#fireSeen.set(this.#index(site), round);
      if (burns === (grid.kind === Kind.FIRE)) continue;
      this.#grids[this.#index(site)] = { ...grid, kind: burns ? Kind.FIRE : Kind.NORMAL };
    }
  }

  /**
   * @param {any} view @param {number} round @param {number[] | null} signals @param {boolean} exact
   * @returns {Grid}
   */
  [LEARN](view, round, signals, exact) {
    const index = view.at[0] * this.cols + view.at[1];
    const old = this.#grids[index];
    const top = view.top && LAYERS.has(view.top.kind) ? view.top : null;
    if (exact) this.#hasExactCost[index] = 1;
    return (this.#grids[index] = {
      at: old.at,
      kind: KINDS.has(view.kind) ? view.kind : old.kind,
      moveCost: !exact && this.#hasExactCost[index] ? old.moveCost : view.move_cost,
      survivors: old.survivors,
      seen: round,
      top,
      agents: view.agents,
      // Earlier signals describe the stack for as long as the same layer is on top.
      signals: signals ?? (top?.id === old.top?.id ? old.signals : null),
    });
  }
}

/** The numbers in a part of a report. */
function numbersIn(text = "") {
  return Array.from(text.match(/[0-9]+/g) ?? [], Number);
}

/** @param {string} text A report's layer, such as "r256,2,10". @returns {Grid["top"]} */
function layerOf(text) {
  const [kind, fields] = [...LAYERS].filter(([name]) => name[0] === text[0])[0];
  const figures = numbersIn(text).map((figure, index) => [fields[index], figure]);
  return Object.fromEntries([["kind", kind], ...figures]);
}

/**
 * Draws on the viewer's map, for your eyes only. It is `game.draw`.
 *
 * Each shape goes into a set with a dotted name, such as "plan.path". What a turn draws in a set
 * replaces all that the set held, and stays until a later turn draws in it or clears it. Places may
 * have fractions. A color is "#rrggbb", or one of red, orange, yellow, green, cyan, blue, magenta,
 * white, gray and black.
 */
export class Easel {
  /** @type {Map<string, string[]>} */
  #sets = new Map();

  /** A dot. @param {string} name @param {Place} at */
  point(name, at, color = "white") {
    this.#add(name, "point", color, `"at":${point(at)}`);
  }

  /** A line through all of `points`. @param {string} name @param {Iterable<Place>} points */
  line(name, points, color = "white") {
    this.#add(name, "line", color, `"points":[${placesOf(points).map(point)}]`);
  }

  /**
   * A ring, with its radius in cells.
   * @param {string} name @param {Place} at @param {number} radius
   */
  circle(name, at, radius, color = "white") {
    this.#add(name, "circle", color, `"at":${point(at)},"radius":${measure(radius)}`);
  }

  /** A closed shape with these corners. @param {string} name @param {Iterable<Place>} points */
  polygon(name, points, color = "white") {
    this.#add(name, "polygon", color, `"points":[${placesOf(points).map(point)}]`);
  }

  /** A tint over one cell. @param {string} name @param {Place} at */
  fill(name, at, color = "white") {
    this.#add(name, "fill", color, `"at":${point(at)}`);
  }

  /** A label. @param {string} name @param {Place} at @param {string} text */
  text(name, at, text, color = "white") {
    this.#add(name, "text", color, `"at":${point(at)},"text":${quote(String(text))}`);
  }

  /** Empty a set, of this turn's shapes too. @param {string} name */
  clear(name) {
    this.#shapes(name).length = 0;
  }

  /** @param {string} name @param {string} shape @param {string} color @param {string} rest */
  #add(name, shape, color, rest) {
    if (!COLORS.includes(color) && !/^#[0-9a-f]{6}$/i.test(color)) {
      throw new RangeError(`${show(color)} is no color; write #rrggbb or ${COLORS.join(", ")}`);
    }
    this.#shapes(name).push(`{"shape":"${shape}","color":"${color}",${rest}}`);
  }

  /** @param {string} name */
  #shapes(name) {
    let shapes = this.#sets.get(name);
    if (shapes) return shapes;
    if (typeof name !== "string" || name.length > 64 || !/^[\w-]+(\.[\w-]+)*$/.test(name)) {
      const advice = "write up to 64 letters, digits, _ and -, with dots between the parts";
      throw new RangeError(`${show(name)} is no name for a set; ${advice}`);
    }
    this.#sets.set(name, (shapes = []));
    return shapes;
  }

  /**
   * The turn's sets that fit beside `answer`. A longer line would lose its action too.
   * @param {string} answer
   */
  [TAKE](answer) {
    if (this.#sets.size === 0) return "";
    let room = LINE_BYTES - Buffer.byteLength(answer);
    const kept = [];
    for (const [name, shapes] of this.#sets) {
      const drawn = `"${name}":[${shapes}]`;
      const bytes = Buffer.byteLength(drawn);
      if (bytes < room) {
        kept.push(drawn);
        room -= bytes + 1;
      } else {
        console.error(`[ares] ${name} was dropped: too much was sent or drawn`);
      }
    }
    this.#sets.clear();
    return `,"drawings":{${kept}}`;
  }
}

/** @param {Place} at */
function point(at) {
  const { row, col } = pair(at);
  return `[${measure(row)},${measure(col)}]`;
}

/** Six digits are enough, and keep the line short. @param {number} grids */
function measure(grids) {
  if (Number.isFinite(grids)) return Number.isInteger(grids) ? grids : Number(grids.toPrecision(6));
  throw new RangeError(`cannot draw with ${show(grids)}, which is no finite number`);
}

/** Going through UTF-8 mends half an emoji, which the kernel would refuse. @param {string} text */
function quote(text) {
  return JSON.stringify(Buffer.from(text).toString());
}

/** SplitMix64, since `Math.random` takes no seed. @param {bigint} state */
function seededRandom(state) {
  return () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let bits = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return Number((bits ^ (bits >> 31n)) >> 11n) / 2 ** 53;
  };
}

/** One agent's side of a game, made by `connect`. Of a turn's actions, the last one counts. */
export class Game {
  #link;
  #action = "null";
  /** @type {string[]} */
  #replaced = [];
  /** @type {string[]} */
  #messages = [];
  /** @type {Error | null} Made where the turn's command was given, so that it names that line. */
  #refusal = null;

  /** @param {Link} link @param {any} welcome */
  constructor(link, { id, at, energy, briefing }) {
    this.#link = link;
    /** @readonly @type {number} */
    this.id = id;
    /** Where the agent stands in round 1. @readonly */
    this.start = place(at);
    /** @readonly @type {number} */
    this.startEnergy = energy;
    /**
     * The ids of the agent's team, its own included. It is final once the turns begin.
     * @type {readonly number[]}
     */
    this.team = briefing.team;
    /** @readonly */
    this.rules = new Rules(briefing.rules);
    /** What the rule families add to the briefing. @readonly */
    this.facts = readFacts(briefing);
    /** @readonly */
    this.map = new WorldMap(briefing, this.rules.number("energy.upkeep"), this.facts);
    const member = this.facts.find((fact) => fact.name === "member" && fact.number("id") === id);
    /** Roles: "ambulance", "brigade", "police" or "centre". Null under other rules. @readonly */
    this.role = member?.word("role") ?? null;
    /** Like `Math.random`, but a game on the same seed plays the same again. @readonly */
    this.random = seededRandom(BigInt(process.env.ARES_SEED || id));
    /** Shows on the viewer's map what the agent has in mind. @readonly */
    this.draw = new Easel();
  }

  /**
   * Each turn, until the agent dies or the game ends. A turn ends with the loop's body.
   * @returns {AsyncGenerator<Turn, void, void>}
   */
  async *turns() {
    try {
      for (let told; (told = await this.#link.hear()); ) {
        if (told.type === "team") this.team = told.team;
        // A refused line does not end the turn, so waiting for the next would hang.
        if (told.type === "unknown") throw refusal(this.#refusal ?? new Error(), told.reason);
        if (told.type !== "turn") continue;
        this.#refusal = null;
        yield this.#readTurn(told);
        let answer = `"action":${this.#action},"messages":[${this.#messages}]`;
        if (this.#replaced.length > 0) answer += `,"replaced":[${this.#replaced.splice(0)}]`;
        this.#link.say(`{${answer}${this.draw[TAKE](answer)}}`);
        this.#action = "null";
        this.#messages = [];
      }
    } finally {
      this.#link.release();
    }
  }

  /**
   * Enter a neighbouring cell, at its move cost. STAY_PUT just shows the surroundings.
   * @param {Direction} direction
   */
  move(direction) {
    this.#act(`{"type":"move","direction":"${COMPASS[compassIndex(direction)]}"}`);
  }

  /** Dig at the rubble on top of this cell's stack. */
  dig() {
    this.#act('{"type":"dig"}');
  }

  /** Take out the survivor or group on top of this cell's stack. */
  save() {
    this.#act('{"type":"save"}');
  }

  /** Recharge, where the rule `energy.recharge` allows it. */
  sleep() {
    this.#act('{"type":"sleep"}');
  }

  /** Look at any cell from afar. @param {Place} at */
  observe(at) {
    const { row, col } = place(at);
    this.#act(`{"type":"observe","at":[${row},${col}]}`);
  }

  /**
   * Give any rule family's command as the action. See `Turn.refused` for how it went.
   * @param {string} name
   * @param {Place | null} [at]
   * @param {Record<string, number | string>} [values]
   */
  command(name, at, values) {
    if (typeof name !== "string") {
      throw new TypeError(`${show(name)} is no command; give its name, such as "refill"`);
    }
    const isValue = (/** @type {unknown} */ value) => typeof value === "string" || isInt32(value);
    const given = Object.values(values ?? {}).filter((value) => value !== undefined);
    if (typeof (values ?? {}) !== "object" || !given.every(isValue)) {
      throw new TypeError(`${show(values)} is no object with whole numbers and words`);
    }
    const site = at === undefined || at === null ? null : place(at);
    this.#act(JSON.stringify({ type: name, ...(site && { at: [site.row, site.col] }), ...values }));
    this.#refusal = new Error(); // Only ARES knows the commands of these rules.
  }

  /** Fire: put water on a cell within the rule `fire.range`. @param {Place} at */
  extinguish(at) {
    this.command("extinguish", place(at));
  }

  /** Fire: take water into the tank. */
  refill() {
    this.command("refill");
  }

  /** Roles: an ambulance takes up a survivor from the top of this cell's stack. */
  load() {
    this.command("load");
  }

  /** Roles: an ambulance sets its survivor down, which at a refuge is the rescue. */
  unload() {
    this.command("unload");
  }

  /** Roles: the police work at a blockade beside them. @param {Place} at */
  clear(at) {
    this.command("clear", place(at));
  }

  /** Dungeon: strike at a hunter. @param {Place} at */
  attack(at) {
    this.command("attack", place(at));
  }

  /** Survey: show any cell in full to the team, for the next few rounds. @param {Place} at */
  scan(at) {
    this.command("scan", place(at));
  }

  /** Roles: those of `team` who have this role. @param {string} role */
  teammates(role) {
    // The briefing's members lack those who connect later, but roles go by place in the team.
    let first = 0;
    for (const [name, key] of Object.entries(HEADCOUNTS)) {
      const count = this.role ? this.rules.number(key) : 0;
      if (name === role) return this.team.slice(first, first + count);
      first += count;
    }
    throw new RangeError(`${role} is no role; choose from ${Object.keys(HEADCOUNTS).join(", ")}`);
  }

  /**
   * Send mail to the agents `to`, or without it to all in reach. It arrives next round.
   *
   * Where the rule `communication.cost` is "action", this is an action like any other.
   * @param {string | Uint8Array} payload
   * @param {Iterable<number> | number | null} [to]
   */
  send(payload, to) {
    if (typeof payload !== "string" && !(payload instanceof Uint8Array)) {
      const advice = "send JSON.stringify(value), and read it with JSON.parse(mail.text)";
      throw new TypeError(`${show(payload)} is no string or Uint8Array; ${advice}`);
    }
    const isForAll = to === undefined || to === null;
    const ids = isForAll ? [] : Symbol.iterator in Object(to) ? Array.from(Object(to)) : [to];
    if (!ids.every((id) => isInt32(id) && id >= 0)) {
      throw new TypeError(`${show(to)} is no id or list of ids; choose from game.team`);
    }
    if (!isForAll && ids.length === 0) return; // The protocol would take it for a broadcast.
    const body =
      typeof payload === "string"
        ? quote(payload)
        : `{"hex":"${Buffer.from(payload).toString("hex")}"}`;
    this.#messages.push(`{"to":[${ids}],"payload":${body}}`);
    if (this.rules.get("communication.cost") === "action") this.#act("null");
  }

  /** ARES hears of the first few actions that are replaced, to log them. @param {string} action */
  #act(action) {
    const isLost = this.#action !== "null" && this.#action !== action;
    if (isLost && this.#replaced.length < 4) this.#replaced.push(this.#action);
    this.#action = action;
  }

  /** @param {any} told @returns {Turn} */
  #readTurn(told) {
    const turn = new Turn(told, this.#readResult(told.result, told.round));
    this.map[LOOK](turn, this.rules);
    return turn;
  }

  /** @param {any} told @param {number} round @returns {Result | null} */
  #readResult(told, round) {
    switch (told?.type) {
      case "move":
      case "dig":
      case "save": {
        const around = [];
        for (const view of told.around) around.push(this.map[LEARN](view, round, null, true));
        const here = this.map[LEARN](told.here, round, told.signals, true);
        return { kind: "surroundings", here, around };
      }
      case "observe": {
        const grid = told.grid && this.map[LEARN](told.grid, round, told.signals, false);
        return { kind: "observation", grid };
      }
      case "sleep":
        return { kind: "slept", charged: told.charged };
      default:
        return null;
    }
  }
}

/** @param {Error} error @param {string} reason */
function refusal(error, reason) {
  error.message = `ARES refused what this agent sent: ${reason}`;
  error.stack = error.stack?.replace(/.*/, () => String(error));
  return error;
}

/** @param {any} told @returns {Mail[]} None for a payload in a form that is unknown here. */
function readMail({ from, to, payload: body }) {
  const isText = typeof body === "string";
  if (!isText && typeof body?.hex !== "string") return [];
  const payload = isText ? Buffer.from(body) : Buffer.from(body.hex, "hex");
  return [{ sender: from, to, payload, text: isText ? body : payload.toString() }];
}

/** JSON lines to and from the kernel. A kernel that hangs up has ended the game. */
class Link {
  #read;
  #write;
  #unread = "";
  #over = false;

  /**
   * @param {() => string | null | Promise<string | null>} read More input, or null at its end.
   * @param {(text: string) => void} write
   * @param {() => void} release Lets the process exit while the kernel is still there.
   */
  constructor(read, write, release = () => {}) {
    this.#read = read;
    this.#write = write;
    this.release = release;
  }

  /** @param {string} line */
  say(line) {
    this.#write(`${line}\n`);
  }

  /** @returns {Promise<any>} The next object, or null once the game is over for this agent. */
  async hear() {
    while (!this.#over) {
      const end = this.#unread.indexOf("\n");
      if (end < 0) {
        const more = await this.#read();
        if (more === null) break;
        this.#unread += more;
        continue;
      }
      const told = parse(this.#unread.slice(0, end));
      this.#unread = this.#unread.slice(end + 1);
      if (told?.type === "death" || told?.type === "disconnect") break;
      if (told) return told;
    }
    this.#over = true;
    return null;
  }
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/**
 * Waits for a read or write on a pipe, and gives its count of bytes: 0 if the other end is closed.
 * Node's streams would cost more CPU, and leave the log unwritten when an agent crashes.
 * @param {() => number} transfer
 */
function blocking(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code === "EPIPE" || code === "ECONNRESET" || code === "EOF") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** @param {number} descriptor @param {Uint8Array} bytes */
function writeAll(descriptor, bytes) {
  for (let done = 0; done < bytes.length; ) {
    const count = blocking(() => writeSync(descriptor, bytes, done));
    if (count === 0) return;
    done += count;
  }
}

let hasPipes = false;

/** Keep the real stdin and stdout for the protocol. The agent gets no input, and its log. */
function claimPipes() {
  if (hasPipes) return;
  hasPipes = true;
  const nothing = new Readable({
    read() {
      console.error(
        "[ares] process.stdin is empty: an agent has no keyboard in a game. To debug, start the " +
          "agent yourself under `ares run --team FOLDER --attach ID`.",
      );
      this.push(null);
    },
  });
  Object.defineProperty(process, "stdin", { value: nothing, configurable: true });
  const log = new Writable({
    write(bytes, _encoding, done) {
      writeAll(2, bytes);
      done();
    },
  });
  for (const name of ["stdout", "stderr"]) {
    Object.defineProperty(process, name, { value: log, configurable: true });
  }
  Object.assign(console, new Console(log));
}

const ADDRESS = process.env.ARES_CONNECT;
// If ARES started this process, even a print before `connect` must stay out of the protocol.
if (process.env.ARES_SCRATCH && !ADDRESS) claimPipes();

/** @param {string} advice @returns {never} */
function quit(advice, status = 1) {
  console.error(advice);
  return process.exit(status);
}

function pipes() {
  if (isatty(0)) quit("An agent needs a game. Start one with: ares run --team FOLDER");
  claimPipes();
  writeAll(1, Buffer.from("\n")); // Ends any half line that was printed before the import.
  const buffer = Buffer.alloc(65_536);
  const decoder = new StringDecoder();
  const read = () => {
    const count = blocking(() => readSync(0, buffer, 0, buffer.length, null));
    return count ? decoder.write(buffer.subarray(0, count)) : null;
  };
  return new Link(read, (text) => writeAll(1, Buffer.from(text)));
}

/** @param {string} address */
async function dial(address) {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
  if (!host || Number(port) > 65_535) {
    quit(`ARES_CONNECT is '${address}'; write HOST:PORT, such as localhost:6001`);
  }
  // Node 18 tries only a name's first address unless asked, and `localhost` may have two.
  const socket = createConnection({ host, port: Number(port), autoSelectFamily: true });
  const advice = `start \`ares run --listen ${port}\` first`;
  await once(socket, "connect").catch((error) =>
    quit(`cannot reach ARES at ${address} (${error.code}); ${advice}`),
  );
  socket.setNoDelay().setEncoding("utf8");
  socket.on("error", () => {}); // The next read finds that the game is over.
  const chunks = socket[Symbol.asyncIterator]();
  const read = () => chunks.next().then(({ value }) => value ?? null, () => null);
  return new Link(read, (text) => socket.write(text), () => socket.unref());
}

/** Join the game: over the pipes of `ares run`, or at ARES_CONNECT=HOST:PORT if that is set. */
export async function connect() {
  const link = ADDRESS ? await dial(ADDRESS) : pipes();
  const team = ADDRESS && process.env.ARES_TEAM;
  link.say(JSON.stringify({ connect: team ? { team } : {} }));
  for (let told; (told = await link.hear()); ) {
    if (told.type === "welcome") return new Game(link, told);
    if (told.type === "unknown") throw new Error("this agent is in a game already; connect once");
  }
  return quit("The game ended before this agent had joined it.", 0);
}
