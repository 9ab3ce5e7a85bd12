// Makes a team from a starter, as `ares new` does.

import { Refusal, post } from "../common/api.js";
import { catalog, refreshCatalog } from "../common/catalog.js";
import { box, make } from "../common/dom.js";
import { field, list } from "../common/toolbar.js";

const USUAL_NAME = "my-team";
/** @type {Record<string, string>} */
const LANGUAGES = { python: "Python", java: "Java", c: "C", rust: "Rust", js: "JavaScript" };

/** @param {(team: string) => void} made */
export function newTeamForm(made) {
  const value = catalog.own.teams.includes(USUAL_NAME) ? "" : USUAL_NAME;
  const name = make("input", { type: "text", name: "name", value, placeholder: "Its folder", required: true, spellcheck: false });
  const language = list("language", () => [["", catalog.shipped.languages.map((it) => [it, LANGUAGES[it] ?? it])]]);
  const said = make("p", { role: "status" });
  const fields = box("row", field("A new team", name), field("Language", language), make("button", {}, "Make it"));
  const form = make("form", { className: "card new-team" }, fields, said);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const team = await post("teams", { name: name.value.trim(), language: language.value });
      await refreshCatalog();
      said.textContent = `The starter is in ${team}/. Open it in your editor, and press Run.`;
      made(team);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      said.textContent = error.message;
    }
  });
  return form;
}
