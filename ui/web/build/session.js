// The world that is open. The server makes each change, in the order in which they were asked for.

/** @import { Place } from "../../../page/web/types.js" */
/** @import { Paint, Shape, View } from "./types.js" */
import { Film } from "../../../page/web/film.js";
import { Frame } from "../../../page/web/frame.js";
import { Refusal, post } from "../common/api.js";

const NOT_MADE = "ARES does not answer, so this was not done. Your earlier work is kept, and comes back with the app.";
const ROUND_0 = { round: 0, packed: { weakening: 0, turns: [], drawings: [], aims: {}, refused: [] }, values: [] };

/** A world as the server last described it, and as the map draws it. */
export class World {
  film = new Film();

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.film.add(view.still);
    this.frame = new Frame(this.film, [ROUND_0]);
  }

  /** @param {Place} at */
  cell(at) {
    const offset = this.film.offset(at);
    const { kind, features } = this.frame.scenes[offset];
    return { kind, cost: this.frame.costs[offset], layers: this.frame.layersAt(offset), features };
  }
}

/** It sends "world" with each answer, "notice" when there is something to tell, and "busy" when `isBusy` changes. */
export class Session extends EventTarget {
  /** @type {World | null} */
  world = null;
  notice = { text: "", isRefused: false };
  #waiting = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @type {Place[] | null} The cells of the last request, if that goes on with a stroke and is not sent yet. */
  #unsent = null;

  get isBusy() {
    return this.#waiting > 0;
  }

  /** @param {string} text */
  tell(text, isRefused = false) {
    this.notice = { text, isRefused };
    this.dispatchEvent(new Event("notice"));
  }

  /**
   * @param {string | undefined} world Nothing for a new one.
   * @param {string | undefined} rules
   */
  open(world, rules) {
    return this.#ask("open", { world, rules });
  }

  /**
   * @param {string} edit
   * @param {object} [details]
   */
  edit(edit, details = {}) {
    return this.#ask("edit", { edit, ...details });
  }

  /** @param {{ to?: string, overwrite?: boolean }} how */
  save(how) {
    return this.#ask("save", how);
  }

  /**
   * The cells that a stroke reaches while the server is busy go in one request.
   * @param {Paint} brush
   * @param {string} symmetry
   * @param {Shape} shape
   */
  paint(brush, symmetry, shape) {
    if ("onward" in shape && this.#unsent) return void this.#unsent.push(...shape.onward);
    this.edit("paint", { brush, symmetry, shape });
    if ("onward" in shape) this.#unsent = shape.onward;
  }

  /**
   * @param {string} route
   * @param {object} request
   * @returns {Promise<View | null>} Nothing if the request failed.
   */
  #ask(route, request) {
    this.#unsent = null;
    this.#waiting++;
    this.dispatchEvent(new Event("busy"));
    const answer = this.#last.then(() => this.#send(route, request));
    this.#last = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {string} route
   * @param {object} request
   */
  async #send(route, request) {
    if (this.#waiting === 1) this.#unsent = null;
    try {
      /** @type {View} */
      const view = await post(`build/${route}`, { file: this.world?.view.file, ...request });
      this.world = new World(view);
      this.dispatchEvent(new Event("world"));
      this.tell(view.notice ?? "", view.isRefused);
      return view;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(error.status === 0 ? NOT_MADE : error.message, true);
      return null;
    } finally {
      this.#waiting--;
      this.dispatchEvent(new Event("busy"));
    }
  }
}
