// Build: paints a world, checks it, saves it and plays it.

import { press } from "../../../page/web/dom.js";
import { place } from "../../../page/web/helpers.js";
import { get } from "../common/api.js";
import { refreshCatalog } from "../common/catalog.js";
import { box, button, make } from "../common/dom.js";
import { Kept, linkTo } from "../common/page.js";
import { rulesList } from "../common/toolbar.js";
import { Board } from "./board.js";
import { Brushes } from "./brushes.js";
import { CellPanel } from "./cell-panel.js";
import { Checks } from "./checks.js";
import { askForName, askForWorld, askToOverwrite, askWhatToGenerate, showKeys } from "./dialogs.js";
import { iconButton } from "./fields.js";
import { Session } from "./session.js";
import { worldPanel } from "./world-panel.js";

const ICONS = {
  open: "M3 19V5h6l2 2.5h8V11M3 19l3-8h16l-3 8z",
  generate: "M4.5 4.5h15v15h-15zM9 9h.01M15 9h.01M12 12h.01M9 15h.01M15 15h.01",
  save: "M4.5 4.5h12l3 3v12h-15zM8 4.5V9h7M8 19.5v-6h8v6",
  keys: "M3 6.5h18v11H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
  undo: "M9 5L4 10l5 5M4 10h10.5a4.5 4.5 0 0 1 0 9H11",
  redo: "M15 5l5 5-5 5M20 10H9.5a4.5 4.5 0 0 0 0 9H13",
};
const TABS = ["Brushes", "Cell", "World", "Checks"];

/** @returns {import("../screens.js").Screen} */
export const create = () => new BuildScreen();

