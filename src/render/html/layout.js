// Lays a folder out as a treemap: a tile for each node, with an area in proportion to its number of files.
//
// A tile has a `node`, the `folder` that it lies in, a `depth`, and `x`, `y`, `width` and `height` in CSS pixels.
// If it `isOpen`, tiles for its children follow it and cover it, but for a frame and perhaps a heading.

import { endOfChain } from "./model.js";

export const HEADING_HEIGHT = 18;
const FRAME = 2;
const SMALLEST_OPEN_AREA = 24;
const SMALLEST_SIDE_WITH_GAP = 10; // Smaller folders touch their neighbours.
const SMALLEST_SIDE_WITH_FRAME = 40;
const SMALLEST_WITH_HEADING = { width: 50, height: 46 };

/** Where the row that starts at `first` ends, and its size. It takes nodes for as long as they get more square. */
function measureRow(nodes, first, side, areaOfFile) {
  let size = 0;
  let worst = Infinity;
  let end = first;
  for (; end < nodes.length; end++) {
    const thickness = ((size + nodes[end].size) * areaOfFile) / side;
    const square = thickness ** 2 / areaOfFile;
    const ratio = Math.max(nodes[first].size / square, square / nodes[end].size);
    if (ratio > worst) break;
    worst = ratio;
    size += nodes[end].size;
  }
  return { end, size };
}

/** Calls `place` with a box for each child of `folder`. Rows of them fill `box`, each along its shorter side. */
function divide(folder, box, place) {
  const nodes = folder.children;
  const areaOfFile = (box.width * box.height) / folder.size;
  let { x, y, width, height } = box;
  for (let first = 0; first < nodes.length;) {
    const isColumn = width >= height;
    const side = isColumn ? height : width;
    const row = measureRow(nodes, first, side, areaOfFile);
    const thickness = (row.size * areaOfFile) / side;
    for (let offset = 0; first < row.end; first++) {
      const length = (side * nodes[first].size) / row.size;
      place(nodes[first], isColumn
        ? { x, y: y + offset, width: thickness, height: length }
        : { x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
}

/** The room for the children of a tile. The last pixel on the right and at the bottom is the gap to the next tile. */
function inside({ x, y, width, height, hasHeading }) {
  const side = Math.min(width, height);
  if (side < SMALLEST_SIDE_WITH_GAP) return { x, y, width, height };
  if (side < SMALLEST_SIDE_WITH_FRAME) return { x, y, width: width - 1, height: height - 1 };
  const top = hasHeading ? HEADING_HEIGHT : FRAME;
  return { x: x + FRAME, y: y + top, width: width - 2 * FRAME - 1, height: height - top - FRAME - 1 };
}

function addTiles(tiles, folder, box, depth) {
  divide(folder, box, (child, { x, y, width, height }) => {
    const node = endOfChain(child);
    const isOpen = Boolean(node.children) && width * height >= SMALLEST_OPEN_AREA;
    const hasHeading = isOpen && width >= SMALLEST_WITH_HEADING.width && height >= SMALLEST_WITH_HEADING.height;
    const tile = { node, folder, depth, x, y, width, height, isOpen, hasHeading };
    tiles.push(tile);
    if (isOpen) addTiles(tiles, node, inside(tile), depth + 1);
  });
}

/** The tiles of all that is in `folder`, in the order for painting. */
export function layOut(folder, width, height) {
  const tiles = [];
  if (width > 0 && height > 0) addTiles(tiles, folder, { x: 0, y: 0, width, height }, 0);
  return tiles;
}

/** The tiles that hold a point, from the outermost to the innermost. */
export function tilesAt(tiles, x, y) {
  return tiles.filter((tile) => x >= tile.x && x < tile.x + tile.width && y >= tile.y && y < tile.y + tile.height);
}

/** The outermost tile that touches `tile` in the direction `[right, down]`; `tile` itself at the picture's edge. */
export function tileBeside(tiles, tile, [right, down]) {
  const nudge = 0.001;
  const x = tile.x + tile.width / 2 + right * (tile.width / 2 + nudge);
  const y = tile.y + tile.height / 2 + down * (tile.height / 2 + nudge);
  return tilesAt(tiles, x, y)[0] ?? tile;
}
