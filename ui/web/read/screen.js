// Read: the handout, the folder's other pages, and the manual.

import { Refusal, get } from "../common/api.js";
import { box, button, make, quiet } from "../common/dom.js";
import { linkTo } from "../common/page.js";
import { render } from "./markdown.js";

/** @typedef {{ name: string, pages: { page: string, title: string }[] }} Group */

async function allPages() {
  /** @type {Group[]} */
  const groups = await get("pages");
  return new Set(groups.flatMap((group) => group.pages.map(({ page }) => page)));
}

/** @returns {import("../screens.js").Screen} */
export function create() {
  const search = make("input", { type: "search", placeholder: "Search all pages", ariaLabel: "Search all pages" });
  const pages = box("pages");
  const contents = make("nav", { className: "contents", ariaLabel: "Pages" }, search, pages);
  const article = make("article", { className: "prose" });
  const reader = make("div", { className: "reader", tabIndex: 0 }, article);
  const toggle = button("☰ All pages", () => showContents(toggle.ariaExpanded !== "true"), "toggle");
  let shown = "";

  /** @param {boolean} isOpen Only a narrow screen ever hides them. */
  const showContents = (isOpen) => (toggle.ariaExpanded = String(isOpen));

  function markShown() {
    for (const link of pages.querySelectorAll("a")) link.ariaCurrent = link.hash === linkTo("read", shown) ? "page" : null;
  }

  async function listPages() {
    const words = search.value;
    /** @type {Group[]} */
    const groups = await get("pages", { words });
    if (words !== search.value) return groups;
    const entries = groups.flatMap((group) => [
      make("h2", {}, group.name),
      ...group.pages.map(({ page, title }) => make("a", { href: linkTo("read", page) }, title)),
    ]);
    pages.replaceChildren(...(entries.length ? entries : [quiet("No page has all these words.")]));
    markShown();
    return groups;
  }

  /**
   * @param {string} page
   * @param {string} [heading]
   */
  async function showPage(page, heading) {
    shown = page;
    markShown();
    showContents(false);
    const children = await Promise.all([get("page", { page }), allPages()]).then(
      ([nodes, all]) => render(nodes, page, all),
      (error) => (error instanceof Refusal ? [quiet(error.message)] : Promise.reject(error)),
    );
    if (shown !== page) return;
    article.replaceChildren(...children);
    reader.scrollTop = 0;
    reader.focus();
    const [word] = search.value.toLowerCase().split(" ").filter(Boolean);
    const blocks = [...article.querySelectorAll("h1, h2, h3, h4, p, li, pre, tr")];
    const target = heading
      ? blocks.find((block) => block.getAttribute("data-anchor") === heading)
      : word && blocks.find((block) => block.textContent?.toLowerCase().includes(word));
    if (target) {
      target.classList.add("found");
      target.scrollIntoView();
    }
  }

  search.addEventListener("input", listPages);
  pages.addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && showContents(false));

  return {
    element: make("section", {}, toggle, contents, reader),
    async show([page, heading]) {
      if (page) showPage(page, heading);
      if (page && pages.hasChildNodes()) return;
      const [first] = await listPages();
      if (!shown) showPage(first.pages[0].page);
    },
  };
}
