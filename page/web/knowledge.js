// The world as one agent has been told it: its first map, and each cell as it last saw it.

/** @import { Board, Briefing, Layer, Place, Scene } from "./types.js" */
/** @import { Film, Played } from "./film.js" */
import { sceneLook } from "./ground.js";
import { total } from "./helpers.js";

/** @typedef {{round: number, cost: number, top: Layer | undefined, signals?: number[], isObserved?: boolean}} Sighting */

/** @implements {Board} */
export class Knowledge {
  round = -1;
  /** @type {Map<number, Sighting>} By offset. */
  sightings = new Map();
  /** @type {Map<number, number>} By offset, the last round in which a cell's features were in sight. */
  inSight = new Map();
  /** @type {Scene[]} */
  scenes = [];
  /** @type {number[]} */
  costs = [];
  /** @type {number[]} */
  filled = [];
  #film;
  /** @type {Played | undefined} The last round that it has learnt of. */
  #played;

  /**
   * Null where the film lacks the agent's map. It goes on from `earlier` if it can.
   * @param {Film} film
   * @param {number} agent
   * @param {number} round
   * @param {Knowledge | null} earlier
   */
  static async of(film, agent, round, earlier) {
    const isSame = earlier?.agent === agent;
    const briefing = isSame ? earlier.briefing : await film.briefing(agent);
    if (!briefing) return null;
    const known = new Knowledge(film, agent, briefing);
    if (isSame && earlier.round <= round) {
      [known.round, known.sightings, known.inSight] = [earlier.round, new Map(earlier.sightings), new Map(earlier.inSight)];
      known.#played = earlier.#played;
    }
    for await (const played of film.played(known.round + 1, round)) known.#learn(played);
    known.#drawUp();
    return known;
  }

  /**
   * @param {Film} film
   * @param {number} agent
   * @param {Briefing} briefing
   */
  constructor(film, agent, briefing) {
    this.#film = film;
    this.agent = agent;
    this.briefing = briefing;
  }

  get seen() {
    return new Set([...this.sightings.keys(), ...this.inSight.keys()]);
  }

  /** @param {Played} played */
  #learn(played) {
    const [film, { round }] = [this.#film, played];
    const { at, told, end } = film.agentIn(this.agent, played);
    this.round = round;
    this.#played = played;
    if (film.head.sight !== null && !end) {
      for (const offset of this.#square(at, film.head.sight)) this.inSight.set(offset, round);
    }
    if (told?.observed) {
      const { at, cost, top } = told.observed;
      this.sightings.set(film.offset(at), { round, cost, top: top ?? undefined, signals: told.signals, isObserved: true });
    } else if (told) {
      for (const offset of this.#square(at, film.head.reach)) {
        const signals = offset === film.offset(at) ? told.signals : undefined;
        this.sightings.set(offset, { round, cost: film.head.costs[offset], top: film.layersAt(offset, played)[0], signals });
      }
    }
  }

  /**
   * @param {Place} middle
   * @param {number} reach
   */
  *#square([row, col], reach) {
    const { rows, cols } = this.#film.head;
    for (let down = Math.max(0, row - reach); down <= Math.min(rows - 1, row + reach); down++) {
      for (let across = Math.max(0, col - reach); across <= Math.min(cols - 1, col + reach); across++) yield down * cols + across;
    }
  }

  #drawUp() {
    const film = this.#film;
    /** @type {Map<string, Scene>} */
    const mixed = new Map();
    this.scenes = film.opening.map((_, offset) => {
      const [sighted, seen] = [this.inSight.get(offset), this.sightings.get(offset)?.round];
      const [scene, { kind }] = [film.sceneAt(offset, sighted ?? 0), film.sceneAt(offset, seen ?? 0)];
      const features = scene.features.filter(({ type }) => sighted !== undefined || film.looks[type].briefed);
      if (kind === scene.kind && features.length === scene.features.length) return scene;
      const key = JSON.stringify([kind, features]);
      if (!mixed.has(key)) mixed.set(key, { kind, features, look: sceneLook({ kind, features }, film.looks) });
      return /** @type {Scene} */ (mixed.get(key));
    });
    this.costs = this.briefing.costs.map((cost, offset) => this.sightings.get(offset)?.cost ?? cost);
    this.filled = [...this.costs.keys()].filter((offset) => this.briefing.figures[offset] > 0 || this.topAt(offset));
  }

  /**
   * Null where it knows that nothing lies on the cell, and undefined where it does not know.
   * @param {number} offset
   */
  topAt(offset) {
    if (this.#film.head.hasPublicTops && this.#played) return this.#film.layersAt(offset, this.#played)[0] ?? null;
    return this.sightings.has(offset) ? (this.sightings.get(offset)?.top ?? null) : undefined;
  }

  /** @param {number} offset */
  contentAt(offset) {
    const [seen, figure] = [this.sightings.get(offset), this.briefing.figures[offset]];
    const top = this.topAt(offset);
    if (top === null) return null;
    const suspects = seen?.signals ? seen.signals.slice(1).some(Boolean) : figure > this.briefing.noise;
    return {
      top,
      below: suspects ? /** @type {const} */ ("?") : 0,
      isAliveBelow: true,
      depth: seen?.signals?.length ?? 0,
      life: seen?.signals ? total(seen.signals, (signal) => signal) : figure,
    };
  }
}
