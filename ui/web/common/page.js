// What belongs to the whole page: its address, its alert, and what it keeps across a reload.

/** @param {(string | number)[]} parts The screen's name, and what that screen is to show. */
export const linkTo = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export function partsOfAddress() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** @param {string} text Empty to hide the alert. */
export function showAlert(text) {
  const alert = document.getElementById("alert");
  if (alert) Object.assign(alert, { textContent: text, hidden: !text });
}

/**
 * A value that this tab keeps for as long as the same `ares ui` runs.
 * @template T
 */
export class Kept {
  #key;

  /** @param {string} name */
  constructor(name) {
    this.#key = location.pathname + name;
  }

  /** @returns {T | null} */
  get() {
    return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
  }

  /** @param {T | null} value */
  set(value) {
    sessionStorage.setItem(this.#key, JSON.stringify(value));
  }
}
