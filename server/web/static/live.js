// Keeps the parts of a page that are marked `data-live` up to date while one of them is `data-busy`.

const FIRST_PAUSE_MS = 1500;
const LONGEST_PAUSE_MS = 20000;

/** @returns {Promise<Document | null>} */
function fetchPage() {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", location.href);
    request.responseType = "document";
    request.onloadend = () => resolve(request.status === 200 ? request.response : null);
    request.send();
  });
}

/**
 * Returns whether anything changed.
 * @param {Document} fresh
 */
function update(fresh) {
  let changed = false;
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.isEqualNode(part)) continue;
    // Someone who works by keyboard keeps their place.
    const links = "a, button";
    const focused = [...part.querySelectorAll(links)].findIndex((link) => link === document.activeElement);
    part.replaceWith(next);
    /** @type {HTMLElement | undefined} */ (next.querySelectorAll(links)[focused])?.focus({ preventScroll: true });
    changed = true;
  }
  return changed;
}

async function follow() {
  let pause = FIRST_PAUSE_MS;
  while (document.querySelector("[data-busy]")) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const fresh = await fetchPage();
    pause = fresh && update(fresh) ? FIRST_PAUSE_MS : Math.min(1.2 * pause, LONGEST_PAUSE_MS);
  }
}

// A course that has no time zone yet is offered the instructor's own.
for (const field of document.querySelectorAll("input[data-own-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
}

const back = document.getElementById("back");
back?.addEventListener("click", () => history.back());
back?.removeAttribute("hidden");

void follow();
