// A game, put together from its pieces. It grows while a live game goes on.

/** @import { Agent, Briefing, Chunk, FeatureLook, Head, Layer, News, PackedRound, Piece, Place, Sample, Scene, Standing, Summary } from "./types.js" */
import { sceneLook } from "./ground.js";
import { countUntil, latest, peopleIn, place } from "./helpers.js";

const CHUNKS_KEPT = 8;

/** @typedef {{round: number, packed: PackedRound, values: any[]}} Played One round, as its chunk holds it. */
/** @typedef {{round: number, weakening: number, layers: Layer[]}} StackVersion */

/** It sends the event "grown" after each piece. */
export class Film extends EventTarget {
  /** The first piece brings it. */
  head = /** @type {Head} */ ({});
  rounds = 0;
  /** @type {string | null} */
  ending = null;
  /** @type {Record<string, FeatureLook>} */
  looks = {};
  /** @type {Scene[]} */
  scenes = [];
  /** @type {Map<number, {round: number, scene: Scene}[]>} By offset. */
  changes = new Map();
  /** @type {Map<number, {versions: StackVersion[], removals: {round: number}[]}>} By offset. */
  stacks = new Map();
  /** @type {Standing[]} */
  standings = [];
  /** @type {News[]} */
  news = [];
  /** @type {Sample[]} */
  samples = [];
  /** @type {[number, string][]} Each set that an agent has drawn. */
  sets = [];
  /** @type {string[]} The badges that agents have gained in play. */
  gains = [];
  /** @type {string[]} */
  roles = [];
  /** @type {Scene[]} By offset. */
  opening = [];
  /** @type {Map<number, {round: number, why: string}>} */
  #ends = new Map();
  /** @type {{round: number, load: () => Promise<Chunk>}[]} Each with its first round. */
  #chunks = [];
  /** @type {Map<number, Promise<Chunk>>} */
  #loaded = new Map();
  /** @type {Map<number | null, () => Promise<Briefing>>} */
  #briefings = new Map();

  get isOver() {
    return this.ending !== null;
  }

  /** @param {Piece} piece */
  add({ head, summary, chunk, briefing }) {
    if (head) this.head = head;
    if (summary) this.#sumUp(summary);
    if (head) {
      this.opening = head.opening.map((number) => this.scenes[number]);
      this.roles = [...new Set(head.agents.flatMap((agent) => agent.role ?? []))];
    }
    if (chunk) this.addChunk(chunk.until, async () => chunk);
    if (briefing) this.addBriefing(briefing[0], async () => briefing[1]);
    this.dispatchEvent(new Event("grown"));
  }

  /**
   * @param {number} until
   * @param {() => Promise<Chunk>} load Called only once one of its rounds is shown.
   */
  addChunk(until, load) {
    this.#chunks.push({ round: this.#chunks.length && this.rounds + 1, load });
    this.rounds = until;
  }

  /**
   * @param {number | null} agent
   * @param {() => Promise<Briefing>} load
   */
  addBriefing(agent, load) {
    this.#briefings.set(agent, load);
  }

