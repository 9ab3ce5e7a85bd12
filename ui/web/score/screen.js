// How am I doing? The expected mark, a comparison of two versions, and the check.

import { Follower } from "../common/api.js";
import { catalog } from "../common/catalog.js";
import { box, button, make, quiet, welcome } from "../common/dom.js";
import { Kept, linkTo } from "../common/page.js";
import { SaveWatcher } from "../common/save-watcher.js";
import { Toolbar, field, numberInput, rulesList, teamList, worldList } from "../common/toolbar.js";
import { troubleCard } from "../common/trouble.js";
import { checkReport } from "./check.js";
import { comparisonReport } from "./compare.js";
import { markReport } from "./mark.js";

/** @typedef {import("../common/game-links.js").Asked} Asked */

const QUESTIONS = [
  {
    name: "score",
    title: "What mark would I get?",
    about: "Plays your team on the practice worlds, beside the built-in teams that set the marks.",
    action: "Score",
    report: markReport,
  },
  {
    name: "compare",
    title: "Did my change help?",
    about: "Plays two versions on the same worlds and seeds. Copy your team's folder before you change it, and choose the copy as the old version.",
    action: "Compare",
    report: comparisonReport,
  },
  {
    name: "check",
    title: "Is it ready to hand in?",
    about: "Builds and plays your team as the grader will, and says what to fix. Check the zip that you hand in, too.",
    action: "Check",
    report: checkReport,
  },
];

/** One question's progress and answer. */
class Answer {
  /** @type {Asked} */
  #asked = { job: 0, teams: [] };
  /** @type {Kept<Asked>} */
  #kept;
  #question;
  #follower = new Follower((message) => this.#take(message));
  #watcher;
  #steps = { name: "", done: 0, all: 0 };

  #bar = make("progress", { ariaLabel: "Progress" });
  #doing = make("p", { role: "status" });
  #progress = box("card working", box("row", this.#doing, button("Stop", () => this.#follower.stop())), this.#bar);
  #outdated = make("p", { className: "card outdated", role: "status", hidden: true });
  #report = box("report");
  #notes = make("ul", { className: "notes" });
  element = box("answer");

  /** @param {typeof QUESTIONS[number]} question */
  constructor(question) {
    this.#question = question;
    this.#kept = new Kept(`score/${question.name}`);
    this.element.append(box("cover", welcome(question.title, quiet(question.about))));
    this.#outdated.textContent = `⚠ Your files have changed since this began. Press ${question.action} again.`;
    const isShown = () => this.#outdated.hidden === true && this.element.checkVisibility();
    this.#watcher = new SaveWatcher(`score/${question.name}`, isShown, () => (this.#outdated.hidden = false));
    const asked = this.#kept.get();
    if (asked) {
      this.#clear(asked);
      this.#follower.resume(asked.job);
    }
  }

  /** @param {Omit<Asked, "job">} request */
  ask(request) {
    const { teams, world, rules } = request;
    this.#watcher.watch({ teams, world, rules });
    this.#clear(request);
    this.#follower.start(`practice/${this.#question.name}`, request);
  }

  /** @param {Omit<Asked, "job">} request */
  #clear({ teams, world, rules }) {
    [this.#asked, this.#steps] = [{ job: 0, teams, world, rules }, { name: "", done: 0, all: 0 }];
    [this.#progress.hidden, this.#doing.textContent] = [false, "Starting…"];
    this.#outdated.hidden = true;
    this.#bar.removeAttribute("value");
    this.#report.replaceChildren();
    this.#notes.replaceChildren();
    this.element.replaceChildren(box("sheet", this.#outdated, this.#progress, this.#report, this.#notes));
  }

  /** @param {import("../common/api.js").Message} message */
  #take({ type, value }) {
    switch (type) {
      case "started":
        this.#asked.job = value;
        return this.#kept.set(this.#asked);
      case "stage":
        return this.#showSteps({ name: value.name, done: 0, all: value.steps });
      case "step":
        return this.#showSteps({ ...this.#steps, done: this.#steps.done + 1 });
      case "note":
        if (!this.#steps.all) this.#doing.textContent = value;
        return this.#notes.append(make("li", {}, value));
      case "warning":
        return this.#notes.append(make("li", { className: "warning" }, `⚠ ${value}`));
      case "trouble":
        return this.#report.append(troubleCard(value));
      case "result":
        return this.#report.append(...this.#question.report(value, this.#asked));
      case "done":
        this.#progress.hidden = true;
        if (!this.#report.hasChildNodes()) this.#report.append(quiet("It was stopped."));
    }
  }

  /** @param {{ name: string, done: number, all: number }} steps */
  #showSteps(steps) {
    if (!steps.all) return;
    this.#steps = steps;
    Object.assign(this.#bar, { max: steps.all, value: steps.done });
    this.#doing.textContent = `${steps.name}: ${steps.done} of ${steps.all}`;
  }
}

/** @returns {import("../screens.js").Screen} */
export function create() {
  let shown = 0;
  const old = field("Old version", teamList("old", { zips: true, usual: () => catalog.own.teams[1] }));
  const seeds = field("Seeds for each world", numberInput("seeds", "usual", 1, 10000));
  const toolbar = new Toolbar("score", {
    fields: [old, field("Your team", teamList("team", { zips: true }))],
    options: [field("Worlds", worldList("The practice worlds")), field("Rules", rulesList()), seeds],
    action: QUESTIONS[0].action,
    submit() {
      const request = { ...toolbar.request(...(old.hidden ? ["team"] : ["old", "team"])), seeds: toolbar.number("seeds") };
      answers[shown].ask(request);
    },
  });
  const answers = QUESTIONS.map((question) => new Answer(question));
  const tabs = QUESTIONS.map(({ name, title }) => make("a", { href: linkTo("score", name), id: `ask-${name}` }, title));
  const questions = make("nav", { className: "tabs", ariaLabel: "Questions" }, ...tabs);

  return {
    element: make("section", {}, questions, toolbar.element, ...answers.map((answer) => answer.element)),
    show([name]) {
      if (name) shown = Math.max(0, QUESTIONS.findIndex((question) => question.name === name));
      answers.forEach((answer, index) => (answer.element.hidden = index !== shown));
      tabs.forEach((tab, index) => (tab.ariaCurrent = index === shown ? "page" : null));
      toolbar.action.textContent = QUESTIONS[shown].action;
      old.hidden = QUESTIONS[shown].name !== "compare";
      seeds.hidden = QUESTIONS[shown].name === "check";
    },
  };
}
