// Paints the treemap on its canvas, and lets a pointer or the arrow keys move over it.

import { HEADING_HEIGHT, layOut, tileBeside, tilesAt } from "./layout.js";
import { nameFrom, trailTo } from "./model.js";
import { describeNode, number } from "./words.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TINY_AREA = 140;
const SMALLEST_LABELLED_WIDTH = 46;
const FEW_LIT = 100; // Up to this many lit files get a ring each, or they would be hard to find.
const RING_RADIUS = 9;
const LINE_HEIGHT = 15;
const TEXT_MARGIN = 4;
const TIP_DISTANCE = 14;

/** Tiny tiles have no gaps between them, and a click on one zooms in. */
const isTiny = ({ width, height }) => width * height < TINY_AREA;

/** Black or white, whichever reads better on `colour`, which is "#rrggbb". */
function inkOn(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((digits) => (parseInt(digits, 16) / 255) ** 2.2);
  return 0.21 * red + 0.72 * green + 0.07 * blue > 0.18 ? "#000" : "#fff";
}

/** Paints tiles once, in the colours that the style sheet has at that time. */
class Painter {
  constructor(canvas, scale) {
    this.scale = scale;
    this.style = getComputedStyle(canvas);
    this.colours = new Map();
    this.ratio = devicePixelRatio;
    canvas.width = Math.round(canvas.clientWidth * this.ratio);
    canvas.height = Math.round(canvas.clientHeight * this.ratio);
    this.pen = canvas.getContext("2d");
    this.pen.font = `${12 * this.ratio}px ${this.style.fontFamily}`;
    this.pen.textBaseline = "middle";
    this.hatching = this.makeHatching();
  }

  colour(name) {
    if (!this.colours.has(name)) this.colours.set(name, this.style.getPropertyValue(name).trim());
    return this.colours.get(name);
  }

  /** Stripes of both dark and light, so that they show on every colour. */
  makeHatching() {
    const side = Math.round(8 * this.ratio);
    const patch = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const pen = patch.getContext("2d");
    for (const [shift, name] of [[0, "--ink"], [1, "--paper"]]) {
      pen.fillStyle = this.colour(name);
      for (let x = 0; x < side; x++) pen.fillRect((x + shift) % side, side - 1 - x, 1, 1);
    }
    return this.pen.createPattern(patch, "repeat");
  }

  /** Fills whole pixels of the screen, since blurred edges would tint a field of small tiles. */
  fill({ x, y, width, height }, style) {
    const gap = isTiny({ width, height }) ? 0 : 1;
    const left = Math.round(x * this.ratio);
    const top = Math.round(y * this.ratio);
    if (style !== this.lastStyle) this.pen.fillStyle = this.lastStyle = style;
    this.pen.fillRect(left, top, Math.round((x + width) * this.ratio) - left - gap,
      Math.round((y + height) * this.ratio) - top - gap);
  }

  /** Writes as much of `text` as fits on a line of the tile. */
  write(tile, line, text, colour) {
    const room = (tile.width - 2 * TEXT_MARGIN) * this.ratio;
    const letters = Array.from(text);
    for (let width; letters.length > 0 && (width = this.pen.measureText(text).width) > room;) {
      letters.length = Math.min(letters.length - 1, Math.floor((letters.length * room) / width));
      text = `${letters.join("")}…`;
    }
    this.pen.fillStyle = this.lastStyle = colour;
    this.pen.fillText(text, (tile.x + TEXT_MARGIN) * this.ratio,
      (tile.y + HEADING_HEIGHT / 2 + 1 + line * LINE_HEIGHT) * this.ratio);
  }

  paintOpen(tile) {
    this.fill(tile, this.colour(`--folder-${tile.depth % 2}`));
    const ink = this.colour(tile.node.lit ? "--ink" : "--quiet");
    if (tile.hasHeading) this.write(tile, 0, nameFrom(tile.folder, tile.node), ink);
  }

  /** A file; or a folder that is too small to open, which has the colour of its average file. */
  paintClosed(tile) {
    const { node } = tile;
    const colour = this.colour(node.lit ? this.scale.colourOf(node.total / node.size) : "--unlit");
    this.fill(tile, colour);
    if (node.over && node.lit) this.fill(tile, this.hatching);
    if (tile.width < SMALLEST_LABELLED_WIDTH || tile.height < HEADING_HEIGHT + 2) return;

    const lines = tile.height > HEADING_HEIGHT + LINE_HEIGHT + 2 ? [node.name, number(node.most)] : [node.name];
    if (node.over) this.fill({ ...tile, height: Math.min(lines.length * LINE_HEIGHT + 5, tile.height - 4) }, colour);
    lines.forEach((text, line) => this.write(tile, line, text, node.lit ? inkOn(colour) : this.colour("--quiet")));
  }

