// One game on the screen: its start, its viewer, what went wrong in it, and its result.

import { Film } from "../../../page/web/film.js";
import { Viewer } from "../../../page/web/viewer.js";
import { Follower, post } from "./api.js";
import { box, button, count, make, quiet } from "./dom.js";
import { Kept } from "./page.js";
import { troubleCard } from "./trouble.js";

/** A game runs at most this many rounds ahead of the one that is shown. */
const AHEAD = 2000;
/** An agent seems stuck once it has run out of time in this many rounds in a row. */
const STUCK_ROUNDS = 3;
/** @type {Record<string, string>} */
const ENDINGS = { interrupted: "Stopped after", no_agents: "No agent is left after" };

/** @typedef {{ job?: number, file: string }} Recorded */
/** @typedef {{ job: number, replay: Recorded, isLive: boolean }} Shown */

/**
 * An agent that has run out of time in each of the last rounds.
 * @param {Film} film
 */
function stuckAgent({ news, rounds }) {
  const recent = news.slice(news.findLastIndex(({ round }) => round <= rounds - STUCK_ROUNDS) + 1);
  const overruns = recent.filter(({ kind, round }) => kind === "overrun" && round <= rounds);
  return overruns.length === STUCK_ROUNDS ? overruns[0].by.find((id) => overruns.every(({ by }) => by.includes(id))) : undefined;
}

/** Its events are "viewer", "done", and "pilot", whose detail is what a person who plays is shown. */
export class Stage extends EventTarget {
  /** @type {Viewer | null} */
  viewer = null;
  film = new Film();
  /** @type {Recorded | null} Where the server keeps the game. */
  replay = null;
  /** @type {any} As `ares run --json` prints it. */
  outcome = null;
  isBusy = false;

  #follower = new Follower((message) => this.#take(message));
  /** @type {Kept<Shown>} */
  #kept;
  #settings;
  #isLive = false;
  #gate = AHEAD;
  #agents = { waiting: 0, ready: 0 };
  /** @type {number | null} The round to pause at, once it has come. */
  #pauseAt = null;
  #orders = Promise.resolve();

  #host = box("host");
  #cover = box("cover");
  #troubles = box("troubles");
  #state = make("span", { className: "state", role: "status" });
  #warnings = make("ul", { className: "warnings", popover: "auto" });
  #warned = make("button", { type: "button", className: "link warned", popoverTargetElement: this.#warnings });
  #stop = button("Stop", () => this.#follower.stop(), "link stop");
  #save = make("a", { className: "save" }, "Save the replay");
  #status = box("status", this.#state, this.#warned, this.#warnings, this.#stop, this.#save);
  // The Tab key reaches Stop before the game, whose list of events can grow faster than anybody presses it.
  element = make("div", { className: "stage", tabIndex: -1 }, this.#troubles, this.#status, this.#cover, this.#host);

  /**
   * @param {string} name Under which its game is kept, so that a reload shows it again.
   * @param {{ welcome: Node, compact?: boolean, plays?: boolean }} settings With `plays`, a game
   *   starts to play by itself.
   */
  constructor(name, settings) {
    super();
    this.#kept = new Kept(`${name}/stage`);
    this.#settings = settings;
    this.#cover.append(settings.welcome);
    this.#host.hidden = this.#status.hidden = true;
    const shown = this.#kept.get();
    if (shown) {
      this.#clear(shown.isLive ? null : shown.replay);
      this.#follower.resume(shown.job);
    }
  }

  /**
   * @param {object} request
   * @param {number | null} [pauseAt]
   */
  run(request, pauseAt = null) {
    this.#clear(null);
    this.#pauseAt = pauseAt;
    this.#gate = AHEAD + (pauseAt ?? 0);
    this.#follower.start("games", { ...request, gate: this.#gate });
  }

  /**
   * @param {Recorded} replay
   * @param {string[]} teams
   */
  open(replay, teams) {
    this.#clear(replay);
    this.#follower.start("replays", { replay, teams });
  }

  /** @param {object} order Orders arrive in the order in which they were given. */
  steer(order) {
    const { job } = this.#follower;
    // The follower reports a server or a game that has gone.
    if (job !== null) this.#orders = this.#orders.then(() => post(`games/${job}/orders`, order)).catch(() => {});
  }

  /** @param {Recorded | null} replay */
  #clear(replay) {
    this.viewer?.close();
    Object.assign(this, { viewer: null, film: new Film(), replay, outcome: null, isBusy: true });
    [this.#isLive, this.#pauseAt, this.#agents] = [!replay, null, { waiting: 0, ready: 0 }];
    this.#troubles.replaceChildren();
    this.#warnings.replaceChildren();
    if (this.#warnings.matches(":popover-open")) this.#warnings.hidePopover();
    this.#host.hidden = this.#warned.hidden = this.#save.hidden = true;
    this.#status.hidden = this.#cover.hidden = false;
    this.#stop.hidden = !this.#isLive;
    this.#status.classList.remove("stuck");
    delete this.element.dataset.digest;
    this.#wait(replay ? "Opening the replay…" : "Getting the team ready…");
  }

  /** @param {string} text */
  #wait(text) {
    this.#state.textContent = text;
    this.#cover.replaceChildren(box("waiting", make("progress", { ariaLabel: text }), quiet(text)));
  }

  /** @param {import("./api.js").Message} message */
  #take({ type, value }) {
    switch (type) {
      case "started":
        this.replay ??= { job: value, file: "game.ares" };
        return this.#kept.set({ job: value, replay: this.replay, isLive: this.#isLive });
      case "waiting":
      case "ready":
        this.#agents[type] += 1;
        return this.#wait(`${this.#agents.ready} of ${count(this.#agents.waiting, "agent")} ready…`);
      case "piece":
        return this.#addPiece(value);
      case "warning":
        this.#warnings.append(make("li", {}, value));
        this.#warned.textContent = `⚠ ${count(this.#warnings.children.length, "warning")}`;
        this.#warned.hidden = false;
        return;
      case "trouble":
        return this.#troubles.append(troubleCard(value, (agent, round) => this.#goTo(agent, round)));
      case "pilot":
        return void this.dispatchEvent(new CustomEvent("pilot", { detail: value }));
      case "result":
        return void (this.outcome = value);
      case "done":
        return this.#finish();
    }
  }

