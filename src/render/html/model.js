// The data that page.c wrote, as a tree, and the questions that the page asks of it.
//
// Files and folders are both nodes, with a `path`, a `name` and a `parent`. The other fields sum up the files at or
// below a node: how many there are (`size`), how many are `over` budget, how many are `lit`, and their `least`, `most`
// and `total` tokens. Only a folder has `children`, and only a file has a `group` and, if it is over budget,
// the tokens that it is `allowed`. A file is `lit` if it passes the user's filters; the others are painted grey.

const STEPS = 7;
const NARROWEST_SCALE = 1 / 4; // Of the highest cost, so that nearly equal costs get similar colours.

/** A file in `group`, or without one a folder. All nodes have the same fields, which keeps loops over them fast. */
function addNode(parent, path, group = null, allowed = null) {
  const tokens = group?.tokens ?? 0;
  const node = {
    path,
    parent,
    group,
    allowed,
    name: path.slice(path.lastIndexOf("/") + 1),
    children: group ? null : [],
    size: group ? 1 : 0,
    over: allowed === null ? 0 : 1,
    lit: 0,
    least: tokens,
    most: tokens,
    total: tokens,
    folded: null, // the path as it is searched, once that is needed
  };
  parent?.children.push(node);
  return node;
}

/** The folder that holds `path`, which is made if `folders` lacks it. */
function folderOf(path, folders) {
  const above = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  if (!folders.has(above)) folders.set(above, addNode(folderOf(above, folders), above));
  return folders.get(above);
}

/** add_paths() in page.c explains the lines. */
function readFiles(lines, groups, root) {
  const folders = new Map([["", root]]);
  const files = [];
  let path = "";
  for (const [, index, allowed, shared, rest] of lines.matchAll(/(\d+) (\d*) (\d+) ([^\n]*)\n/g)) {
    path = path.slice(0, Number(shared)) + rest;
    const group = groups[Number(index)];
    files.push(addNode(folderOf(path, folders), path, group, allowed ? Number(allowed) : null));
    group.size++;
  }
  return files;
}

function sumUp(folder) {
  for (const child of folder.children) {
    if (child.children) sumUp(child);
    folder.least = folder.size > 0 ? Math.min(folder.least, child.least) : child.least;
    folder.size += child.size;
    folder.over += child.over;
    folder.total += child.total;
    folder.most = Math.max(folder.most, child.most);
  }
  folder.children.sort((one, other) => other.size - one.size || other.total - one.total);
}

/** The tree's `root`, with its children by falling size; all the `files`; and their `groups`. */
export function readModel(data) {
  const reasons = data.reasons.map(({ layer, text }) => ({ layer: data.layers[layer], text }));
  const groups = data.groups.map((group) => ({
    tokens: group.tokens,
    reasons: group.reasons.map((index) => reasons[index]),
    size: 0,
  }));
  const root = addNode(null, "");
  root.name = data.title;
  const files = readFiles(data.paths, groups, root);
  sumUp(root);
  return { root, files, groups };
}

/**
 * Sorts costs into steps of colour. The steps widen towards the top, so that a few very expensive paths do not leave
 * all the others in one colour. `steps` has those that hold any path.
 */
export function makeScale({ root, groups }) {
  const span = Math.max(root.most - root.least, root.most * NARROWEST_SCALE, 1);
  const stepOf = (tokens) => Math.min(Math.floor(STEPS * ((tokens - root.least) / span) ** (2 / 3)), STEPS - 1);
  const steps = Array.from({ length: STEPS }, () => ({ size: 0, least: Infinity, most: 0 }));
  for (const { tokens, size } of groups) {
    const step = steps[stepOf(tokens)];
    step.size += size;
    step.least = Math.min(step.least, tokens);
    step.most = Math.max(step.most, tokens);
  }
  return { colourOf: (tokens) => `--step-${stepOf(tokens)}`, steps: steps.filter((step) => step.size > 0) };
}

/** Sets `lit` throughout the tree, by the files that pass all the `tests`. */
export function lightUp(node, tests) {
  node.lit = node.children
    ? node.children.reduce((sum, child) => sum + lightUp(child, tests), 0)
    : Number(tests.every((test) => test(node)));
  return node.lit;
}

/** A test for the files that load `layer`. */
export function reachTest({ groups }, layer) {
  const reached = new Set(groups.filter((group) => group.reasons.some((reason) => reason.layer === layer)));
  return (file) => reached.has(file.group);
}

const fold = (text) => text.toLowerCase().normalize();

/** A test for the files whose paths hold every word of `query`, in either case. */
export function searchTest(query) {
  const words = fold(query).split(/\s+/);
  return (file) => {
    file.folded ??= fold(file.path);
    return words.every((word) => file.folded.includes(word));
  };
}

function countGroups(node, sizes) {
  if (node.children) node.children.forEach((child) => countGroups(child, sizes));
  else sizes.set(node.group, (sizes.get(node.group) ?? 0) + 1);
  return sizes;
}

/** The layers of a folder's files, each with the number of them that load it. */
export function layersIn(folder) {
  const reach = new Map();
  for (const [group, size] of countGroups(folder, new Map())) {
    for (const { layer } of group.reasons) reach.set(layer, (reach.get(layer) ?? 0) + size);
  }
  return Array.from(reach, ([layer, size]) => ({ layer, size }));
}

/** The folders from the root down to `node`, and then `node`. */
export const trailTo = (node) => (node ? [...trailTo(node.parent), node] : []);

/** `node`; or, if it holds one folder and nothing else, the end of that chain of folders. */
export function endOfChain(node) {
  return node.children?.length === 1 && node.children[0].children ? endOfChain(node.children[0]) : node;
}

/** The path of `node` from inside `folder`. A folder's ends in a slash. */
export function nameFrom(folder, node) {
  return node.path.slice(folder.parent ? folder.path.length + 1 : 0) + (node.children ? "/" : "");
}
