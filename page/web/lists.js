// The panels that list what has happened, latest first: events, prints and messages.

/** @import { Actions } from "./types.js" */
/** @import { Film } from "./film.js" */
/** @import { Frame } from "./frame.js" */
import { agentButton } from "./agent-panel.js";
import { MARKS } from "./charts.js";
import { box, make, quiet } from "./dom.js";
import { countUntil, counted } from "./helpers.js";

/** How many events or prints are listed at a time. */
export const LISTED = 100;

/**
 * @param {Film} film
 * @param {Frame} frame
 * @param {{kind: string, most: number, showMore: () => void}} choice An empty kind stands for all.
 * @param {Actions} go
 */
export function eventList(film, { round }, { kind, most, showMore }, go) {
  const past = film.news.slice(0, countUntil(film.news, round)).filter((news) => !kind || news.kind === kind);
  if (past.length === 0) return [quiet("None so far.")];
  const first = Math.max(0, past.length - most);
  const lines = past.slice(first).map((news, index) =>
    make("button", { className: `news ${news.kind}`, value: String(first + index), onclick: () => go.showNews(news) },
      quiet(news.round, "span"), make("span", { ariaHidden: "true" }, MARKS[news.kind]?.[0] ?? ""), news.text, quiet(film.nameOf(news.at), "span")));
  const more = make("button", { value: "more", onclick: showMore }, `Show more of the ${counted(first, "earlier event")}`);
  return [...lines.reverse(), ...(first > 0 ? [more] : [])];
}

/**
 * @param {Film} film
 * @param {Frame} frame
 * @param {number | null} only The one agent whose prints are listed.
 * @param {Actions} go
 */
export function printList(film, { recent, agents }, only, go) {
  const parts = [];
  let earliest = 0;
  for (const played of recent.toReversed()) {
    if (parts.length >= LISTED) break;
    earliest = played.round;
    const printers = agents.filter(({ id }) => (only ?? id) === id).map(({ id }) => film.agentIn(id, played)).filter(({ log }) => log);
    if (printers.length) parts.push(make("h3", {}, `Round ${played.round}`));
    for (const agent of printers) parts.push(make("div", { className: "print" }, agentButton(film, agent, go), make("pre", {}, agent.log)));
  }
  if (parts.length === 0) parts.push(quiet(earliest > 0 ? `Nothing was printed since round ${earliest}.` : "Nothing was printed so far."));
  if (earliest > 0) parts.push(make("button", { value: "earlier", onclick: () => go.pauseAt(earliest - 1) }, `Go back to round ${earliest - 1}`));
  return parts;
}

/** @param {Frame} frame */
export function messageList({ round, agents }) {
  /** @type {Map<[number, string], Set<number>>} All who got one message hold the same entry. */
  const receivers = new Map();
  for (const { id, mail } of agents) {
    for (const message of mail) receivers.set(message, (receivers.get(message) ?? new Set()).add(id));
  }
  const messages = [...receivers].sort(([[one]], [[other]]) => one - other).map(([[from, text], ids]) =>
    box(quiet(`Agent ${from} to ${[...ids].join(", ")}`), make("pre", { className: "long" }, text)));
  return [make("h3", {}, `Arrived in round ${round}`), ...(messages.length ? messages : [quiet("No message.")])];
}
