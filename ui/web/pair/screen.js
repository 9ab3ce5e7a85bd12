// Side by side: two teams on one world and seed, shown at the same round.

import { post } from "../common/api.js";
import { catalog } from "../common/catalog.js";
import { box, button, make, quiet, welcome } from "../common/dom.js";
import { followGameLink } from "../common/game-links.js";
import { linkTo } from "../common/page.js";
import { Stage } from "../common/stage.js";
import { Toolbar, field, gameOptions, teamList, worldList } from "../common/toolbar.js";

const SIDES = ["first", "second"];

/** @returns {import("../screens.js").Screen} */
export function create() {
  const toolbar = new Toolbar("pair", {
    fields: [
      field("First team", teamList("first")),
      field("Second team", teamList("second", { usual: () => catalog.own.teams[1] ?? catalog.best_anchor ?? "builtin:greedy" })),
      field("World", worldList()),
    ],
    options: gameOptions(),
    action: "Run both",
    submit: () => begin((stage, index) => stage.run(toolbar.request(SIDES[index]))),
  });
  const stages = SIDES.map((side) => new Stage(`pair/${side}`, { welcome: box(""), compact: true }));
  /** The other stage follows this one. */
  let leader = stages[0];
  /** @type {number | null} */
  let parting = null;

  const verdict = make("span", { role: "status" });
  const jump = button("Go to the first difference", goToParting, "jump");
  const games = box("games", ...stages.map((stage) => stage.element));
  const both = box("both", box("parting", verdict, jump), games);
  const about = "Both teams get the same world and the same luck, so any difference comes from the teams. Keep a copy of your team, change it, and see where the two games differ.";
  const cover = box("cover", welcome("Two games, side by side", quiet(about)));

  function update() {
    both.hidden = !stages.some((stage) => stage.isBusy || stage.replay);
    cover.hidden = !both.hidden;
    jump.hidden = parting === null;
  }

  /** @param {(stage: Stage, index: number) => void} start */
  function begin(start) {
    [parting, leader, verdict.textContent] = [null, stages[0], "Playing both games…"];
    stages.forEach(start);
    update();
    leader.element.focus();
  }

  function goToParting() {
    for (const { viewer, film } of stages) viewer?.pauseAt(Math.min(parting ?? 0, film.rounds));
    leader.element.focus();
  }

  /** @param {Stage} stage */
  function lead(stage) {
    const other = stages[1 - stages.indexOf(stage)];
    if (stage === leader && stage.viewer) other.viewer?.follow(stage.viewer);
  }

  /** @param {Stage} stage If the games are playing, they play on. */
  function giveLead(stage) {
    leader = stage;
    if (stage.viewer?.isFollowing) stage.viewer.play();
  }

  async function compare() {
    if (stages.some((stage) => stage.isBusy)) return;
    const replays = stages.map((stage) => stage.replay);
    if (!stages.every((stage) => stage.viewer)) return void (verdict.textContent = "A game is missing.");
    const round = await post("replays/difference", replays);
    if (stages.some((stage, index) => stage.replay !== replays[index])) return;
    parting = round;
    verdict.textContent = round === null ? "The two games are the same." : `The games first differ in round ${round}.`;
    // The longer game leads, so that both are played to their ends.
    const longer = stages[1].film.rounds > stages[0].film.rounds ? stages[1] : stages[0];
    if (longer !== leader && leader.viewer?.playing) {
      leader = longer;
      longer.viewer?.play();
    }
    update();
  }

  for (const stage of stages) {
    for (const type of ["pointerdown", "focusin"]) stage.element.addEventListener(type, () => giveLead(stage), true);
    stage.addEventListener("done", compare);
    stage.addEventListener("viewer", () => {
      stage.viewer?.addEventListener("round", () => lead(stage));
      if (stages.every(({ viewer }) => viewer)) leader.viewer?.play();
    });
  }
  update();

  return {
    element: make("section", {}, toolbar.element, cover, both),
    show([what, ...rest]) {
      if (what !== "replay") return;
      const sides = followGameLink(rest, toolbar, SIDES);
      begin((stage, index) => stage.open(sides[index].replay, [sides[index].team]));
      history.replaceState(null, "", linkTo("pair"));
    },
    hide: () => leader.viewer?.pauseAt(leader.viewer.round),
    handleKey: (event) => leader.viewer?.handleKey(event) ?? false,
  };
}
