// The game as it stood after one round.

/** @import { Board, Content, DrawnSet, Standing } from "./types.js" */
/** @import { Film, Played } from "./film.js" */
import { countUntil, latest, lifeIn, peopleIn, total } from "./helpers.js";

// For trails and prints, a frame holds this many rounds, or fewer if they hold more turns than this.
const [ROUNDS_BACK, TURNS_BACK] = [60, 3000];

/** @implements {Board} */
export class Frame {
  #film;
  #played;
  /** @type {Map<number, Content | null>} */
  #contents = new Map();

  /**
   * @param {Film} film
   * @param {number} round
   */
  static async of(film, round) {
    const back = Math.min(ROUNDS_BACK, Math.ceil(TURNS_BACK / film.head.agents.length));
    const recent = [];
    for await (const played of film.played(Math.max(0, round - back), round)) recent.push(played);
    return new Frame(film, recent);
  }

  /**
   * @param {Film} film
   * @param {Played[]} recent Its own round comes last.
   */
  constructor(film, recent) {
    const played = recent[recent.length - 1];
    const { round, packed, values } = played;
    this.#film = film;
    this.#played = played;
    this.recent = recent;
    this.round = round;
    this.agents = film.head.agents.map((_, index) => film.agentIn(index + 1, played));
    this.standing = /** @type {Standing} */ (latest(film.standings, round));
    /** @type {DrawnSet[]} */
    this.drawings = packed.drawings.map(([agent, name, shapes]) => ({ agent, name: values[name], shapes: values[shapes] }));
    this.news = film.news.slice(countUntil(film.news, round - 1), countUntil(film.news, round));
    this.costs = film.head.costs;
    this.scenes = film.changes.size ? film.opening.slice() : film.opening;
    for (const offset of film.changes.keys()) this.scenes[offset] = film.sceneAt(offset, round);
  }

  get filled() {
    return this.#film.stacks.keys();
  }

  /** @param {number} offset */
  layersAt(offset) {
    return this.#film.layersAt(offset, this.#played);
  }

  /** @param {number} offset */
  contentAt(offset) {
    if (!this.#contents.has(offset)) {
      const layers = this.layersAt(offset);
      const [top, ...below] = layers;
      const content = { top, below: total(below, peopleIn), isAliveBelow: total(below, lifeIn) > 0, depth: layers.length, life: total(layers, lifeIn) };
      this.#contents.set(offset, top ? content : null);
    }
    return this.#contents.get(offset) ?? null;
  }
}
