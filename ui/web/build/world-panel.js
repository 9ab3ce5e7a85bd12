// The panel of what belongs to the whole world: its rules, its size and its own limits.

/** @import { Session } from "./session.js" */
/** @import { View } from "./types.js" */
import { box, button, make } from "../common/dom.js";
import { field, numberInput } from "../common/toolbar.js";
import { Fields, required } from "./fields.js";

/**
 * @param {Session} session
 * @param {View} first Has the limits.
 * @param {HTMLSelectElement} rules
 * @param {() => unknown} saveAs
 */
export function worldPanel(session, { palette: { most } }, rules, saveAs) {
  const settings = new Fields(
    [
      ["description", make("input", { type: "text", name: "description" })],
      ["rounds", numberInput("rounds", "usual", 1, most.rounds)],
      ["energy", numberInput("energy", "usual", 1, most.figure)],
      ["game's seed", numberInput("seed", "usual", 0, most.seed)],
    ],
    // A line of text cannot hold a description with line breaks, so one that was not touched is sent as it is.
    (values) => session.edit("settings", { ...values, description: isDescribed ? (values.description ?? "") : session.world?.view.settings.description }),
  );
  let isDescribed = false;
  settings.element.addEventListener("change", ({ target }) => (isDescribed = target instanceof HTMLInputElement && target.type === "text"), true);
  const size = new Fields([["rows", required("rows", 1, most.side)], ["columns", required("cols", 1, most.side)]], (values) => session.edit("resize", values));
  const revert = Object.assign(button("Drop my changes", () => session.edit("revert")), { name: "revert" });
  const files = box("chips", Object.assign(button("Save as…", saveAs), { name: "save-as" }), revert);
  return {
    element: make("section", { className: "world", ariaLabel: "The world" }, make("h2", {}, "World"), field("Rules", rules), size.element, settings.element, files),
    /** @param {View} view */
    show(view) {
      settings.set(view.settings);
      size.set(view.still.head);
      revert.disabled = !view.isUnsaved;
    },
  };
}
