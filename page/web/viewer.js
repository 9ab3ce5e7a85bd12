// Plays a film inside an element. The replay page and the app both use it.

/** @import { Actions, Agent, News, Place } from "./types.js" */
/** @import { Film } from "./film.js" */
import { make, refill } from "./dom.js";
import { Frame } from "./frame.js";
import { clamp } from "./helpers.js";
import { keysDialog, pressKey } from "./keys.js";
import { Knowledge } from "./knowledge.js";
import { Side } from "./side.js";
import { Stage } from "./stage.js";
import { scoreboard } from "./statistics.js";
import { Toggles } from "./toggles.js";
import { Transport } from "./transport.js";

/**
 * All that is needed to show one round.
 * @typedef {object} Shot
 * @property {Frame} frame
 * @property {Frame | null} before The frame from which the agents glide.
 * @property {Agent} monitored As in its last round, if it has left the game.
 * @property {Knowledge | null} known
 * @property {number} arrival When the round came on.
 */

const LONGEST_GLIDE_MS = 200;
// Where rounds come faster than this, the agents move in each frame, and the rest follows this often.
const FULL_DRAW_MS = 180;
// In a viewer that is narrower, the side panel takes room from below the map, and starts hidden.
const NARROW_PIXELS = 640;

/**
 * It sends "round" after each change of round or of playing, and "pick" with a cell that is clicked.
 * @implements {Actions}
 */
export class Viewer extends EventTarget {
  /** The round asked for. Its frame follows once it is unpacked. */
  round = 0;
  playing = false;
  /** Whether it moves on with another viewer, which is playing. */
  isFollowing = false;
  agent = 1;
  hasEyes = false;
  /** For a person who plays: while the eyes are on, they are all that shows of the map. */
  hidesTruth = false;
  /** @type {Place | null} */
  cell = null;
  keys = keysDialog();
  /** @type {Shot | null} */
  #shot = null;
  #loads = 0;
  #isStale = false;
  #isDue = false;
  #lastStep = 0;
  #lastFullDraw = -Infinity;
  /** A round that was asked for before the film had it. */
  #awaited = 0;
  #element;
  #teams = make("div", { id: "teams" });
  #ending = make("span", { id: "ending", role: "status" });
  #sideButton = make("button", { id: "show-side", title: "Hide or show the side panel (p)", onclick: () => this.showSide(this.side.element.hidden) }, "Details");
  #closed = new AbortController();