  paintRing({ x, y, width, height }) {
    const { pen, ratio } = this;
    Object.assign(pen, { strokeStyle: this.colour("--accent"), lineWidth: 2 * ratio });
    pen.beginPath();
    pen.arc((x + width / 2) * ratio, (y + height / 2) * ratio, RING_RADIUS * ratio, 0, 2 * Math.PI);
    pen.stroke();
  }
}

function placeMark(mark, tile) {
  mark.hidden = !tile;
  if (!tile) return;
  Object.assign(mark.style, {
    left: `${tile.x}px`, top: `${tile.y}px`, width: `${tile.width}px`, height: `${tile.height}px`,
  });
}

export class Picture {
  /** `choose` is called with a node that the user picks, and `announce` with words for a screen reader. */
  constructor(frame, scale, { choose, announce }) {
    Object.assign(this, { scale, choose, announce, tiles: [] });
    [this.canvas, this.chosenMark, this.cursorMark, this.tip] = frame.children;
    const listen = (type, listener) => this.canvas.addEventListener(type, listener);
    listen("pointermove", (event) => this.pointAt(this.targetOf(event), event.offsetX, event.offsetY));
    listen("pointerleave", () => this.pointAt(null));
    listen("blur", () => this.pointAt(null));
    listen("click", (event) => this.onClick(event));
    listen("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.show(this.folder, this.chosen)).observe(frame);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  /** Shows the inside of `folder`, with a mark on the `chosen` node. */
  show(folder, chosen) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (folder !== this.folder || width !== this.width || height !== this.height) {
      Object.assign(this, { folder, width, height, tiles: layOut(folder, width, height) });
      this.pointAt(null);
      this.paint();
    }
    this.chosen = chosen;
    const trail = new Set(trailTo(chosen));
    placeMark(this.chosenMark, this.tiles.findLast((tile) => trail.has(tile.node)));
  }

  /** Paints again, as is needed when other files are lit. Several calls before the next frame paint once. */
  paint() {
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => {
      const painter = new Painter(this.canvas, this.scale);
      for (const tile of this.tiles) {
        if (tile.isOpen) painter.paintOpen(tile);
        else painter.paintClosed(tile);
      }
      if (this.folder.lit > FEW_LIT || this.folder.lit === this.folder.size) return;
      for (const tile of this.tiles) {
        if (!tile.isOpen && tile.node.lit && isTiny(tile)) painter.paintRing(tile);
      }
    });
  }

  /** The tile that a click would choose. */
  targetOf(event) {
    const tiles = tilesAt(this.tiles, event.offsetX, event.offsetY);
    if (tiles.length > 0 && !isTiny(tiles.at(-1))) return tiles.at(-1);
    return tiles.findLast((tile) => tile.hasHeading) ?? tiles[0];
  }

  /** Moves the cursor to `tile`, or to nothing, and describes it near the point `x`, `y`. */
  pointAt(tile, x, y) {
    this.cursor = tile;
    placeMark(this.cursorMark, tile);
    this.tip.hidden = !tile;
    if (!tile) return;
    const name = Object.assign(document.createElement("span"), { className: "name" });
    name.textContent = nameFrom(this.folder, tile.node);
    this.tip.replaceChildren(name, describeNode(tile.node));
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    const fitsBelow = y + TIP_DISTANCE + height <= this.height;
    this.tip.style.left = `${Math.min(x + TIP_DISTANCE, this.width - width)}px`;
    this.tip.style.top = `${fitsBelow ? y + TIP_DISTANCE : y - TIP_DISTANCE - height}px`;
  }

  onClick(event) {
    const tile = this.targetOf(event);
    if (tile) this.choose(tile.node);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || this.tiles.length === 0) return;
    if (event.key in DIRECTIONS) {
      const tile = this.cursor ? tileBeside(this.tiles, this.cursor, DIRECTIONS[event.key]) : this.tiles[0];
      this.pointAt(tile, tile.x + tile.width / 2, tile.y + tile.height / 2);
      this.announce(`${nameFrom(this.folder, tile.node)}: ${describeNode(tile.node)}`);
    } else if (event.key === "Enter" || event.key === " ") {
      this.choose((this.cursor ?? this.tiles[0]).node);
    } else {
      return;
    }
    event.preventDefault();
  }
}
