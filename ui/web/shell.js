// Shows the screen that the address names, and hands it the keys.

import { refreshCatalog } from "./common/catalog.js";
import { icon, make } from "./common/dom.js";
import { linkTo, partsOfAddress, showAlert } from "./common/page.js";
import { SCREENS } from "./screens.js";

/** @typedef {import("./screens.js").Screen} Screen */

/** @type {Map<string, Promise<Screen>>} */
const loaded = new Map();
/** @type {Screen | undefined} */
let shown;

const links = SCREENS.map(({ name, title, icon: path }) =>
  make("a", { href: linkTo(name), id: `to-${name}`, title }, icon(path), make("span", {}, title)),
);

async function route() {
  const [address, [name, ...parts]] = [location.hash, partsOfAddress()];
  const entry = SCREENS.find((screen) => screen.name === name) ?? SCREENS[0];
  const loading = loaded.get(entry.name) ?? entry.load().then((module) => module.create());
  loaded.set(entry.name, loading);
  const screen = await loading;
  if (location.hash !== address) return;

  if (shown && shown !== screen) {
    shown.element.hidden = true;
    shown.hide?.();
  }
  shown = screen;
  Object.assign(screen.element, { id: entry.name, hidden: false, ariaLabel: entry.title });
  screen.element.classList.add("screen");
  if (!screen.element.isConnected) document.querySelector("main")?.append(screen.element);
  links.forEach((link, index) => (link.ariaCurrent = SCREENS[index] === entry ? "page" : null));
  document.title = `${entry.title} · ARES`;
  screen.show?.(parts);
}

/** @param {KeyboardEvent} event A viewer looks after the fields in its own shadow root. */
function isForItsTarget(event) {
  const { target } = event;
  if (!(target instanceof Element) || event.defaultPrevented) return true;
  if (target.closest("input, select, textarea, dialog, :popover-open")) return true;
  return [" ", "Enter"].includes(event.key) && target.closest("button, a, summary") !== null;
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    const form = shown?.element.querySelector("form.toolbar");
    if (form instanceof HTMLFormElement) form.requestSubmit();
  } else if (!isForItsTarget(event) && shown?.handleKey?.(event)) {
    event.preventDefault();
  }
}

document.getElementById("screens")?.append(...links);
addEventListener("unhandledrejection", (event) => {
  showAlert(event.reason instanceof Error ? event.reason.message : String(event.reason));
});
addEventListener("keydown", handleKey);
await refreshCatalog();
// The user comes back from an editor or a terminal, and may have made a team or a world there.
addEventListener("focus", refreshCatalog);
addEventListener("hashchange", route);
await route();
