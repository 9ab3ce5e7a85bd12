// Be an agent: the user plays one agent of a team. The server decides what each key does, by the
// same rules as in the terminal.

import { box, make, quiet, welcome } from "../common/dom.js";
import { Stage } from "../common/stage.js";
import { Toolbar, field, gameOptions, numberInput, teamList, worldList } from "../common/toolbar.js";
import { PilotPanel } from "./panel.js";

/** @returns {import("../screens.js").Screen} */
export function create() {
  const toolbar = new Toolbar("play", {
    fields: [field("Your teammates", teamList("team", { none: "A built-in team" })), field("World", worldList())],
    options: [...gameOptions(), field("The agent that you play", numberInput("played", "1", 1, 1024))],
    action: "Start",
    submit() {
      panel.clear();
      stage.run({ ...toolbar.request("team"), played: toolbar.number("played") ?? 1 });
      stage.element.focus();
    },
  });
  const about = "You take the place of one agent, and see only what it is told. The game waits for each of your moves. It is the quickest way to learn what your program has to work with.";
  const stage = new Stage("play", { welcome: welcome("Be an agent", quiet(about)), compact: true });
  const panel = new PilotPanel((input) => stage.steer({ pilot: input }), () => stage.element.focus());

  stage.addEventListener("viewer", () => {
    stage.viewer?.addEventListener("pick", (event) => {
      if (!panel.view?.aimed || !(event instanceof CustomEvent)) return;
      event.preventDefault();
      stage.steer({ pilot: { pick: event.detail } });
    });
  });
  stage.addEventListener("pilot", (event) => {
    const { viewer } = stage;
    if (!viewer || !(event instanceof CustomEvent)) return;
    /** @type {import("./panel.js").PilotView} */
    const view = event.detail;
    if (!view.is_alive) {
      panel.end(`Agent ${view.agent} is out of the game, which goes on.`);
      viewer.lookThrough(null);
      return viewer.play();
    }
    panel.show(view);
    if (view.mode === "looking") return;
    viewer.pauseAt(view.round);
    viewer.monitor(view.agent);
    viewer.lookThrough(view.sees_all ? null : view.agent, { hidesTruth: true });
    viewer.select(view.mode === "pointing" ? view.cursor : null);
  });
  stage.addEventListener("done", () => {
    if (!panel.view) return;
    panel.end("The game is over.");
    stage.viewer?.lookThrough(null);
    stage.viewer?.pauseAt(stage.film.rounds);
  });

  return {
    element: make("section", {}, toolbar.element, box("playing", stage.element, panel.element)),
    handleKey(event) {
      const isTyped = event.composedPath().some((it) => it instanceof Element && it.matches("input, select, dialog"));
      if (event.ctrlKey || event.metaKey || event.altKey) return false;
      if (!isTyped && panel.takes(event.key)) {
        stage.steer({ pilot: { key: event.key } });
        return true;
      }
      // The viewer's other keys would leave the round in which the user has to act.
      const isViewers = isTyped || !panel.view || panel.view.mode === "looking" || "?+-=0".includes(event.key);
      return isViewers && (stage.viewer?.handleKey(event) ?? false);
    },
  };
}
