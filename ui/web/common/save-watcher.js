// Notices when a file of a game is saved.

import { post } from "./api.js";
import { Kept } from "./page.js";

const CHECK_MS = 600;

export class SaveWatcher {
  /** @type {Kept<object>} */
  #kept;
  /** @type {{ request: object, stamp: Promise<string | null> } | null} */
  #watched = null;

  /**
   * @param {string} name
   * @param {() => boolean} isOn
   * @param {(request: object) => void} saved
   */
  constructor(name, isOn, saved) {
    this.#kept = new Kept(`${name}/watched`);
    this.watch(this.#kept.get());
    const check = async () => {
      const watched = this.#watched;
      if (watched && isOn()) {
        const [before, now] = [await watched.stamp, await stampOf(watched.request)];
        if (watched === this.#watched && now !== null && now !== before) {
          watched.stamp = Promise.resolve(now);
          saved(watched.request);
        }
      }
      setTimeout(check, CHECK_MS);
    };
    check();
  }

  /** @param {object | null} request Names the teams, the world and the rules. */
  watch(request) {
    this.#kept.set(request);
    this.#watched = request && { request, stamp: stampOf(request) };
  }
}

/**
 * Nothing while a file is missing, as it is for a moment when some editors save it.
 * @param {object} request
 * @returns {Promise<string | null>}
 */
const stampOf = (request) => post("stamp", request).catch(() => null);
