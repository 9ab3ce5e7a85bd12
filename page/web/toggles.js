// Which drawings are shown: a tree of the sets' dotted names, a list of agents, and a filter.

/** @import { DrawnSet } from "./types.js" */
/** @import { Film } from "./film.js" */
import { make, quiet } from "./dom.js";

/** @typedef {string | number} Switch The name of a set, or an agent's id. */

export class Toggles {
  #film;
  #holder;
  #onChange;
  /** @type {Set<Switch>} */
  #hidden = new Set();
  /** @type {string[]} */
  #words = [];
  /** @type {number | null} */
  #agent = null;
  /** @type {{input: HTMLInputElement, row: HTMLElement, switches: Switch[]}[]} */
  #boxes = [];
  #listed = -1;

  /**
   * @param {Film} film
   * @param {HTMLElement} holder
   * @param {HTMLInputElement} filter
   * @param {() => void} onChange
   */
  constructor(film, holder, filter, onChange) {
    this.#film = film;
    this.#holder = holder;
    this.#onChange = onChange;
    filter.oninput = () => {
      const text = filter.value.toLowerCase();
      const agent = /\bagent +(\d+)/.exec(text);
      this.#agent = agent && Number(agent[1]);
      this.#words = text.replace(agent?.[0] ?? "", "").split(" ");
      this.#changed();
    };
  }

  /** Lists the sets again, if the film has gained any. */
  update() {
    const { sets } = this.#film;
    if (this.#listed === sets.length) return;
    [this.#listed, this.#boxes] = [sets.length, []];
    const names = [...new Set(sets.map(([, name]) => name))].sort();
    const agents = [...new Set(sets.map(([agent]) => agent))].sort((one, other) => one - other);
    if (names.length === 0) return this.#holder.replaceChildren(quiet("No agent drew anything. In Python, game.draw does that."));
    this.#holder.replaceChildren(
      this.#row("All sets", names, this.#branches(names, 0)),
      this.#row("All agents", agents, agents.map((id) => this.#row(`Agent ${id}`, [id], []))),
    );
    this.#changed();
  }

  /**
   * @param {string[]} names
   * @param {number} depth
   * @returns {HTMLElement[]}
   */
  #branches(names, depth) {
    const partOf = (/** @type {string} */ name) => name.split(".")[depth];
    return [...new Set(names.map(partOf))].filter(Boolean).map((part) => {
      const below = names.filter((name) => partOf(name) === part);
      return this.#row(part, below, this.#branches(below, depth + 1));
    });
  }

  /**
   * @param {string} title
   * @param {Switch[]} switches
   * @param {HTMLElement[]} children
   */
  #row(title, switches, children) {
    const input = make("input", { type: "checkbox", checked: true });
    input.onchange = () => {
      for (const key of switches) this.#hidden[input.checked ? "delete" : "add"](key);
      this.#changed();
    };
    const row = make("div", {}, make("label", {}, input, ` ${title}`), ...children);
    this.#boxes.push({ input, row, switches });
    return row;
  }

  /** @param {Switch} key */
  #passes(key) {
    if (typeof key === "number") return (this.#agent ?? key) === key;
    return this.#words.every((word) => key.toLowerCase().includes(word));
  }

  #changed() {
    for (const { input, row, switches } of this.#boxes) {
      const off = switches.filter((key) => this.#hidden.has(key)).length;
      input.checked = off === 0;
      input.indeterminate = off > 0 && off < switches.length;
      row.hidden = !switches.some((key) => this.#passes(key));
    }
    this.#onChange();
  }

  flipAll() {
    const names = this.#film.sets.map(([, name]) => name);
    const anyShown = names.some((name) => !this.#hidden.has(name));
    for (const name of names) this.#hidden[anyShown ? "add" : "delete"](name);
    this.#changed();
  }

  /** @type {(set: DrawnSet) => boolean} */
  isShown = ({ agent, name }) => [agent, name].every((key) => !this.#hidden.has(key) && this.#passes(key));
}
