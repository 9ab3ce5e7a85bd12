// Which drawings are shown: a tree of the sets' dotted names, a list of agents, and a filter.

import { make, quiet } from "./dom.js";

export class Toggles {
  #film;
  #onChange;
  #hidden = new Set();
  #words = [];
  #agent = null;
  // Each with the switches that it stands for: names of sets, or an agent's id.
  #boxes = [];

  constructor(film, holder, filter, onChange) {
    [this.#film, this.#onChange] = [film, onChange];
    const names = [...new Set(film.sets.map(([, name]) => name))].sort();
    const agents = [...new Set(film.sets.map(([agent]) => agent))];
    if (names.length === 0) {
      holder.append(quiet("No agent drew anything. In Python, game.draw does that."));
    } else {
      holder.append(
        this.#row("All sets", names, this.#branches(names, 0)),
        this.#row("All agents", agents, agents.map((id) => this.#row(`Agent ${id}`, [id], []))),
      );
    }
    filter.oninput = () => {
      const text = filter.value.toLowerCase();
      const agent = /\bagent +(\d+)/.exec(text);
      this.#agent = agent && Number(agent[1]);
      this.#words = text.replace(agent?.[0] ?? "", "").split(" ");
      this.#changed();
    };
  }

  #branches(names, depth) {
    const partOf = (name) => name.split(".")[depth];
    return [...new Set(names.map(partOf))].filter(Boolean).map((part) => {
      const below = names.filter((name) => partOf(name) === part);
      return this.#row(part, below, this.#branches(below, depth + 1));
    });
  }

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

  isShown = ({ agent, name }) => [agent, name].every((key) => !this.#hidden.has(key) && this.#passes(key));
}
