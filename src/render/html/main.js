// Starts the page, holds what the user has chosen, and keeps the picture and the panels in step with that.

import { lightUp, makeScale, reachTest, readModel, searchTest, trailTo } from "./model.js";
import { addRowKeys, byId, markRows, showDetails, showHeader, showLegend, showPaths, showTrail } from "./panels.js";
import { Picture } from "./picture.js";
import { count, describeNode, number } from "./words.js";

const data = JSON.parse(byId("data").textContent);
const model = readModel(data);
const scale = makeScale(model);
const picture = new Picture(byId("frame"), scale, { choose, announce });

const state = {
  folder: null, // that fills the picture
  chosen: null, // whose layers are shown: that folder, or something in it

  // The filters. A file is lit if it passes all that are set.
  layer: null,
  query: "",
  onlyOver: false,
};

function announce(words) {
  byId("status").textContent = words;
}

/** Whether the list holds files from everywhere, in place of the open folder's. */
const isSearching = () => state.query !== "" || state.onlyOver;

function listPaths() {
  const folder = isSearching() ? model.root : state.folder;
  const nodes = (isSearching() ? model.files : folder.children).filter((node) => node.lit > 0);
  let title = nodes.length > 0 ? "In this folder" : "Nothing in this folder";
  if (isSearching()) title = `${count(nodes.length, "path")} found`;
  else if (state.layer) title += nodes.length > 0 ? ", with that layer" : " loads that layer";
  showPaths(title, nodes, { folder, scale, choose: chooseListed });
}

function markChoices() {
  markRows(byId("paths"), "aria-current", state.chosen);
  markRows(byId("layers"), "aria-pressed", state.layer);
}

function zoomTo(folder) {
  if (folder !== state.folder) {
    state.folder = folder;
    showTrail(folder, choose);
    if (!isSearching()) listPaths();
  }
  markChoices();
  picture.show(folder, state.chosen);
}

/** Shows the layers of `node`, and zooms to `folder`. By default that is `node`; a file leaves the zoom as it is. */
function choose(node, folder = node.children ? node : state.folder) {
  state.chosen = node;
  showDetails(node, toggleLayer);
  zoomTo(folder);
  announce(`${node.path || node.name}: ${describeNode(node)}`);
}

function chooseListed(node) {
  choose(node, node.children ? node : node.parent);
}

/** Lights the reach of `layer`, and zooms out until all of it is in view; or stops lighting it. */
function toggleLayer(layer) {
  setFilters({ layer: layer === state.layer ? null : layer });
  if (state.layer) zoomTo(trailTo(state.folder).findLast((folder) => folder.lit === model.root.lit));
}

/** Chooses the open folder; or, if that is chosen already, the nearest one above it that holds more. */
function goUp() {
  const { folder, chosen } = state;
  choose(chosen === folder ? trailTo(folder).findLast((above) => above.size > folder.size) ?? model.root : folder);
}

/** Applies `changes` to the state, and lights the files that pass. */
function setFilters(changes) {
  const { layer, query, onlyOver } = Object.assign(state, changes);
  const tests = [layer && reachTest(model, layer), onlyOver && ((file) => file.over), query && searchTest(query)];
  const lit = lightUp(model.root, tests.filter(Boolean));
  const tally = `${number(lit)} of ${count(model.root.size, "path")}`;
  const withLayer = layer ? `, with ${layer.name}` : "";
  const words = layer && !isSearching() ? `${layer.name} loads for ${tally}` : tally + withLayer;
  byId("light").textContent = words;
  byId("light").hidden = !tests.some(Boolean);
  byId("over").setAttribute("aria-pressed", onlyOver);
  listPaths();
  markChoices();
  picture.paint();
  announce(words);
}

function clearFilters() {
  if (document.activeElement === byId("light")) byId("picture").focus();
  byId("search").value = "";
  setFilters({ layer: null, query: "", onlyOver: false });
}

function focusFirstPath() {
  const first = byId("paths").querySelector("button");
  first?.focus();
  return first;
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  const isTyping = event.target === byId("search");
  if (event.key === "Escape") clearFilters();
  else if (!isTyping && event.key === "/") byId("search").select();
  else if (!isTyping && event.key === "Backspace") goUp();
  else if (isTyping && event.key === "ArrowDown") focusFirstPath();
  else if (isTyping && event.key === "Enter") focusFirstPath()?.click();
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
byId("search").addEventListener("input", (event) => setFilters({ query: event.target.value.trim() }));
byId("over").addEventListener("click", () => setFilters({ onlyOver: !state.onlyOver }));
byId("light").addEventListener("click", clearFilters);
for (const panel of [byId("layers"), byId("paths")]) {
  addRowKeys(panel);
  panel.addEventListener("click", markChoices); // The click may have added rows.
}

showHeader(data, model.root);
showLegend(scale, model.root);
lightUp(model.root, []);
choose(model.root);