class BuildScreen {
  #session = new Session();
  /** @type {Kept<{ file: string, rules: string }>} */
  #kept = new Kept("build");
  #rules = rulesList();
  #undo = iconButton("Undo", ICONS.undo, () => this.#session.edit("undo"), "Ctrl+Z");
  #redo = iconButton("Redo", ICONS.redo, () => this.#session.edit("redo"), "Ctrl+Y");
  /** @type {Board} */
  #board = new Board(this.#session, () => this.#brushes.paint, box("choice", this.#undo, this.#redo));
  #brushes = new Brushes(() => this.#copy(), (isCost) => this.#board.prepareFor(isCost));
  #cell = new CellPanel(this.#session);
  #checks = new Checks((at) => this.#board.goTo(at));
  /** @type {ReturnType<typeof worldPanel> | undefined} Is made once the limits are known. */
  #world;
  #name = make("h1");
  #state = make("span", { className: "saving" });
  #where = make("span", { className: "where", ariaLive: "polite" });
  #notice = make("span", { className: "notice", role: "status" });
  #changed = make("p", { className: "changed", role: "alert", hidden: true },
    make("span", {}, "This file was changed elsewhere."),
    Object.assign(button("Load it", () => this.#session.edit("revert")), { name: "load" }),
    button("Save mine as…", () => this.#saveAs()));
  /** Why not even a new world opens, as when the rules cannot be read. */
  #problem = make("p", { className: "changed", role: "alert", hidden: true });
  #tabs = box("choice panels", ...TABS.map((tab) => Object.assign(button(tab, () => this.#showTab(tab)), { value: tab })));
  #left = box("left", this.#brushes.element);
  #bench = box("bench", this.#board.element, make("p", { className: "foot" }, this.#where, this.#notice), this.#tabs, this.#left, box("right", this.#checks.element, this.#cell.element));

  constructor() {
    const toolbar = make("form", { className: "toolbar" },
      box("file", this.#name, this.#state),
      iconButton("Open", ICONS.open, () => this.#chooseWorld(), "o"),
      iconButton("Generate", ICONS.generate, () => this.#generate(), "R"),
      iconButton("Save", ICONS.save, () => this.#saveOrAsk(), "Ctrl+S"),
      iconButton("Keys", ICONS.keys, showKeys, "?"),
      make("button", { className: "primary", title: "Ctrl+Enter" }, "Save and play"));
    toolbar.onsubmit = (event) => {
      event.preventDefault();
      if (!this.element.querySelector("dialog[open]")) this.#play();
    };
    this.element = make("section", {}, toolbar, this.#changed, this.#problem, this.#bench);
    this.element.addEventListener("keydown", (event) => this.#handleKeyAnywhere(event));
    // After a click with the mouse, Space goes on painting.
    this.#bench.onclick = ({ detail, target }) => detail > 0 && target instanceof Element && target.closest("button") && this.#board.canvas.focus();
    this.#bench.hidden = true;
    this.#showTab(TABS[0]);
    this.#rules.value = this.#rules.dataset.chosen = this.#kept.get()?.rules ?? "";
    this.#rules.addEventListener("change", () => this.#refresh());
    this.#session.addEventListener("world", () => this.#showWorld());
    this.#session.addEventListener("busy", () => this.#showFields());
    this.#board.addEventListener("cursor", () => this.#showFields());
    this.#session.addEventListener("notice", () => {
      const { text, isRefused } = this.#session.notice;
      Object.assign(this.#notice, { textContent: text, className: isRefused ? "notice bad" : "notice" });
    });
    // The user comes back from a text editor, and may have changed the file or the rules there.
    addEventListener("focus", () => this.element.hidden || this.#refresh());
  }

  /** @param {string[]} parts The file to show. Without one, it is the one last shown, or the newest unsaved work. */
  async show([file]) {
    const wanted = file || this.#kept.get()?.file || (await get("build/unsaved"))[0];
    if ((await this.#open(wanted)) || this.#session.world) return;
    const { text } = this.#session.notice;
    this.#rules.value = this.#rules.dataset.chosen = "";
    if (await this.#open(undefined)) this.#session.tell(text, true);
    else Object.assign(this.#problem, { textContent: text, hidden: false });
  }

  /** @param {string | undefined} world */
  async #open(world) {
    const before = this.#session.world?.view.file;
    const view = await this.#session.open(world, this.#rules.value || undefined);
    if (view?.isUnsaved && view.file !== before) this.#session.tell("your unsaved work on this world is back");
    if (view) this.#board.canvas.focus();
    return view;
  }

  #refresh() {
    const { world, isBusy } = this.#session;
    if (world && !isBusy) this.#session.open(world.view.file, this.#rules.value || undefined);
  }

  #showWorld() {
    const view = this.#session.world?.view;
    if (!view) return;
    [this.#bench.hidden, this.#problem.hidden] = [false, true];
    this.#name.textContent = view.file;
    this.#state.textContent = view.isUnsaved ? "● Not saved" : view.exists ? "Saved" : "New";
    this.#state.classList.toggle("unsaved", view.isUnsaved);
    this.#changed.hidden = !view.hasChangedOnDisk;
    [this.#undo.disabled, this.#redo.disabled] = [!view.canUndo, !view.canRedo];
    this.#tabs.children[3].textContent = view.warnings.length ? `Checks (${view.warnings.length})` : "Checks";
    this.#brushes.show(view);
    this.#checks.show(view);
    this.#world ??= worldPanel(this.#session, view, this.#rules, () => this.#saveAs());
    if (!this.#world.element.isConnected) this.#left.append(this.#world.element);
    this.#kept.set({ file: view.file, rules: this.#rules.value });
    const address = linkTo("build", view.file);
    if (!this.element.hidden && location.hash !== address) history.replaceState(null, "", address);
  }

  /** Waits for the last answer, since an earlier one would take back what the user has typed since. */
  #showFields() {
    const [{ world, isBusy }, at] = [this.#session, this.#board.cursor];
    this.#bench.ariaBusy = String(isBusy);
    if (!world || isBusy) return;
    const { kind, cost, layers, features } = world.cell(at);
    const things = [...features.map(({ type }) => type), ...layers.slice(0, 1).map((top) => `${top.kind} on top`)];
    this.#where.textContent = `${place(at)} ${[kind, `cost ${cost}`, ...things].join(", ")}`;
    this.#cell.show(world, at);
    this.#world?.show(world.view);
  }

  /** @param {string} tab On a screen that is narrow, one panel shows at a time. */
  #showTab(tab) {
    this.#bench.dataset.tab = tab;
    press(this.#tabs, tab);
  }

  /** @returns {import("./types.js").Paint} */
  #copy() {
    const { world } = this.#session;
    return world ? { copy: world.cell(this.#board.cursor) } : "start";
  }

  async #chooseWorld() {
    const world = await askForWorld(await get("build/unsaved"));
    if (world !== null) await this.#open(world || undefined);
  }

  async #generate() {
    const wish = this.#session.world && (await askWhatToGenerate(this.#session.world.view));
    if (wish) await this.#session.edit("generate", wish);
  }

  /**
   * @param {string} [to]
   * @returns {Promise<string | null>} The file, if it was saved.
   */
  async #save(to) {
    let view = await this.#session.save({ to });
    if (view?.question && (await askToOverwrite(view.question))) view = await this.#session.save({ to, overwrite: true });
    if (!view || view.question || view.isRefused) return null;
    await refreshCatalog();
    return view.file;
  }

  async #saveAs() {
    const to = await askForName(this.#session.world?.view.file ?? "");
    if (to) await this.#save(to);
  }

  #saveOrAsk() {
    return this.#session.world?.view.exists ? this.#save() : this.#saveAs();
  }

  async #play() {
    // A field that is being typed in gives its figure as it is left.
    this.#board.canvas.focus();
    const view = this.#session.isBusy ? null : this.#session.world?.view;
    const file = view?.exists && !view.isUnsaved ? view.file : await this.#save();
    if (file) location.hash = linkTo("run", "world", file, this.#rules.value);
  }

  /** @param {KeyboardEvent} event These keys also work in a field. */
  #handleKeyAnywhere(event) {
    if (!(event.target instanceof Element) || event.target.closest("dialog")) return;
    const saves = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (!saves && (event.key !== "Escape" || event.target === this.#board.canvas)) return;
    event.preventDefault();
    this.#board.canvas.focus();
    if (saves) this.#saveOrAsk();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (!this.#session.world || event.altKey) return false;
    const [undo, redo] = ["undo", "redo"].map((edit) => () => this.#session.edit(edit));
    const hasControl = event.ctrlKey || event.metaKey;
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = hasControl ? { z: event.shiftKey ? redo : undo, Z: redo, y: redo, s: () => this.#saveOrAsk() } : {
      u: undo,
      U: redo,
      o: () => this.#chooseWorld(),
      R: () => this.#generate(),
      w: () => this.#session.tell(this.#checks.next()),
      i: () => {
        this.#showTab("Cell");
        this.#cell.element.querySelector("select")?.focus();
      },
      "?": showKeys,
    };
    const isUsed = !hasControl && (this.#board.handleKey(event) || this.#brushes.handleKey(event));
    actions[event.key]?.();
    return isUsed || event.key in actions;
  }
}
