// Shows what went wrong, and the lines of code that it names.

import { box, button, make } from "./dom.js";

/** @typedef {{ file: string, line: number, excerpt: [number, string][] }} Place */
/** @typedef {{ title: string, text: string, agents: [id: number, round: number][], places: Place[] }} Trouble */

const MOST_AGENTS_LISTED = 8;
/** A quoted line that names an exception or a panic. It comes last, where a short panel hides it. */
const ERROR_LINE = /^\| (?:[\w.]*(?:Error|Exception)\b|thread .* panicked).*$/gm;

/** @param {Place} place */
function excerpt({ file, line, excerpt }) {
  const lines = excerpt.map(([number, text]) =>
    make(number === line ? "mark" : "span", {}, make("i", {}, `${number === line ? "▶ " : ""}${number}`), text),
  );
  const code = make("pre", { tabIndex: 0 }, ...lines);
  return make("figure", { className: "excerpt" }, make("figcaption", {}, `${file}, line ${line}`), code);
}

/**
 * The first place is shown, and the others wait behind a click.
 * @param {Place[]} places
 */
export function excerpts([first, ...others]) {
  const more = others.length > 0 && make("details", {}, make("summary", {}, "More lines of your code"), ...others.map(excerpt));
  return first && box("places", excerpt(first), more);
}

/**
 * @param {Trouble} trouble
 * @param {(agent: number, round: number) => void} [goTo]
 */
export function troubleCard({ title, text, agents, places }, goTo) {
  const links = agents
    .slice(0, MOST_AGENTS_LISTED)
    .map(([id, round]) => button(`Agent ${id}, ${round ? `round ${round}` : "at the start"}`, () => goTo?.(id, round), "chip"));
  const unlisted = agents.length - links.length;
  const where = places.length > 0 && make("code", {}, `${places[0].file}:${places[0].line}`);
  const error = text.match(ERROR_LINE)?.at(-1)?.slice(2);
  return make(
    "details",
    { className: "trouble", open: true },
    make("summary", {}, make("b", {}, title), where, error && make("span", { className: "error" }, error)),
    links.length > 0 && box("chips", ...links, unlisted > 0 && `and ${unlisted} more`),
    box("sides", excerpts(places), make("pre", { className: "said", tabIndex: 0 }, text)),
  );
}
