// The viewer's keys, and the dialog that lists them.

/** @import { Viewer } from "./viewer.js" */
import { facts, make, quiet } from "./dom.js";
import { MOMENT_KEYS } from "./transport.js";

const KEY_HELP = [
  ["Space", "Play or pause"],
  ["← →", "One round back or on, or ten with Shift"],
  ["Home End", "The first or last round"],
  ["[ ]", "Slower, faster"],
  ["g", "Go to a round"],
  ["r l d o", "The next mark of each kind on the timeline, or the last one with Shift"],
  ["1 2 3 4", "The layers of the map"],
  ["+ - 0", "Zoom in, zoom out, fit the map"],
  ["i", "Inspect a cell by its location"],
  ["a", "Monitor the next agent, or the one before with Shift"],
  ["e t m", "Show or hide what it was told, its trail, and messages as arrows"],
  ["v /", "Show or hide all drawings; filter them"],
  ["p", "Hide or show the side panel"],
];

export function keysDialog() {
  const dialog = make("dialog", { id: "keys" }, make("h2", {}, "Keys"), facts(KEY_HELP),
    quiet("Click a cell to inspect it, drag to pan, and scroll or pinch to zoom. The Legend tab explains each mark."));
  dialog.append(make("button", { id: "close-keys", onclick: () => dialog.close() }, "Close"));
  return dialog;
}

/**
 * What each key does. It is told whether Shift is held.
 * @param {Viewer} viewer
 * @returns {Record<string, (shift: boolean) => void>}
 */
function actionsOf(viewer) {
  const { film, stage, side, transport } = viewer;
  const agents = film.head.agents.length;
  const typeIn = (/** @type {HTMLInputElement} */ field, tab = "") => () => {
    if (tab) viewer.open(tab);
    field.focus();
    field.select();
  };
  return {
    " ": () => viewer.playOrPause(),
    home: () => viewer.pauseAt(0),
    end: () => viewer.pauseAt(film.rounds),
    arrowleft: (shift) => viewer.pauseAt(viewer.round - (shift ? 10 : 1)),
    arrowright: (shift) => viewer.stepOn(shift ? 10 : 1),
    "[": () => transport.shiftSpeed(-1),
    "]": () => transport.shiftSpeed(1),
    "+": () => stage.camera.zoom(1.5),
    "=": () => stage.camera.zoom(1.5),
    "-": () => stage.camera.zoom(1 / 1.5),
    0: () => stage.camera.fit(),
    g: typeIn(transport.round),
    i: typeIn(film.head.bottomRow === null ? side.row : side.col, "cell"),
    "/": typeIn(side.filter, "drawings"),
    a: (shift) => viewer.monitor(((viewer.agent - 1 + (shift ? agents - 1 : 1)) % agents) + 1),
    e: () => stage.eyes.click(),
    t: () => stage.trail.click(),
    m: () => stage.arrows.click(),
    v: () => viewer.toggles.flipAll(),
    p: () => viewer.showSide(side.element.hidden),
    "?": () => viewer.keys.showModal(),
    ...Object.fromEntries(film.head.words.views.map((_, index) => [index + 1, () => stage.showLayer(index)])),
    ...Object.fromEntries(Object.entries(MOMENT_KEYS).map(([key, kind]) => [key, (/** @type {boolean} */ shift) => transport.jump(kind, shift)])),
  };
}

/**
 * Returns whether the key was the viewer's. A control that has the focus keeps the keys that work it.
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
export function pressKey(viewer, event) {
  const [{ key }, target] = [event, event.composedPath()[0]];
  const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isShortcut || viewer.keys.open || !(target instanceof HTMLElement)) return false;
  if (target.matches("textarea, input:not([type=checkbox], [type=range])")) {
    if (key === "Enter" || key === "Escape") target.blur();
    return false;
  }
  if (key === " " ? target.matches("button, select, [type=checkbox]") : key.length > 1 && target.matches("select")) return false;
  const actions = actionsOf(viewer);
  if (!Object.hasOwn(actions, key.toLowerCase())) return false;
  event.preventDefault();
  actions[key.toLowerCase()](event.shiftKey);
  return true;
}
