// The warnings of a world, and what a team can score on it.

/** @import { Place } from "../../../page/web/types.js" */
/** @import { Outlook, View } from "./types.js" */
import { refill } from "../../../page/web/dom.js";
import { titled } from "../../../page/web/helpers.js";
import { Refusal, post } from "../common/api.js";
import { box, make, present, quiet } from "../common/dom.js";
import { warningIcon } from "./marks.js";

/** In milliseconds. The planner starts once the user has paused for this long. */
const PAUSE = 250;

/** @type {(name: string, figure: number | null, title: string) => HTMLElement | false} */
const score = (name, figure, title) =>
  figure !== null && make("p", { className: name.replace(" ", "-"), title }, make("b", {}, figure.toLocaleString("en")), titled(name));

export class Checks {
  #scores = box("scores");
  #remark = quiet();
  #warnings = box("advice");
  element = make("section", { className: "checks", ariaLabel: "Checks" }, make("h2", {}, "Checks"), this.#scores, this.#remark, this.#warnings);
  #goTo;
  /** @type {View | undefined} */
  #view;
  #timer = 0;
  #isAsking = false;
  #visits = 0;

  /** @param {(at: Place) => void} goTo */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    const warnings = view.warnings.map(([at, text]) => {
      const parts = [warningIcon(), make("span", {}, text)];
      return at ? make("button", { type: "button", value: text, title: "Go to this cell (w)", onclick: () => this.#goTo(at) }, ...parts) : make("p", {}, ...parts);
    });
    refill(this.#warnings, warnings.length ? warnings : [make("p", { className: "good" }, "✓ No warnings")]);
    this.#scores.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask(), PAUSE);
  }

  /** Goes to the cell of the next warning, and gives its text. */
  next() {
    const warnings = this.#view?.warnings ?? [];
    const [at, text] = warnings[this.#visits++ % warnings.length] ?? [null, "there are no warnings"];
    if (at) this.#goTo(at);
    return text;
  }

  /** One request at a time, until the figures are those of the newest world. */
  async #ask() {
    const view = this.#view;
    if (this.#isAsking || !view) return;
    this.#isAsking = true;
    try {
      /** @type {Outlook} */
      const outlook = await post("build/outlook", { file: view.file });
      if (view === this.#view) this.#showOutlook(view, outlook);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    } finally {
      this.#isAsking = false;
    }
    if (view !== this.#view) this.#ask();
  }

  /**
   * @param {View} view
   * @param {Outlook} outlook
   */
  #showOutlook({ still: { head } }, { ceiling, planner, leastEnergy, remark }) {
    this.#scores.replaceChildren(...present([
      score(`${head.words.person}s`, head.people, "Buried in this world, alive or not"),
      score("ceiling", ceiling, "No team can score more"),
      score("planner", planner, "What a team that knows the whole world scores"),
      score("least energy", leastEnergy, "The cheapest rescue from this seed's start"),
    ]));
    this.#scores.ariaBusy = "false";
    this.#remark.textContent = remark ? `${remark[0].toUpperCase()}${remark.slice(1)}.` : "";
  }
}
