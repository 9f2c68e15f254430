// All that the page says in text. Names get into the document only as text nodes, never as markup.

import { endOfChain, layersIn, nameFrom, trailTo } from "./model.js";
import { count, describeCost, describeExcess, number, range } from "./words.js";

const ROWS_AT_ONCE = 100;
const FIRST_LAUNCH_ROWS = 4; // They are the same for every path, and must leave room for those that differ.

/** The layer or node that each row stands for. */
const subjects = new WeakMap();

export const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = Object.assign(element("button", className, ...children), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

function swatch(colour) {
  const made = element("span", "swatch");
  made.style.background = `var(${colour})`;
  return made;
}

function gauge(share) {
  const made = element("span", "swatch gauge");
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** A button for `subject`, which is passed to `onClick`. The Tab key stops at only one row of a panel. */
function row(subject, onClick, { icon, name, tokens, note }) {
  const figure = element("span", "number", tokens, element("span", "unseen", " tokens"));
  const made = button("row", () => onClick(subject), icon, element("span", "name", name), figure);
  if (note.some(Boolean)) made.append(element("span", "quiet name", ...note));
  made.tabIndex = -1;
  subjects.set(made, subject);
  return made;
}

/** A list with rows for the `first` of the `items`, and a button that adds more. */
function list(items, makeRow, first = ROWS_AT_ONCE) {
  const made = element("ul", "");
  const addRows = (most) => {
    const shown = made.children.length;
    made.append(...items.slice(shown, shown + most).map((item) => element("li", "", makeRow(item))));
    const left = items.length - made.children.length;
    if (left === 0) return;
    const more = element("li", "", button("more", () => {
      more.remove();
      addRows(ROWS_AT_ONCE);
      made.children[shown + most].firstChild.focus();
    }, `and ${number(left)} more…`));
    more.firstChild.tabIndex = -1;
    made.append(more);
  };
  addRows(items.length === first + 1 ? items.length : first);
  return made;
}

/** Replaces what `panel` holds. If the focus was in it, it stays there if it can. */
function refill(panel, ...children) {
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(...children);
  panel.scrollTop = 0;
  const first = panel.querySelector("button");
  if (first) first.tabIndex = 0;
  if (hadFocus) (panel.querySelector("[aria-current=location]") ?? first ?? byId("picture")).focus();
}

/** Lets the arrow keys, Home and End move among the rows of `panel`. */
export function addRowKeys(panel) {
  panel.addEventListener("focusin", ({ target }) => {
    for (const other of panel.querySelectorAll("button")) other.tabIndex = other === target ? 0 : -1;
  });
  panel.addEventListener("keydown", (event) => {
    const rows = Array.from(panel.querySelectorAll("button"));
    const at = rows.indexOf(event.target);
    const next = rows[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key]];
    if (!next) return;
    next.focus();
    event.preventDefault();
  });
}

/** Sets `attribute` on each row of `panel`, to say whether it stands for `subject`. */
export function markRows(panel, attribute, subject) {
  for (const each of panel.querySelectorAll(".row")) each.setAttribute(attribute, subjects.get(each) === subject);
}

export function showHeader(data, root) {
  document.title = `${data.title}: ctxfs budget`;
  byId("title").textContent = data.title;
  byId("summary").textContent = root.size === 0 ? "No paths." :
    `Each path pays ${count(data.launchTokens, "token")} at launch, ` +
    `and the average one ${number(root.total / root.size)} in all.`;
  byId("launch").textContent = [
    data.lostLayers > 0 && `${count(data.lostLayers, "layer")} lost reach since the baseline.`,
    data.leftOut && `${data.leftOut}.`,
    data.launchFolder !== "." && `Launched in ${data.launchFolder}.`,
    data.agent && `For the agent ${data.agent}.`,
    data.yardstick,
    data.afterCompact && "Right after compaction.",
    data.projectOnly && "Only what every clone shares is counted.",
  ].filter(Boolean).join(" ");
  byId("within").hidden = !data.passesGate;
  byId("over").hidden = root.over === 0;
  byId("over").textContent = describeExcess(root);
}

export function showLegend(scale, root) {
  const entry = (colour, label, size) =>
    element("li", "", colour, element("span", "", label), element("span", "quiet", count(size, "path")));
  byId("legend").append(...scale.steps.map(({ least, most, size }) =>
    entry(swatch(scale.colourOf(most)), range(least, most), size)));
  if (root.over > 0) byId("legend").append(entry(element("span", "swatch hatched"), "Over budget", root.over));
}

/** The way from the root to the open `folder`. */
export function showTrail(folder, choose) {
  refill(byId("trail"), ...trailTo(folder).map((node) => {
    const step = button("name", () => choose(node), node.name);
    if (node === folder) step.setAttribute("aria-current", "location");
    return element("li", "", step);
  }));
}

/** Each layer of `node`, with a `text` that says why or for how many paths it loads. Those that add most come first. */
function layerEntries(node) {
  const entries = node.children
    ? layersIn(node).map((use) => ({ ...use, text: use.size < node.size ? `for ${count(use.size, "path")}` : "" }))
    : node.group.reasons.map((reason) => ({ ...reason, size: 1 }));
  return entries.sort((one, other) => other.layer.tokens * other.size - one.layer.tokens * one.size);
}

/** What a file or folder costs, and its layers. */
export function showDetails(node, chooseLayer) {
  byId("subject").textContent = node.parent ? node.path + (node.children ? "/" : "") : "All paths";
  byId("cost").textContent = describeCost(node);
  byId("excess").textContent = describeExcess(node);
  byId("excess").hidden = node.over === 0;

  const entries = layerEntries(node);
  const most = entries.reduce((tokens, { layer }) => Math.max(tokens, layer.tokens), 1);
  const makeRow = ({ layer, text }) => row(layer, chooseLayer,
    { icon: gauge(layer.tokens / most), name: layer.name, tokens: number(layer.tokens), note: [text] });
  const section = (title, phase, first) => {
    const some = entries.filter(({ layer }) => layer.loads === phase);
    const tokens = some.reduce((sum, { layer }) => sum + layer.tokens, 0);
    const sum = node.group || phase === "launch" ? `${count(tokens, "token")} in ` : "";
    const heading = element("h3", "", `${title}: ${sum}${count(some.length, "layer")}`);
    return some.length > 0 ? [heading, list(some, makeRow, first)] : [];
  };
  refill(byId("layers"), ...section("At launch", "launch", FIRST_LAUNCH_ROWS), ...section("On access", "access"));
}

/** The second line of a node's row. */
function noteOn(node) {
  const { children, size, lit, over } = node;
  if (!children) return over ? [element("span", "alarm", describeExcess(node))] : [];
  const paths = count(size, "path");
  if (lit < size) return [`${number(lit)} of ${paths}`];
  return over ? [`${paths}; `, element("span", "alarm", `${number(over)} over budget`)] : [paths];
}

/** Lists `nodes`, the most expensive first, by their names from inside `folder`. */
export function showPaths(title, nodes, { folder, scale, choose }) {
  byId("listed").textContent = title;
  const makeRow = (node) => row(node, choose, {
    icon: swatch(scale.colourOf(node.most)),
    name: nameFrom(folder, node),
    tokens: range(node.least, node.most),
    note: noteOn(node),
  });
  refill(byId("paths"), list(nodes.map(endOfChain).sort((one, other) => other.most - one.most), makeRow));
}
