// The keys of a person who plays, as buttons too, and what their agent has been told.

import { box, button, make, quiet } from "../common/dom.js";

/**
 * @typedef {object} PilotView
 * @property {number} agent
 * @property {number} round
 * @property {boolean} is_alive
 * @property {boolean} is_asked
 * @property {"acting" | "aiming" | "pointing" | "looking"} mode
 * @property {string | null} aimed
 * @property {[number, number]} cursor
 * @property {string | null} question
 * @property {string | null} refusal
 * @property {boolean} sees_all
 * @property {string[][]} pads
 * @property {[key: string, name: string][]} commands
 * @property {string[]} named_keys
 * @property {[label: string, text: string][]} told
 */

const ARROWS = "↖↑↗←•→↙↓↘";
const DIRECTIONS = ["north-west", "north", "north-east", "west", "stay", "east", "south-west", "south", "south-east"];

/** @param {PilotView} view */
function hint({ mode, aimed, cursor }) {
  return {
    acting: "Arrow keys move too. Esc lets you look around.",
    aiming: `${aimed}: where? Give a direction or click a cell. Tab aims further off, and Esc cancels.`,
    pointing: `${aimed} at (${cursor.join(",")})? Arrows move the cursor, Enter chooses, and Esc cancels.`,
    looking: "The viewer has its usual keys. Esc plays on.",
  }[mode];
}

export class PilotPanel {
  /** @type {PilotView | null} */
  view = null;
  #send;
  #leave;

  #heading = make("h2", { role: "status" });
  #hint = make("p", { className: "hint", ariaLive: "polite" });
  #keys = box("keys");
  #choices = box("chips");
  #told = make("dl", { className: "told" });
  #asked = make("span");
  #answer = make("input", { type: "text", autocomplete: "off" });
  #question = make("form", { className: "row" }, make("label", { className: "field" }, this.#asked, this.#answer), make("button", {}, "Send"));
  element = make("aside", { className: "pilot", hidden: true }, this.#heading, this.#question, this.#keys, this.#hint, this.#choices, this.#told);

  /**
   * @param {(input: object) => void} send
   * @param {() => void} leave Takes the focus back to the game.
   */
  constructor(send, leave) {
    this.#send = send;
    this.#leave = leave;
    this.#question.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#reply(this.#answer.value);
    });
    this.#answer.addEventListener("keydown", ({ key }) => key === "Escape" && this.#reply(null));
  }

  /** @param {string} key */
  takes(key) {
    if (!this.view) return false;
    const { mode, named_keys, pads, commands } = this.view;
    const own = mode === "looking" ? [] : [...pads.flat().join(""), ...commands.map(([letter]) => letter)];
    return named_keys.includes(key) || own.includes(key);
  }

  clear() {
    this.view = null;
    this.element.hidden = true;
  }

  /** @param {string} text */
  end(text) {
    this.view = null;
    this.#heading.textContent = text;
    this.#question.hidden = true;
    for (const part of [this.#keys, this.#hint, this.#choices, this.#told]) part.replaceChildren();
  }

  /** @param {PilotView} view */
  show(view) {
    const before = this.view;
    this.view = view;
    this.element.hidden = false;
    this.#heading.textContent = `Agent ${view.agent}, round ${view.round + 1}: ${view.is_asked ? "your turn" : "playing…"}`;
    this.#hint.textContent = view.refusal ?? hint(view);
    this.#hint.classList.toggle("urgent", view.refusal !== null || view.mode !== "acting");
    if (!before) this.#addKeys(view);
    if (view.mode !== before?.mode) this.#addChoices(view);
    const rows = view.told.flatMap(([label, text]) => (text ? [make("dt", {}, label), make("dd", {}, text)] : [quiet(label)]));
    this.#told.replaceChildren(...rows);
    this.#question.hidden = view.question === null;
    if (view.question !== null && !before?.question) {
      [this.#asked.textContent, this.#answer.value] = [view.question, ""];
      this.#answer.focus();
    }
  }

  /** @param {PilotView} view */
  #addKeys({ pads, commands }) {
    /** @type {(key: string, text: string, ariaLabel: string) => HTMLElement} */
    const keyButton = (key, text, ariaLabel) =>
      make("button", { type: "button", ariaLabel, onclick: () => this.#send({ key }) }, make("span", {}, text), make("kbd", {}, key));
    const pad = [...pads[1].join("")].map((key, index) => keyButton(key, ARROWS[index], DIRECTIONS[index]));
    const others = commands.map(([key, name]) => keyButton(key, name, name));
    this.#keys.replaceChildren(box("pad", ...pad), box("commands", ...others));
  }

  /** @param {PilotView} view These buttons stand in for Enter and Esc, which a phone lacks. */
  #addChoices({ mode }) {
    /** @type {(label: string, key: string) => HTMLElement} */
    const choice = (label, key) =>
      button(label, () => {
        this.#leave();
        this.#send({ key });
      });
    const cancel = choice(mode === "looking" ? "Play on" : "Cancel", "Escape");
    this.#choices.replaceChildren(...(mode === "pointing" ? [choice("There", "Enter")] : []), ...(mode === "acting" ? [] : [cancel]));
  }

  /** @param {string | null} answer */
  #reply(answer) {
    this.#leave();
    this.#send({ answer });
  }
}
