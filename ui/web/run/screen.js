// Run: plays a game and shows it, or shows a replay.

import { catalog, withCatalog } from "../common/catalog.js";
import { make, quiet, welcome } from "../common/dom.js";
import { followGameLink } from "../common/game-links.js";
import { linkTo } from "../common/page.js";
import { SaveWatcher } from "../common/save-watcher.js";
import { Stage } from "../common/stage.js";
import { Toolbar, field, gameOptions, list, plain, teamList, worldList } from "../common/toolbar.js";
import { newTeamForm } from "./new-team.js";

/** In pixels. On a narrower stage the map needs all the room. */
const ROOM_FOR_PRINTS = 640;

/** @returns {import("../screens.js").Screen} */
export function create() {
  const again = make("input", { type: "checkbox", name: "again", checked: true });
  const replays = list("", () => [["", [["", "Choose a file…"], ...plain(catalog.own.replays)]]]);
  const replayField = field("Open a replay", replays);
  /** @type {Toolbar} */
  const toolbar = new Toolbar("run", {
    fields: [field("Team", teamList("team", { none: "A built-in team" })), field("World", worldList())],
    options: [
      ...gameOptions(),
      field("A second team", teamList("rival", { none: "None", usual: () => "" })),
      make("label", { className: "check" }, again, "Run again when I save a file"),
      replayField,
    ],
    action: "Run",
    submit: () => run(toolbar.request("team", "rival")),
  });

  const [about, rules] = [quiet(), quiet()];
  withCatalog(() => {
    about.textContent = catalog.own.teams.length
      ? "Choose a team and a world above, and press Run. Each time you save a file, the same game is played again."
      : "This folder has no team yet. Make one here, or press Run to watch a built-in team.";
    rules.replaceChildren("Folder: ", make("code", {}, catalog.folder), make("br"), `Rules: ${catalog.rules_in_force}`);
    replayField.hidden = catalog.own.replays.length === 0;
  });
  const newTeam = newTeamForm((team) => {
    toolbar.set("team", team);
    toolbar.action.focus();
  });
  const guide = make("p", {}, "New here? Start with ", make("a", { href: linkTo("read") }, "the rules of the game"), ".");
  const stage = new Stage("run", { welcome: welcome("Run a team, and watch it", about, newTeam, guide, rules), plays: true });
  stage.addEventListener("viewer", () => stage.element.clientWidth >= ROOM_FOR_PRINTS && stage.viewer?.open("prints"));

  const watcher = new SaveWatcher("run", () => again.checked, (request) => {
    // Whoever has paused at a round wants to see what the change does there.
    const { viewer, film } = stage;
    stage.run(request, viewer && !viewer.playing && viewer.round < film.rounds ? viewer.round : null);
  });

  /** @param {object} request */
  function run(request) {
    watcher.watch(request);
    stage.run(request);
    stage.element.focus();
  }

  /**
   * @param {import("../common/stage.js").Recorded} replay
   * @param {string[]} teams
   */
  function open(replay, teams) {
    watcher.watch(null);
    stage.open(replay, teams);
    stage.element.focus();
  }

  replays.addEventListener("change", () => {
    const file = replays.value;
    replays.value = replays.dataset.chosen = "";
    toolbar.options.togglePopover(false);
    if (file) open({ file }, []);
  });

  return {
    element: make("section", {}, toolbar.element, stage.element),
    // Other screens link to a report's game, and to `world/FILE/RULES`, which plays that world.
    show([what, ...rest]) {
      if (what === "replay") {
        const [{ replay, team }] = followGameLink(rest, toolbar, ["team", "rival"]);
        open(replay, [team]);
      }
      if (what === "world") {
        toolbar.set("world", rest[0]);
        toolbar.set("rules", rest[1] ?? "");
        run({ ...toolbar.request("team", "rival"), world: rest[0] });
      }
      if (what) history.replaceState(null, "", linkTo("run"));
    },
    hide: () => stage.viewer?.pauseAt(stage.viewer.round),
    handleKey: (event) => stage.viewer?.handleKey(event) ?? false,
  };
}