  /** @param {Summary} summary */
  #sumUp(summary) {
    Object.assign(this.looks, summary.looks);
    for (const scene of summary.scenes) this.scenes.push({ ...scene, look: sceneLook(scene, this.looks) });
    for (const [offset, round, number] of summary.changes) {
      if (!this.changes.has(offset)) this.changes.set(offset, []);
      this.changes.get(offset)?.push({ round, scene: this.scenes[number] });
    }
    for (const [offset, round, weakening, layers] of summary.stacks) {
      if (!this.stacks.has(offset)) this.stacks.set(offset, { versions: [], removals: [] });
      this.stacks.get(offset)?.versions.push({ round, weakening, layers });
    }
    for (const [offset, round] of summary.removals) this.stacks.get(offset)?.removals.push({ round });
    for (const [agent, round, why] of summary.ends) this.#ends.set(agent, { round, why });
    for (const standing of summary.standings) this.standings.push(standing);
    for (const news of summary.news) this.news.push(news);
    for (const sample of summary.samples) this.samples.push(sample);
    for (const set of summary.sets) this.sets.push(set);
    this.gains.push(...summary.gains);
    this.ending = summary.ending;
  }

  /** @param {Place} at */
  offset([row, col]) {
    return row * this.head.cols + col;
  }

  /** @type {(row: number) => number} The number that stands beside a row, and the row of such a number. */
  rowLabel = (row) => (this.head.bottomRow === null ? row : this.head.bottomRow - row);

  /** @type {(at: Place) => string} */
  nameOf = (at) => (this.head.bottomRow === null ? place(at) : `(${at[1]}, ${this.rowLabel(at[0])})`);

  /** @type {(offset: number) => Place} */
  placeOf = (offset) => [Math.floor(offset / this.head.cols), offset % this.head.cols];

  /** @param {Place} at */
  contains([row, col]) {
    return row >= 0 && row < this.head.rows && col >= 0 && col < this.head.cols;
  }

  /**
   * Nothing where the game was too large to keep each agent's map.
   * @param {number} agent
   */
  briefing(agent) {
    return (this.#briefings.get(agent) ?? this.#briefings.get(null))?.();
  }

  /**
   * @param {number} offset
   * @param {number} round
   */
  sceneAt(offset, round) {
    return latest(this.changes.get(offset) ?? [], round)?.scene ?? this.opening[offset];
  }

  /**
   * A stack from the top. The film holds the recorded loss for each person, since every stack in
   * every round would make it too large.
   * @param {number} offset
   * @param {Played} played
   */
  layersAt(offset, { round, packed }) {
    const stack = this.stacks.get(offset);
    const version = stack && latest(stack.versions, round);
    if (!version) return [];
    const [removed, lost] = [countUntil(stack.removals, round) - countUntil(stack.removals, version.round), packed.weakening - version.weakening];
    return version.layers.slice(removed).map((layer) => ({ ...layer, energy: Math.max(0, layer.energy - lost * peopleIn(layer)) }));
  }

  /**
   * The rounds from `first` to `last`, in order.
   * @param {number} first
   * @param {number} last
   * @returns {AsyncGenerator<Played>}
   */
  async *played(first, last) {
    for (let round = first; round <= last;) {
      const index = countUntil(this.#chunks, round) - 1;
      const { until, rounds, values } = await this.#chunk(index);
      for (; round <= Math.min(until, last); round++) {
        yield { round, packed: rounds[round - this.#chunks[index].round], values };
      }
    }
  }

  /** @param {number} index */
  #chunk(index) {
    const chunk = this.#loaded.get(index) ?? this.#chunks[index].load();
    // A map keeps the order of its keys, so the first is the one that was used longest ago.
    this.#loaded.delete(index);
    this.#loaded.set(index, chunk);
    if (this.#loaded.size > CHUNKS_KEPT) this.#loaded.delete([...this.#loaded.keys()][0]);
    return chunk;
  }

  /**
   * @param {number} id
   * @param {Played} played
   * @returns {Agent}
   */
  agentIn(id, { round, packed: { turns, aims, refused }, values }) {
    const [at, energy, cpuUs, lapse, commands, result, log, mail, badges, told] = turns[id - 1];
    const { team, role, firstBadges, metered } = this.head.agents[id - 1];
    const end = this.#ends.get(id);
    return {
      id, team, role, metered, at, energy, cpuUs, lapse,
      aim: aims[id],
      isRefused: refused.includes(id),
      badges: values[badges],
      hasGained: values[badges].some((/** @type {{type: string}} */ { type }) => !firstBadges.includes(type)),
      end: end && end.round <= round ? end : null,
      commands: values[commands],
      result: values[result],
      log: values[log],
      mail: mail.map((slot) => values[slot]),
      told: values[told],
    };
  }
}
