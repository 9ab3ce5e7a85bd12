// Playback, and the wiring of buttons and keys.

import { byId, clamp, make, press } from "./dom.js";
import { Film, countUntil } from "./film.js";
import { sceneLook } from "./ground.js";
import { MapView } from "./map.js";
import { mapLayers } from "./palette.js";
import { badge, eventList, inspector, legend, monitor, scoreboard, statistics } from "./panels.js";
import { drawPlot } from "./plot.js";
import { Toggles } from "./toggles.js";

// Rounds a second.
const SPEEDS = [1, 2, 5, 10, 20, 50, 200, 1000];
const LONGEST_GLIDE_MS = 200;
const ENDINGS = {
  round_limit: "Time is up", nobody_left: "Nobody is left to save",
  no_agents: "No agent is left", interrupted: "Cut short",
};

function showError(error) {
  byId("error").textContent = `This replay cannot be shown: ${error.message}`;
}

class Player {
  // The round asked for. The frame follows once its chunk is unpacked.
  round = 0;
  frame = null;
  before = null;
  arrival = 0;
  playing = false;
  tab = "agent";
  agent = 1;
  cell = null;
  #isStale = false;
  #isDue = false;
  #lastStep = 0;

  constructor(film) {
    this.film = film;
    this.layers = mapLayers(film);
    const onMove = () => this.redraw();
    this.map = new MapView(byId("map"), film, { onPick: (at) => film.contains(at) && this.inspect(at), onMove });
    this.toggles = new Toggles(film, byId("sets"), byId("filter"), onMove);
    new ResizeObserver(onMove).observe(byId("map"));
  }

  get speed() {
    return Number(byId("speed").value);
  }

  seek(wanted) {
    const round = (this.round = clamp(Math.round(wanted), 0, this.film.rounds));
    if (round === this.film.rounds) this.playing = false;
    this.film.frame(round).then((frame) => {
      if (round !== this.round) return;
      this.before = Math.abs(round - this.frame?.round) === 1 ? this.frame : null;
      [this.frame, this.arrival] = [frame, performance.now()];
      this.refresh();
    }, showError);
  }

  pauseAt(round) {
    this.playing = false;
    this.seek(round);
  }