  /**
   * @param {HTMLElement} host It must have a size of its own.
   * @param {Film} film With its first piece.
   * @param {{compact?: boolean}} options `compact` hides the side panel at first.
   */
  constructor(host, film, { compact = false } = {}) {
    super();
    this.film = film;
    /** @type {Stage} */
    this.stage = new Stage(film, this);
    /** @type {Side} */
    this.side = new Side(film, this);
    /** @type {Transport} */
    this.transport = new Transport(film, this);
    this.toggles = new Toggles(film, this.side.sets, this.side.filter, () => this.redraw());
    const parts = make("div", { className: "parts" }, this.#heading(), this.stage.element, this.side.element, this.transport.element);
    this.#element = make("div", { className: "viewer" }, parts, this.keys);
    // After a click with the mouse, Space goes on playing and pausing.
    this.#element.onclick = ({ detail, target }) => detail > 0 && target instanceof Element && target.closest("button")?.blur();
    mount(host, this.#element);
    this.showSide(!compact && (host.clientWidth || innerWidth) >= NARROW_PIXELS);
    const { signal } = this.#closed;
    const resized = new ResizeObserver(() => this.refresh());
    resized.observe(this.stage.element);
    signal.onabort = () => resized.disconnect();
    matchMedia("(prefers-color-scheme: light)").addEventListener("change", () => this.refresh(), { signal });
    film.addEventListener("grown", () => this.#grown(), { signal });
    this.seek(0);
  }

  #heading() {
    const { name, rows, cols, seed, date, description } = this.film.head;
    const played = new Date(date * 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const about = [`${rows} × ${cols}`, `seed ${seed}`, played, description].filter(Boolean).join(" · ");
    return make("div", { className: "head" },
      make("div", { className: "title" }, make("div", {}, make("h1", { id: "name" }, name), this.#ending), make("p", { id: "about", title: about }, about)),
      this.#teams,
      make("div", { className: "choice" }, this.#sideButton, make("button", { id: "show-keys", title: "The keys (?)", onclick: () => this.keys.showModal() }, "Keys")));
  }

  /** Rounds a second. */
  get speed() {
    return Number(this.transport.speed.value);
  }

  close() {
    this.#closed.abort();
    this.playing = false;
    this.#element.remove();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    return pressKey(this, event);
  }

  /** @param {number} wanted */
  seek(wanted) {
    this.#awaited = this.film.isOver || wanted <= this.film.rounds ? 0 : Math.round(wanted);
    this.round = clamp(Math.round(wanted), 0, this.film.rounds);
    if (this.film.isOver && this.round === this.film.rounds) this.playing = false;
    this.#load();
    this.dispatchEvent(new Event("round"));
  }

  /** @param {number} round In a live game it may be one that is still to come. */
  pauseAt(round) {
    this.playing = this.isFollowing = false;
    this.seek(round);
  }

  /** @param {Viewer} leader Its round is shown, or else the last one. */
  follow(leader) {
    const round = Math.min(leader.round, this.film.rounds);
    const isFollowing = leader.playing && !(this.film.isOver && round === this.film.rounds);
    if (round === this.round && isFollowing === this.isFollowing && !this.playing) return;
    [this.playing, this.isFollowing] = [false, isFollowing];
    this.seek(round);
  }

  /** @param {number} rounds */
  stepOn(rounds) {
    this.pauseAt(Math.max(this.round, this.#awaited) + rounds);
  }

  play() {
    [this.playing, this.isFollowing, this.#lastStep, this.#lastFullDraw] = [true, false, performance.now(), -Infinity];
    this.seek(this.film.isOver && this.round === this.film.rounds ? 0 : this.round);
  }

  playOrPause() {
    if (this.playing) this.pauseAt(this.round);
    else this.play();
  }

  #grown() {
    const hasEnded = this.playing && this.film.isOver && this.round === this.film.rounds;
    if (hasEnded || (!this.playing && this.#awaited > this.round)) this.seek(Math.max(this.round, this.#awaited));
    else if (this.hasEyes && !this.#shot?.known) this.#load();
    else this.refresh();
  }

  /** @param {boolean} isShown */
  showSide(isShown) {
    this.side.element.hidden = !isShown;
    this.#sideButton.ariaPressed = String(isShown);
    this.refresh();
  }

  /** @param {string} tab */
  open(tab) {
    this.side.open(tab);
    this.showSide(true);
  }

  /** @param {Place | null} at */
  select(at) {
    this.cell = at;
    if (at && this.film.contains(at)) this.stage.camera.reveal(at);
    this.refresh();
  }

  /**
   * A listener that cancels the event keeps the cell's panel shut.
   * @param {Place} at
   */
  pick(at) {
    if (this.film.contains(at) && this.dispatchEvent(new CustomEvent("pick", { detail: at, cancelable: true }))) this.inspect(at);
  }

  /** @param {Place} at */
  inspect(at) {
    [this.side.row.valueAsNumber, this.side.col.valueAsNumber] = [this.film.rowLabel(at[0]), at[1]];
    this.select(at);
    this.open("cell");
  }

  /** @param {number} id */
  monitor(id) {
    this.agent = id;
    if (this.#shot) this.stage.camera.reveal(this.#shot.frame.agents[id - 1].at);
    if (!["charts", "messages"].includes(this.side.element.dataset.tab ?? "")) this.side.open("agent");
    this.#load();
  }

  /** @param {number | null} id */
  lookThrough(id, { hidesTruth = false } = {}) {
    [this.hasEyes, this.agent, this.hidesTruth] = [id !== null, id ?? this.agent, hidesTruth];
    this.#load();
  }

  /** @param {News} news */
  showNews({ round, kind, at, by }) {
    this.pauseAt(round);
    if (kind !== "death" && kind !== "overrun") return this.inspect(at);
    this.monitor(by[0]);
    this.select(at);
    this.open("agent");
  }

  async #load() {
    const [{ film, round, agent }, load] = [this, ++this.#loads];
    try {
      const frame = this.#shot?.frame.round === round ? this.#shot.frame : await Frame.of(film, round);
      let monitored = frame.agents[agent - 1];
      const end = monitored.end?.round ?? round;
      if (end < round) for await (const played of film.played(end, end)) monitored = film.agentIn(agent, played);
      const known = this.hasEyes ? await Knowledge.of(film, agent, round, this.#shot?.known ?? null) : null;
      if (load !== this.#loads) return;
      const last = this.#shot;
      const glide = last?.frame === frame ? last : { before: last && Math.abs(round - last.frame.round) === 1 ? last.frame : null, arrival: performance.now() };
      this.#shot = { frame, monitored, known, before: glide.before, arrival: glide.arrival };
      this.refresh();
    } catch (error) {
      this.stage.error.textContent = `This game cannot be shown: ${error}`;
    }
  }

  /** Fills the panels again, and draws. */
  refresh() {
    this.#isStale = true;
    this.redraw();
  }

  redraw() {
    if (!this.#isDue) requestAnimationFrame(() => this.#tick(performance.now()));
    this.#isDue = true;
  }

  /** @param {number} now */
  #tick(now) {
    this.#isDue = false;
    const [shot, film, roundMs] = [this.#shot, this.film, 1000 / this.speed];
    if (!shot || this.#closed.signal.aborted) return;
    const progress = shot.before ? Math.min(1, (now - shot.arrival) / Math.min(roundMs, LONGEST_GLIDE_MS)) : 1;
    const isHurried = this.playing && roundMs < FULL_DRAW_MS && now - this.#lastFullDraw < FULL_DRAW_MS;
    if (!isHurried) this.#lastFullDraw = now;
    if (this.#isStale && !isHurried) {
      this.#isStale = false;
      refill(this.#teams, scoreboard(film, shot.frame));
      this.#ending.textContent = shot.frame.round === film.rounds ? film.ending : "";
      this.toggles.update();
      this.side.fill(shot);
      this.transport.fill(shot.frame.round);
    }
    this.stage.draw(shot, progress, isHurried);
    const canGoOn = this.playing && this.round < film.rounds;
    if (canGoOn && shot.frame.round === this.round) {
      // A page that was hidden, or that waited for the game, goes on from where it was.
      this.#lastStep = Math.max(this.#lastStep, now - roundMs - 100);
      const steps = Math.floor((now - this.#lastStep) / roundMs);
      this.#lastStep += steps * roundMs;
      if (steps > 0) this.seek(Math.min(this.round + steps, film.rounds));
    }
    if (canGoOn || progress < 1 || isHurried) this.redraw();
  }
}

/**
 * A viewer that is the whole page has the page's styles. Any other keeps its own in a shadow root.
 * @param {HTMLElement} host
 * @param {HTMLElement} element
 */
function mount(host, element) {
  if (host === document.body) return host.replaceChildren(element);
  const sheets = ["theme.css", "viewer.css"].map((name) => make("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href }));
  element.hidden = true;
  sheets[1].onload = () => (element.hidden = false);
  (host.shadowRoot ?? host.attachShadow({ mode: "open" })).replaceChildren(...sheets, element);
}