  /** @param {any} piece */
  #addPiece(piece) {
    this.film.add(piece);
    if (!this.viewer) {
      [this.#cover.hidden, this.#host.hidden] = [true, false];
      this.viewer = new Viewer(this.#host, this.film, { compact: this.#settings.compact ?? false });
      this.viewer.addEventListener("round", () => this.#stayAhead());
      if (this.#pauseAt !== null) this.viewer.pauseAt(this.#pauseAt);
      else if (this.#settings.plays) this.viewer.play();
      this.dispatchEvent(new Event("viewer"));
    }
    if (this.#isLive) this.#showProgress();
  }

  #showProgress() {
    const agent = stuckAgent(this.film);
    const text = agent ? `Agent ${agent} runs out of time in every round. Is it in an endless loop? Press Stop to see the line.` : "The game is running.";
    // A screen reader says the text again each time that it is set.
    if (this.#state.textContent !== text) this.#state.textContent = text;
    this.#status.classList.toggle("stuck", Boolean(agent));
  }

  #stayAhead() {
    const round = this.viewer?.round ?? 0;
    if (!this.#isLive || round + AHEAD / 2 < this.#gate) return;
    this.#gate = round + AHEAD;
    this.steer({ gate: this.#gate });
  }

  /**
   * @param {number} agent
   * @param {number} round
   */
  #goTo(agent, round) {
    this.viewer?.pauseAt(round);
    this.viewer?.monitor(agent);
    this.viewer?.open("agent");
    this.#host.scrollIntoView({ block: "nearest" });
  }

  #finish() {
    const { outcome } = this;
    this.isBusy = false;
    this.#cover.hidden = this.#stop.hidden = true;
    this.#status.classList.remove("stuck");
    if (outcome) {
      /** @type {{ name: string, score: number }[]} */
      const teams = outcome.teams;
      const scores = teams.map(({ name, score }) => `${name} scored ${score.toLocaleString("en")}`).join(", ");
      const rounds = `${ENDINGS[outcome.ending] ?? "After"} ${count(outcome.rounds, "round")}`;
      this.#state.textContent = `${rounds}: ${scores}. Seed ${outcome.seed}.`;
      this.element.dataset.digest = outcome.digest;
      const download = `${outcome.world}-${outcome.seed}.ares`;
      Object.assign(this.#save, { href: `api/jobs/${this.replay?.job}/replay`, download, hidden: !this.#isLive });
    } else {
      this.#state.textContent = this.viewer ? "The game was cut short." : "No game was played.";
    }
    this.dispatchEvent(new Event("done"));
  }
}