  playOrPause() {
    [this.playing, this.#lastStep] = [!this.playing, performance.now()];
    this.seek(this.playing && this.round === this.film.rounds ? 0 : this.round);
  }

  nextOf(moment, backwards = false) {
    const rounds = this.film.moments[moment];
    return rounds[backwards ? countUntil(rounds, this.round - 1) - 1 : countUntil(rounds, this.round)];
  }

  jump(moment, backwards) {
    this.pauseAt(this.nextOf(moment, backwards) ?? this.round);
  }

  open(tab) {
    this.tab = tab;
    press(byId("tabs"), tab);
    for (const section of document.querySelectorAll("[data-tab]")) section.hidden = section.dataset.tab !== tab;
    this.refresh();
  }

  show(layer) {
    this.layer = this.layers[layer];
    press(byId("layers"), layer);
    byId("legend").replaceChildren(...legend(this.film, this.layer));
    this.redraw();
  }

  inspect(at) {
    this.cell = at;
    [byId("row").value, byId("col").value] = at;
    this.map.reveal(at);
    this.open("cell");
  }

  monitor(id) {
    this.agent = id;
    if (this.frame?.agents[id - 1]) this.map.reveal(this.frame.agents[id - 1].at);
    this.open("agent");
  }

  showEvent(round, at) {
    this.pauseAt(round);
    this.inspect(at);
  }

  refresh() {
    this.#isStale = true;
    this.redraw();
  }

  redraw() {
    if (!this.#isDue) requestAnimationFrame(() => this.#tick(performance.now()));
    this.#isDue = true;
  }

  #tick(now) {
    this.#isDue = false;
    if (!this.frame) return;
    const { film, frame, before, layer, cell, agent } = this;
    const roundMs = 1000 / this.speed;
    const progress = before ? Math.min(1, (now - this.arrival) / Math.min(roundMs, LONGEST_GLIDE_MS)) : 1;
    if (this.#isStale) this.#fillPanels();
    this.#isStale = false;
    this.map.draw({ frame, before, progress, layer, cell, agent, isShown: this.toggles.isShown });
    drawPlot(byId("plot"), film, frame.round);
    if (this.playing && frame.round === this.round) {
      // A page that was hidden goes on from where it was.
      this.#lastStep = Math.max(this.#lastStep, now - roundMs - 250);
      const steps = Math.floor((now - this.#lastStep) / roundMs);
      this.#lastStep += steps * roundMs;
      if (steps > 0) this.seek(this.round + steps);
    }
    if (this.playing || progress < 1) this.redraw();
  }

  #fillPanels() {
    const { film, frame } = this;
    const fill = (id, parts) => byId(id).replaceChildren(...parts);
    fill("teams", scoreboard(film, frame));
    fill("statistics", statistics(film, frame));
    if (this.tab === "cell") fill("cell", inspector(film, frame, this.cell, this));
    if (this.tab === "events") fill("events", eventList(film, frame, this));
    if (this.tab === "agent") {
      fill("agents", frame.agents.map((agent) => badge(film, agent, this)));
      press(byId("agents"), this.agent);
      fill("agent", monitor(film, frame, this.agent, this));
    }
    byId("slider").value = frame.round;
    // A frame that comes late must not overwrite what is being typed.
    if (document.activeElement !== byId("round")) byId("round").value = frame.round;
    byId("play").textContent = this.playing ? "Pause" : "Play";
    byId("ending").textContent = frame.round === film.rounds ? ENDINGS[film.ending] : "";
    for (const button of byId("moments").children) button.disabled = this.nextOf(button.value) === undefined;
    // Browsers limit how often the address may change.
    clearTimeout(this.linking);
    // In a notebook's frame the page has no address of its own to change.
    if (!this.playing && location.protocol !== "about:") this.linking = setTimeout(() => history.replaceState(null, "", `#round=${this.round}`), 300);
  }
}

function fillHeader(film) {
  const date = new Date(film.date * 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const about = [`${film.rows} × ${film.cols}`, `seed ${film.seed}`, date, film.description].filter(Boolean).join(" · ");
  document.title = `${film.name} · ARES replay`;
  byId("name").textContent = film.name;
  Object.assign(byId("about"), { textContent: about, title: about });
  byId("rounds").textContent = `of ${film.rounds}`;
  byId("slider").max = byId("round").max = film.rounds;
  [byId("row").max, byId("col").max] = [film.rows - 1, film.cols - 1];
}

function wireControls(player) {
  const { film, map } = player;
  const clicks = {
    first: () => player.pauseAt(0),
    back: () => player.pauseAt(player.round - 1),
    play: () => player.playOrPause(),
    on: () => player.pauseAt(player.round + 1),
    last: () => player.pauseAt(film.rounds),
    "zoom-in": () => map.zoom(1.5),
    "zoom-out": () => map.zoom(1 / 1.5),
    "zoom-fit": () => map.fit(),
    "show-keys": () => byId("keys").showModal(),
    "close-keys": () => byId("keys").close(),
    plot: (event) => player.seek((film.rounds * event.offsetX) / event.target.clientWidth),
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
  for (const button of byId("tabs").children) button.onclick = () => player.open(button.value);
  byId("layers").append(...player.layers.map(({ name }, value) =>
    make("button", { value, title: `${name} (${value + 1})`, onclick: () => player.show(value) }, name)));
  byId("moments").append(...["rescue", "death", "overrun"].map((value) =>
    make("button", { value, title: `The next ${value} (${value[0]})`, onclick: () => player.jump(value) }, value)));
  byId("speed").append(...SPEEDS.map((value) => make("option", { value, selected: value === 5 }, `${value} a second`)));
  byId("speed").onchange = ({ target }) => target.blur();
  byId("slider").oninput = ({ target }) => player.seek(target.valueAsNumber);
  byId("round").onfocus = ({ target }) => player.pauseAt((target.value = player.round));
  byId("round").onblur = () => player.refresh();
  byId("round").onchange = ({ target }) => player.pauseAt(target.value === "" ? player.round : target.valueAsNumber);
  byId("row").oninput = byId("col").oninput = () => {
    const at = [byId("row").valueAsNumber, byId("col").valueAsNumber];
    player.cell = at.every(Number.isInteger) ? at : null;
    if (player.cell && film.contains(at)) map.reveal(at);
    player.refresh();
  };
}

function wireKeys(player) {
  const [aside, agents] = [document.querySelector("aside"), player.film.agents.length];
  const click = (id) => () => byId(id).click();
  const typeIn = (id, tab) => () => {
    if (tab) {
      aside.hidden = false;
      player.open(tab);
    }
    byId(id).focus();
    byId(id).select();
  };
  const shiftSpeed = (by) => () => {
    byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + by, 0, SPEEDS.length - 1);
  };
  const keys = {
    " ": click("play"), home: click("first"), end: click("last"), "?": click("show-keys"),
    "+": click("zoom-in"), "=": click("zoom-in"), "-": click("zoom-out"), 0: click("zoom-fit"),
    arrowleft: (shift) => player.pauseAt(player.round - (shift ? 10 : 1)),
    arrowright: (shift) => player.pauseAt(player.round + (shift ? 10 : 1)),
    "[": shiftSpeed(-1), "]": shiftSpeed(1),
    g: typeIn("round"), i: typeIn("row", "cell"), "/": typeIn("filter", "drawings"),
    r: (shift) => player.jump("rescue", shift),
    d: (shift) => player.jump("death", shift),
    o: (shift) => player.jump("overrun", shift),
    a: (shift) => player.monitor(((player.agent - 1 + (shift ? agents - 1 : 1)) % agents) + 1),
    v: () => player.toggles.flipAll(),
    p: () => (aside.hidden = !aside.hidden),
  };
  player.layers.forEach((_, layer) => (keys[layer + 1] = () => player.show(layer)));
  document.onkeydown = (event) => {
    const { key, target } = event;
    const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isShortcut || byId("keys").open || (key === " " && target.type === "checkbox")) return;
    if (["number", "search"].includes(target.type)) {
      if (key === "Enter" || key === "Escape") target.blur();
    } else if (Object.hasOwn(keys, key.toLowerCase())) {
      event.preventDefault();
      keys[key.toLowerCase()](event.shiftKey);
    }
  };
}

function begin(film) {
  film.sceneLooks = film.scenes.map((scene) => sceneLook(scene, film.looks));
  const player = new Player(film);
  fillHeader(film);
  wireControls(player);
  wireKeys(player);
  player.show(0);
  player.open("agent");
  const follow = (hash) => player.pauseAt(Number(/round=(\d+)/.exec(hash)?.[1] ?? 0));
  window.onhashchange = ({ newURL }) => {
    // The player's own link may have replaced the new address before this event came.
    const { hash } = new URL(newURL);
    history.replaceState(null, "", hash || "#round=0");
    follow(hash);
  };
  follow(location.hash);
}

Film.open().finally(() => (byId("about").textContent = "")).then(begin).catch(showError);
