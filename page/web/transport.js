// The foot of the viewer: the timeline, and the buttons that move through the rounds.

/** @import { News } from "./types.js" */
/** @import { Film } from "./film.js" */
/** @import { Viewer } from "./viewer.js" */
import { MARKS, drawTimeline } from "./charts.js";
import { make } from "./dom.js";
import { clamp } from "./helpers.js";
import { momentNames } from "./legend.js";

// Rounds a second.
const SPEEDS = [1, 2, 5, 10, 20, 50, 200, 1000];
/** @type {Record<string, News["kind"]>} */
export const MOMENT_KEYS = { r: "rescue", l: "loss", d: "death", o: "overrun" };

export class Transport {
  #film;
  #viewer;
  #plot = make("canvas", { id: "plot", role: "img", ariaLabel: "Points, rescues, deaths and overruns over time" });
  #slider = make("input", { id: "slider", type: "range", min: "0", value: "0", ariaLabel: "Round" });
  #rounds = make("span", { id: "rounds" });
  #play;
  #moments;
  speed = make("select", { id: "speed", ariaLabel: "Speed", title: "Speed ([ and ])" },
    ...SPEEDS.map((value) => make("option", { value: String(value), selected: value === 5 }, `${value}/s`)));
  round = make("input", { id: "round", type: "number", min: "0", value: "0", title: "Go to a round (g)", ariaLabel: "Go to a round" });

  /**
   * @param {Film} film
   * @param {Viewer} viewer
   */
  constructor(film, viewer) {
    this.#film = film;
    this.#viewer = viewer;
    /** @type {(id: string, text: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (id, text, title, onclick) => make("button", { id, title, onclick }, text);
    this.#play = button("play", "Play", "Play or pause (Space)", () => viewer.playOrPause());
    const names = momentNames(film);
    this.#moments = Object.entries(MOMENT_KEYS).filter(([, kind]) => names[kind]).map(([key, kind]) =>
      make("button", { value: kind, title: `The next ${names[kind]} (${key})`, ariaLabel: `The next ${names[kind]}`, onclick: () => this.jump(kind, false) },
        make("b", { className: kind }, MARKS[kind]?.[0] ?? ""), make("span", {}, ` ${names[kind]}`)));
    this.element = make("div", { className: "foot" },
      make("div", { className: "timeline" }, this.#plot, this.#slider),
      make("div", { className: "transport" },
        make("div", { className: "choice" },
          button("first", "|◂", "The start (Home)", () => viewer.pauseAt(0)),
          button("back", "−1", "One round back (←)", () => viewer.pauseAt(viewer.round - 1)),
          this.#play,
          button("on", "+1", "One round on (→)", () => viewer.stepOn(1)),
          button("last", "▸|", "The end (End)", () => viewer.pauseAt(film.rounds))),
        this.speed,
        make("label", { className: "round" }, make("span", {}, "Round "), this.round, " ", this.#rounds),
        make("div", { className: "jumps" }, make("span", { className: "quiet" }, "Next"), make("div", { id: "moments", className: "choice" }, ...this.#moments))));
    this.#plot.onclick = ({ offsetX }) => viewer.seek((film.rounds * offsetX) / this.#plot.clientWidth);
    this.#slider.oninput = () => viewer.seek(this.#slider.valueAsNumber);
    this.round.onfocus = () => {
      viewer.pauseAt((this.round.valueAsNumber = viewer.round));
      this.round.select();
    };
    this.round.onblur = () => viewer.refresh();
    this.round.onchange = () => viewer.pauseAt(this.round.value === "" ? viewer.round : this.round.valueAsNumber);
  }

  /** @param {number} by */
  shiftSpeed(by) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, SPEEDS.length - 1);
  }

  /**
   * @param {string} kind
   * @param {boolean} backwards
   */
  #next(kind, backwards) {
    const [{ news }, { round }] = [this.#film, this.#viewer];
    return backwards ? news.findLast((it) => it.kind === kind && it.round < round) : news.find((it) => it.kind === kind && it.round > round);
  }

  /**
   * @param {string} kind
   * @param {boolean} backwards
   */
  jump(kind, backwards) {
    const news = this.#next(kind, backwards);
    if (news && kind !== "rescue") this.#viewer.showNews(news);
    else this.#viewer.pauseAt(news?.round ?? this.#viewer.round);
  }

  /** @param {number} round */
  fill(round) {
    const film = this.#film;
    this.#slider.max = this.round.max = String(film.rounds);
    this.#slider.valueAsNumber = round;
    // A frame that comes late must not overwrite what is being typed.
    if (!this.round.matches(":focus")) this.round.valueAsNumber = round;
    this.#rounds.textContent = `of ${film.rounds}`;
    this.#play.textContent = this.#viewer.playing || this.#viewer.isFollowing ? "Pause" : "Play";
    for (const button of this.#moments) button.disabled = !this.#next(button.value, false);
    drawTimeline(this.#plot, film, round);
  }
}
