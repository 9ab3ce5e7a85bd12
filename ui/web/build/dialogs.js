// The questions of the screen that builds worlds.

/** @import { Child } from "../common/dom.js" */
/** @import { View } from "./types.js" */
import { titled } from "../../../page/web/helpers.js";
import { catalog } from "../common/catalog.js";
import { box, button, make, quiet } from "../common/dom.js";
import { field, numberInput, plain } from "../common/toolbar.js";
import { Fields, required, select } from "./fields.js";

const KEYS = [
  ["Arrows", "Choose a cell. Page Up, Page Down, Home and End go ten cells"],
  ["Space", "Use the tool there. A box takes two corners"],
  ["Shift+arrows", "Draw a line with the pen"],
  ["d b a Esc", "Pen, box, fill, or only choose"],
  ["s", "The next symmetry"],
  ["n c f x m p", "Normal, charging, fire, killer, move cost, start"],
  ["r v g t", "Rubble, survivor, group, take the top layer off"],
  ["y e E", "Copy this cell, erase cells, erase features"],
  ["i", "Go to the cell's fields. Esc comes back to the map"],
  ["w", "Go to the next warning"],
  ["u U", "Undo and redo, as Ctrl+Z and Ctrl+Y do"],
  ["1 2 3 4 + - 0", "What the map shows, and its zoom"],
  ["o R", "Open, generate"],
  ["Ctrl+S", "Save. Ctrl+Enter also plays"],
];

/**
 * @param {string} title
 * @param {Child[]} children
 * @param {string} action Empty where there is nothing to agree to.
 * @param {boolean} [destroys] Then Enter does not agree.
 * @returns {Promise<boolean>} Whether the user agreed.
 */
function ask(title, children, action, destroys = false) {
  const dialog = make("dialog", { ariaLabel: title });
  const cancel = Object.assign(button(action ? "Cancel" : "Close", () => dialog.close()), { name: "cancel", autofocus: destroys });
  const form = make("form", {}, make("h2", {}, title), ...children, box("row", cancel, action && make("button", { className: "primary" }, action)));
  dialog.append(form);
  document.getElementById("build")?.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      resolve(true);
    };
    dialog.onclose = () => {
      dialog.remove();
      resolve(false);
    };
  });
}

export function showKeys() {
  const list = make("dl", {}, ...KEYS.flatMap(([keys, what]) => [make("dt", {}, keys), make("dd", {}, what)]));
  return ask("Keys", [list, quiet("The right mouse button chooses a cell and moves the map. The wheel zooms.")], "");
}

/** @param {string} question */
export const askToOverwrite = (question) =>
  ask("Overwrite the file?", [make("p", {}, question), quiet("What is in it now would be lost. To keep both, cancel and save under another name.")], "Overwrite", true);

/** @param {string} file */
export async function askForName(file) {
  const name = make("input", { type: "text", name: "to", value: file, required: true, pattern: ".*\\S.*", spellcheck: false });
  name.setSelectionRange(file.lastIndexOf("/") + 1, file.replace(/\.toml$/, "").length);
  return (await ask("Save as", [field("File in this folder", name)], "Save")) ? name.value.trim() : null;
}

/**
 * @param {string[]} unsaved
 * @returns {Promise<string | null>} Empty for a new world.
 */
export async function askForWorld(unsaved) {
  /** @type {[string, string[]][]} */
  const groups = [
    ["With unsaved work", unsaved],
    ["In this folder", catalog.own.worlds.filter((file) => !unsaved.includes(file))],
    ["A copy of a shipped world", catalog.shipped.worlds],
  ];
  const list = Object.assign(select("world", [["", "A new, blank world"]]), { size: 12, selectedIndex: 0 });
  for (const [label, names] of groups) {
    if (names.length) list.append(make("optgroup", { label }, ...plain(names).map(([value, text]) => new Option(text, value))));
  }
  Object.assign(list, { ariaLabel: "World", ondblclick: () => list.form?.requestSubmit() });
  return (await ask("Open a world", [list, quiet("Unsaved work on the world that you leave is kept.")], "Open")) ? list.value : null;
}

/** @param {View} view */
export async function askWhatToGenerate({ palette: { kinds, usualKind, leastSide, maxLift, most }, still }) {
  const kind = select("kind", kinds.map((name) => [name, titled(name.replaceAll("-", " "))]));
  kind.append(new Option("Blank", ""));
  const seed = numberInput("seed", "a fresh one", 0, most.seed);
  const size = [required("rows", 1, most.side), required("cols", 1, most.side)];
  const amounts = ["fire", "killer", "charging", "survivors"].map((name) => numberInput(name, "usual", 0, most.figure));
  const lift = required("maxLift", 1, most.agents);
  const labels = ["kind", "seed", "rows", "columns", "fire cells", "killer cells", "charging cells", "survivors", "most agents for rubble"];
  const fields = new Fields([kind, seed, ...size, ...amounts, lift].map((control, index) => [labels[index], control]));
  fields.set({ kind: usualKind, rows: Math.max(still.head.rows, leastSide), cols: Math.max(still.head.cols, leastSide), maxLift });
  const suitKind = () => {
    const [isTown, isBlank] = [kind.value === kinds[0], kind.value === ""];
    seed.disabled = isBlank;
    for (const control of size) control.disabled = !isTown && !isBlank;
    for (const control of [...amounts, lift]) control.disabled = !isTown;
  };
  kind.onchange = suitKind;
  suitKind();
  return (await ask("Generate a world", [fields.element, quiet("It replaces the map. Undo brings the old one back.")], "Generate")) ? fields.values : null;
}
