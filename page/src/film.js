// Unpacks the game, and puts together the frame of any round from what was recorded.

const CHUNKS_KEPT = 4;

async function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return JSON.parse(await new Response(stream).text());
}

// How many of the sorted `items` are of `round` or earlier.
export function countUntil(items, round, roundOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (roundOf(items[middle]) <= round) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Of entries that each begin with their round, the one in force.
const latest = (history, round) => history[countUntil(history, round, ([from]) => from) - 1];

export const peopleIn = (layer) => ({ rubble: 0, survivor: 1, group: layer.count })[layer.kind];
export const lifeIn = (layer) => (layer.kind === "rubble" ? 0 : layer.energy);
export const total = (items, of) => items.reduce((sum, item) => sum + of(item), 0);
export const greatest = (items, of) => items.reduce((most, item) => Math.max(most, of(item)), 0);

export class Film {
  #chunks = [...document.querySelectorAll("[data-until]")];
  #unpacked = new Map();

  static async open() {
    const film = Object.assign(new Film(), await unpack(document.getElementById("index")));
    const byOffset = (table) => new Map(Object.entries(table).map(([offset, value]) => [Number(offset), value]));
    [film.stacks, film.changes] = [byOffset(film.stacks), byOffset(film.changes)];
    film.opening = Uint32Array.from(film.opening);
    film.roles = [...new Set(film.agents.map((agent) => agent.role).filter(Boolean))];
    return film;
  }

  offset([row, col]) {
    return row * this.cols + col;
  }

  contains([row, col]) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  #chunk(index) {
    if (!this.#unpacked.has(index)) this.#unpacked.set(index, unpack(this.#chunks[index]));
    const chunk = this.#unpacked.get(index);
    if (this.#unpacked.size > CHUNKS_KEPT) this.#unpacked.delete(this.#unpacked.keys().next().value);
    return chunk;
  }

  // For each cell, its place in `scenes`.
  #scenesIn(round) {
    const scenes = this.changes.size ? this.opening.slice() : this.opening;
    for (const [offset, history] of this.changes) scenes[offset] = latest(history, round)?.[1] ?? scenes[offset];
    return scenes;
  }

  async frame(round) {
    const until = (chunk) => Number(chunk.dataset.until);
    const index = countUntil(this.#chunks, round - 1, until);
    const { rounds, values } = await this.#chunk(index);
    const { weakening, turns, drawings, aims, refused } = rounds.at(round - until(this.#chunks[index]) - 1);
    const agents = turns.map(([at, energy, cpuUs, lapse, commands, result, log, mail, badges], seat) => {
      const { team, role, firstBadges, metered, end } = this.agents[seat];
      return {
        id: seat + 1, team, role, metered, at, energy, cpuUs, lapse,
        aim: aims[seat + 1],
        isRefused: refused.includes(seat + 1),
        badges: values[badges],
        hasGained: values[badges].some(({ type }) => !firstBadges.includes(type)),
        end: end && end[0] <= round ? { round: end[0], why: end[1] } : null,
        commands: values[commands],
        result: values[result],
        log: values[log],
        mail: mail.map((kept) => values[kept]),
      };
    });
    // A stack's layers from the top. The page holds the recorded loss for each person, since
    // every stack in every round would make it too large.
    const layersOf = (stack) => {
      if (!stack) return [];
      const [since, lost, layers] = latest(stack.versions, round);
      const weakened = (layer) => ({ ...layer, energy: Math.max(0, layer.energy - (weakening - lost) * peopleIn(layer)) });
      return layers.slice(countUntil(stack.removals, round) - countUntil(stack.removals, since)).map(weakened);
    };
    return {
      round,
      agents,
      standing: latest(this.standings, round)[1],
      scenes: this.#scenesIn(round),
      drawings: drawings.map(([agent, name, shapes]) => ({ agent, name: values[name], shapes: values[shapes] })),
      newsSoFar: countUntil(this.news, round, (news) => news.round),
      layersOf,
    };
  }
}
