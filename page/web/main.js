// The replay page: it unpacks the game that the file holds, and keeps the round in its address.

import { quiet } from "./dom.js";
import { Film } from "./film.js";
import { Viewer } from "./viewer.js";

// Browsers limit how often the address may change.
const LINK_DELAY_MS = 300;

/** @param {Element} element */
async function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openFilm() {
  const film = new Film();
  for (const element of document.querySelectorAll("script")) {
    const { part, until, agent } = element.dataset;
    if (part === "index") film.add(await unpack(element));
    if (part === "chunk") film.addChunk(Number(until), () => unpack(element));
    if (part === "briefing") film.addBriefing(Number(agent) || null, () => unpack(element));
  }
  return film;
}

/** @param {Film} film */
function begin(film) {
  const viewer = new Viewer(document.body, film);
  document.title = `${film.head.name} · ARES replay`;
  document.onkeydown = (event) => void viewer.handleKey(event);
  let linking = 0;
  viewer.addEventListener("round", () => {
    clearTimeout(linking);
    const link = (/** @type {string} */ hash) => history.replaceState(null, "", hash || location.href.split("#")[0]);
    if (!viewer.playing) linking = window.setTimeout(() => link(`#round=${viewer.round}`), LINK_DELAY_MS);
    else if (location.hash) link("");
  });
  const follow = (/** @type {string} */ hash) => viewer.pauseAt(Number(/round=(\d+)/.exec(hash)?.[1] ?? 0));
  // The viewer's own link may have replaced the new address before this event came.
  window.onhashchange = ({ newURL }) => follow(new URL(newURL).hash);
  follow(location.hash);
}

openFilm().then(begin).catch((error) => document.body.replaceChildren(quiet(`This replay cannot be shown: ${error}`)));
