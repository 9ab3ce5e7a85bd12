// The form at the top of a screen, and its fields.

import { catalog, nameOfTeam, withCatalog } from "./catalog.js";
import { box, icon, make } from "./dom.js";
import { Kept } from "./page.js";

/** @typedef {import("./dom.js").Child} Child */
/**
 * @typedef {[label: string, options: [value: string, text: string][], more?: string | false]} Group
 *   With `more`, one entry of that text stands for the options, until the user chooses it.
 */

/** The value of such an entry, which no file has as its name. */
const MORE = "/more";
const SLIDERS = "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5";

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => make("label", { className: "field" }, make("span", {}, label), control);

/** @param {string[]} names @returns {Group[1]} */
export const plain = (names) => names.map((name) => [name, name]);

/**
 * A list that follows the catalog. It keeps what the user chose, and else has `usual`.
 * @param {string} name
 * @param {() => Group[]} groups A group without a label has no heading.
 * @param {() => string | null | undefined} [usual]
 */
export function list(name, groups, usual = () => "") {
  const select = make("select", { name });
  let showsAll = false;
  function fill() {
    const values = groups().flatMap(([, entries]) => entries.map(([value]) => value));
    const chosen = [select.dataset.chosen, usual()].find((value) => values.includes(value ?? "\0")) ?? values[0];
    const children = groups().map(([label, entries, more]) => {
      const hidden = Boolean(more) && !showsAll && entries.every(([value]) => value !== chosen);
      const options = entries.map(([value, text]) => make("option", { value, hidden }, text));
      if (!label || !options.length) return options;
      return [make("optgroup", { label, hidden }, ...options), ...(hidden ? [make("option", { value: MORE }, more)] : [])];
    });
    select.replaceChildren(...children.flat());
    select.value = chosen;
  }
  select.addEventListener("change", (event) => {
    if (select.value !== MORE) return void (select.dataset.chosen = select.value);
    event.stopImmediatePropagation();
    showsAll = true;
    fill();
    // Not every browser lets a page open a list.
    if ("showPicker" in select && navigator.userActivation.isActive) select.showPicker();
  });
  withCatalog(fill);
  return select;
}

/**
 * @param {string} name
 * @param {{ none?: string, zips?: boolean, usual?: () => string | undefined }} [options] `none`
 *   names the choice of no team.
 */
export function teamList(name, { none, zips = false, usual = () => catalog.own.teams[0] } = {}) {
  /** @param {string[]} teams @returns {Group[1]} */
  const named = (teams) => teams.map((team) => [team, nameOfTeam(team)]);
  /** @returns {Group[]} */
  const groups = () => [
    ["", none ? [["", none]] : []],
    ["In this folder", named([...catalog.own.teams, ...(zips ? catalog.own.zips : [])])],
    ["Built in", named(catalog.shipped.teams.map((team) => `builtin:${team}`)), catalog.own.teams.length > 0 && "Show the built-in teams…"],
  ];
  return list(name, groups, () => usual() ?? (none ? "" : "builtin:starter"));
}

/**
 * @param {string} [none] Names the choice of no world, which is then the usual one.
 */
export function worldList(none) {
  /** @returns {Group[]} */
  const groups = () => [
    ["", [["", none ?? "The usual world"]]],
    ["In this folder", catalog.own.worlds.map((file) => [file, file.replace(/^worlds\/|\.toml$/g, "")])],
    ["Built in", plain(catalog.shipped.worlds), catalog.own.worlds.length > 0 && "Show the built-in worlds…"],
  ];
  return list("world", groups, () => (none ? "" : catalog.first_world));
}

export function rulesList() {
  return list("rules", () => [
    ["", [["", `The usual rules: ${catalog.rules_in_force}`]]],
    ["In this folder", plain(catalog.own.rules)],
    ["Presets", plain(catalog.shipped.rules)],
  ]);
}

/**
 * @param {string} name
 * @param {string} placeholder What holds while it is empty.
 * @param {number} least
 * @param {number} most
 */
export const numberInput = (name, placeholder, least, most) =>
  make("input", { type: "number", name, placeholder, min: String(least), max: String(most) });

/** The options of every screen that plays single games. */
export const gameOptions = () => [
  field("Rules", rulesList()),
  box(
    "row",
    field("Seed", numberInput("seed", "usual", 0, Number.MAX_SAFE_INTEGER)),
    field("Rounds", numberInput("rounds", "usual", 1, 1e6)),
    field("Agents", numberInput("agents", "usual", 1, 1024)),
  ),
];

export class Toolbar {
  /** @type {Kept<Record<string, string | boolean>>} */
  #kept;

  /**
   * @param {string} name Under which its values are kept.
   * @param {{ fields: Child[], options: Child[], action: string, submit: () => unknown }} parts
   */
  constructor(name, { fields, options, action, submit }) {
    this.options = make("div", { className: "options", popover: "auto" }, ...options);
    const opens = { type: /** @type {const} */ ("button"), popoverTargetElement: this.options };
    const more = make("button", { ...opens, className: "more", ariaLabel: "Options" }, icon(SLIDERS), make("span", {}, "Options"));
    this.action = make("button", { className: "primary", title: "Ctrl+Enter" }, action);
    this.element = make("form", { className: "toolbar" }, ...fields, more, this.options, this.action);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.options.togglePopover(false);
      // What was played stays chosen, even if the usual choice changes with the folder.
      for (const select of this.element.querySelectorAll("select")) if (select.value) this.set(select.name, select.value);
      submit();
    });
    // The browser can only point at a field that is in view.
    this.options.addEventListener("invalid", () => this.options.togglePopover(true), true);

    this.#kept = new Kept(`${name}/toolbar`);
    for (const [key, value] of Object.entries(this.#kept.get() ?? {})) this.set(key, value);
    this.element.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) this.#keep(target);
    });
  }

  /**
   * @param {string} name
   * @param {string | boolean} value
   */
  set(name, value) {
    const control = this.element.elements.namedItem(name);
    if (control instanceof HTMLSelectElement) {
      control.value = control.dataset.chosen = String(value);
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    } else if (control instanceof HTMLInputElement) {
      Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });
    } else return;
    this.#keep(control);
  }

  /**
   * As `set`, but a list that lacks the value gains it, such as a zip that was scored.
   * @param {string} name
   * @param {string} value
   */
  show(name, value) {
    const control = this.element.elements.namedItem(name);
    if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value)) {
      control.append(new Option(value, value));
    }
    this.set(name, value);
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  #keep(control) {
    const value = control instanceof HTMLInputElement && control.type === "checkbox" ? control.checked : control.value;
    this.#kept.set({ ...this.#kept.get(), [control.name]: value });
  }

  /** @param {string} name @returns {string | undefined} Nothing for an empty field. */
  text(name) {
    return new FormData(this.element).get(name)?.toString() || undefined;
  }

  /** @param {string} name */
  number(name) {
    const text = this.text(name);
    return text === undefined ? undefined : Number(text);
  }

  /**
   * What the server needs to play a game.
   * @param {string[]} teamFields
   */
  request(...teamFields) {
    const teams = teamFields.flatMap((name) => this.text(name) ?? []);
    const [seed, rounds, agents] = ["seed", "rounds", "agents"].map((name) => this.number(name));
    return { teams, world: this.text("world"), rules: this.text("rules"), seed, rounds, agents };
  }
}
