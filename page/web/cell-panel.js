// The panel of one cell: as it is, and as an agent has been told it.

/** @import { Actions, Layer, Place, Scene } from "./types.js" */
/** @import { Part } from "./dom.js" */
/** @import { Film } from "./film.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Knowledge } from "./knowledge.js" */
import { agentButton } from "./agent-panel.js";
import { facts, make, quiet } from "./dom.js";
import { featureLook, sceneIcon } from "./ground.js";
import { figuresOf, titled } from "./helpers.js";
import { icon, pictureOf } from "./paint.js";

/**
 * @param {Film} film
 * @param {Layer} layer
 */
function layerBox(film, layer) {
  const fill = (/** @type {string} */ words) => words.replace(/\{(\w+)\}/g, (_, key) => String(layer[/** @type {keyof Layer} */ (key)]));
  const [name, figures] = film.head.words.layers[layer.kind].map(fill);
  const title = titled(pictureOf(layer) === "dead" ? `dead ${name}` : name);
  return make("div", { className: "layer box" }, icon(pictureOf(layer)), make("div", {}, make("b", {}, title), quiet(figures)));
}

/** @type {(film: Film, scene: Scene) => HTMLElement[]} */
const featureBoxes = (film, { features }) =>
  features.map((feature) => make("div", { className: "feature box" }, sceneIcon(featureLook(film, feature.type)),
    make("div", {}, make("b", {}, titled(feature.type)), " ", figuresOf(feature), quiet(film.looks[feature.type].about))));

/**
 * @param {Film} film
 * @param {Knowledge} known
 * @param {number} offset
 */
function toldParts(film, known, offset) {
  const [{ costs, figures }, seen, scene] = [known.briefing, known.sightings.get(offset), known.scenes[offset]];
  /** @type {Part[][]} */
  const rows = [
    ["First map", `move cost ${costs[offset] || "hidden"}, life ${figures[offset]}`],
    ["Kind", scene.kind],
    [seen?.isObserved ? "Observed" : "Seen", seen ? `in round ${seen.round}, move cost ${seen.cost}` : "never"],
  ];
  const onTop = known.topAt(offset);
  if (onTop === null) rows.push(["On top", "nothing"]);
  if (seen?.signals?.length) rows.push(["Life signals", seen.signals.join(", ")]);
  const top = onTop ? [layerBox(film, onTop)] : [];
  return make("div", { id: "told" }, make("h3", {}, `Told to agent ${known.agent}`), facts(rows), ...featureBoxes(film, scene), ...top);
}

/**
 * @param {Film} film
 * @param {Frame} frame
 * @param {Knowledge | null} known
 * @param {Place | null} at
 * @param {Actions & {hidesTruth: boolean}} go
 */
export function cellPanel(film, frame, known, at, go) {
  if (!at) return [quiet("Click a cell, or type its location.")];
  if (!film.contains(at)) return [quiet(`${film.nameOf(at)} is off the ${film.head.rows} × ${film.head.cols} map.`)];
  const offset = film.offset(at);
  if (known && go.hidesTruth) return [make("h2", {}, `Cell ${film.nameOf(at)}`), toldParts(film, known, offset)];
  const here = frame.agents.filter((agent) => !agent.end && film.offset(agent.at) === offset);
  const [features, layers] = [featureBoxes(film, frame.scenes[offset]), frame.layersAt(offset).map((layer) => layerBox(film, layer))];
  return [
    make("h2", {}, `${titled(frame.scenes[offset].kind)} cell ${film.nameOf(at)}`),
    facts([
      ["Move cost", frame.costs[offset]],
      ["Agents", here.length ? make("div", { className: "badges" }, ...here.map((agent) => agentButton(film, agent, go))) : "none"],
    ]),
    ...(features.length ? [make("h3", {}, "Features"), ...features] : []),
    make("h3", {}, "Stack, from the top"),
    ...(layers.length ? layers : [quiet("Empty.")]),
    ...(known ? [toldParts(film, known, offset)] : []),
  ];
}
