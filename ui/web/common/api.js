// Asks the server. Every address is relative, and so carries the page's token.

import { showAlert } from "./page.js";

const LOST = "ARES does not answer. If you stopped it, start “ares ui” again and use the page that it opens.";

/** @typedef {{ type: string, value: any }} Message */

/** The server has refused, or cannot be reached, in which case the status is 0. */
export class Refusal extends Error {
  /**
   * @param {string} text
   * @param {number} status
   */
  constructor(text, status) {
    super(text);
    this.status = status;
  }
}

let isLost = false;

/**
 * @param {string} route
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function ask(route, options) {
  const response = await fetch(`api/${route}`, options).catch((error) => {
    if (options.signal?.aborted) throw error;
    isLost = true;
    showAlert(LOST);
    throw new Refusal(LOST, 0);
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  if (isLost) showAlert("");
  isLost = false;
  return response.json();
}

/**
 * @param {string} route
 * @param {Record<string, string>} [query]
 */
export const get = (route, query = {}) => ask(`${route}?${new URLSearchParams(query)}`, {});

/**
 * @param {string} route
 * @param {unknown} [body]
 */
export const post = (route, body = {}) =>
  ask(route, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** Starts a job on the server and follows it, one job at a time. */
export class Follower {
  /** @type {number | null} */
  job = null;
  #following = new AbortController();
  #take;

  /**
   * @param {(message: Message) => void} take Gets the job's messages, and last of all one of the
   *   type "done". A refusal comes as a "trouble".
   */
  constructor(take) {
    this.#take = take;
  }

  /**
   * Stops the job before it. The first message has the type "started".
   * @param {string} route
   * @param {unknown} request
   */
  start(route, request) {
    this.stop();
    return this.#run(post(route, request).then(({ job }) => job));
  }

  /** @param {number} job From before the page was loaded again. */
  resume(job) {
    return this.#run(Promise.resolve(job));
  }

  /** The job's last messages still come. */
  stop() {
    // A job that the server has forgotten is stopped already.
    if (this.job !== null) post(`jobs/${this.job}/stop`).catch(() => {});
    this.job = null;
  }

  /** @param {Promise<number>} starting */
  async #run(starting) {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    try {
      const job = await starting;
      if (signal.aborted) return void post(`jobs/${job}/stop`);
      this.job = job;
      this.#take({ type: "started", value: job });
      for (let from = 0, done = false; !done; ) {
        const answer = await ask(`jobs/${job}?from=${from}`, { signal });
        if (signal.aborted) return;
        answer.messages.forEach(this.#take);
        [from, done] = [from + answer.messages.length, answer.done];
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      const trouble = { title: "This did not work", text: error.message, agents: [], places: [] };
      if (error.status !== 0) this.#take({ type: "trouble", value: trouble });
    }
    this.job = null;
    this.#take({ type: "done", value: null });
  }
}
