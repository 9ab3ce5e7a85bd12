// Shows what went wrong, and the lines of code that it names.

import { box, button, make } from "./dom.js";

/** @typedef {{ file: string, line: number, excerpt: [number, string][] }} Place */
/** @typedef {{ title: string, text: string, agents: [id: number, round: number][], places: Place[] }} Trouble */

const MOST_AGENTS_LISTED = 8;
/** Where each language says what the error is. Of several in one text, the last one counts. */
const ERRORS = [
  /^ {2}File ".*\n(?: .*\n)*(\S.*)/gm, // Python
  /^(?:Exception in thread ".*?"|Caused by:) (.*)/gm, // Java
  /^thread .* panicked at .*\n(.*)/gm, // Rust
  /^(\w*Error\b.*)/gm, // JavaScript
  /: (Assertion .* failed)/g, // C
];

/**
 * The line that says what went wrong. It often stands at the end of a long text, out of sight.
 * @param {string} text Its lines that start with "| " are the program's own.
 */
function errorIn(text) {
  const quoted = text.split("\n").flatMap((line) => (line.startsWith("| ") ? [line.slice(2)] : [])).join("\n");
  return ERRORS.map((pattern) => [...quoted.matchAll(pattern)].at(-1)?.[1]).find(Boolean);
}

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
  const error = errorIn(text);
  return make(
    "details",
    { className: "trouble", open: true },
    make("summary", {}, make("b", {}, title), where, error && make("span", { className: "error" }, error)),
    links.length > 0 && box("chips", ...links, unlisted > 0 && `and ${unlisted} more`),
    box("sides", excerpts(places), make("pre", { className: "said", tabIndex: 0 }, text)),
  );
}
