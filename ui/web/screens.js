// The app's screens, in the order of their links. A screen is loaded when it is first shown.

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {(parts: string[]) => void} [show] Gets what follows the screen's name in the address.
 * @property {() => void} [hide]
 * @property {(event: KeyboardEvent) => boolean} [handleKey] Gets the keys that no field or button
 *   needs, and says whether it used one.
 */

/** @type {{ name: string, title: string, icon: string, load: () => Promise<{ create: () => Screen }> }[]} */
export const SCREENS = [
  { name: "run", title: "Run", icon: "M7 4.5v15l12-7.5z", load: () => import("./run/screen.js") },
  { name: "pair", title: "Side by side", icon: "M3 5h7.5v14H3zM13.5 5H21v14h-7.5z", load: () => import("./pair/screen.js") },
  { name: "score", title: "Score", icon: "M4 20h16M7 16v-4M12 16V8M17 16V4", load: () => import("./score/screen.js") },
  {
    name: "build",
    title: "Build",
    icon: "M11 4H4v16h16v-7M4 12h5M12 20v-4M12 12l1-4 5.5-5.5 3 3L16 11z",
    load: () => import("./build/screen.js"),
  },
  {
    name: "play",
    title: "Be an agent",
    icon: "M9 5h6v6H9zM3 13h6v6H3zM9 13h6v6H9zM15 13h6v6h-6z",
    load: () => import("./play/screen.js"),
  },
  {
    name: "read",
    title: "Read",
    icon: "M12 7C10 5 6 5 3 5.5V18c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5V5.5C18 5 14 5 12 7v12.5",
    load: () => import("./read/screen.js"),
  },
];
