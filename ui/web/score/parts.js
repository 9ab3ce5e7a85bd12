// What the three reports share.

import { box, make, quiet } from "../common/dom.js";
import { linkTo } from "../common/page.js";

/** @typedef {import("../common/dom.js").Child} Child */
/** @typedef {{ world: string, seed: number, score: number, points: number, replay: string }} Game */

/** @param {number | null} share */
export const percent = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);

/** @param {number} share A difference of shares, shown in percentage points. */
export const change = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;

/**
 * @param {string} label
 * @param {string} value
 * @param {string} [note]
 */
export const figure = (label, value, note = "") => box("figure", quiet(label), make("b", {}, value), note && quiet(note));

/** @param {number | null} share */
export function bar(share) {
  const filled = make("i");
  filled.style.width = `${100 * Math.max(0, Math.min(1, share ?? 0))}%`;
  return box("bar", filled);
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {Child[][]} rows The first cell of each names it.
 */
export function tableCard(title, headings, rows) {
  const head = make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", { scope: "col" }, heading))));
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((cell) => make("td", {}, cell))),
  );
  return box("card", make("h2", {}, title), box("wide", make("table", {}, head, make("tbody", {}, ...body))));
}

/** @param {string[]} problems */
export const problemLines = (problems) =>
  problems.map((problem) =>
    make("p", { className: "card problem" }, `⚠ ${problem}. `, make("a", { href: linkTo("score", "check") }, "Check the team"), " to see why."),
  );
