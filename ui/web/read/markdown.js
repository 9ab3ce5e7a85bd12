// Builds a page from the tree that the server made of its Markdown.

import { box, make } from "../common/dom.js";
import { linkTo } from "../common/page.js";

/** @typedef {string | Branch} MarkdownNode */
/** @typedef {{ tag: keyof HTMLElementTagNameMap, target?: string, children: MarkdownNode[] }} Branch */

/** @param {string} heading As GitHub names it in a link. */
const anchorOf = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");

/**
 * Where a link on `page` leads: to the web, to a file beside that page, or nowhere.
 * @param {string} target
 * @param {string} page
 */
function resolve(target, page) {
  try {
    const url = new URL(target, `file:///${page.split("/").map(encodeURIComponent).join("/")}`);
    if (["http:", "https:"].includes(url.protocol)) return { web: url.href };
    return url.protocol === "file:" ? { file: decodeURIComponent(url.pathname.slice(1)), heading: decodeURIComponent(url.hash.slice(1)) } : {};
  } catch {
    return {};
  }
}

/**
 * A link to the page that a piece of code names, such as `docs/install.md` in a handout.
 * @param {HTMLElement} code
 * @param {Set<string>} pages
 */
function linkIfPage(code, pages) {
  const [file, ...heading] = (code.textContent ?? "").split("#");
  const page = [`folder/${file}`, file.replace(/^docs\//, "manual/")].find((it) => it.endsWith(".md") && pages.has(it));
  return page ? make("a", { href: linkTo("read", page, ...heading) }, code) : code;
}

/**
 * @param {MarkdownNode[]} nodes
 * @param {string} page
 * @param {Set<string>} pages Those whose names become links.
 * @returns {(Node | string)[]}
 */
export function render(nodes, page, pages) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const { tag, target = "" } = node;
    const children = render(node.children, page, tag === "a" ? new Set() : pages);
    if (tag === "a" || tag === "img") {
      const { web, file = "", heading } = resolve(target, page);
      const text = make("span", {}, ...children);
      if (tag === "img") return file.startsWith("manual/") ? make("img", { src: file, alt: text.textContent ?? "" }) : text;
      if (web) return make("a", { href: web, target: "_blank", rel: "noreferrer" }, text);
      const isPage = file === page || file.toLowerCase().endsWith(".md");
      return isPage ? make("a", { href: linkTo("read", file, ...(heading ? [heading] : [])) }, text) : text;
    }
    if (tag === "ol") return make("ol", { start: Number(target) }, ...children);
    if (tag === "table") return box("wide", make("table", {}, ...children));
    const element = make(tag, {}, ...children);
    if (/^h\d$/.test(tag)) element.dataset.anchor = anchorOf(element.textContent ?? "");
    return tag === "code" ? linkIfPage(element, pages) : element;
  });
}
