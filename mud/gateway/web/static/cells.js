// Draws a grid of cells on a canvas. Every edge lies on a pixel of the device, so it is crisp at any size and zoom.

/**
 * The cells that have changed, as `frame_fields` in protocol.py gives them.
 * @typedef {object} Frame
 * @property {number} width
 * @property {number} height
 * @property {boolean} whole
 * @property {string} positions In base 64: 32 bits each, y * 1024 + x.
 * @property {string} cells In base 64: 64 bits each, as view/display/cells.py packs them.
 * @property {Record<string, string>} clusters
 */
/** @typedef {{text: string, ink: string, paper: string, marks: number}} Cell */

export const FONT = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';
const FRAME_ROW = 1024;
const FIRST_CLUSTER = 0x110000;
const [BOLD, REVERSE, UNDERLINE] = [1, 2, 4];
/**
 * The top and the height of each block, as shares of a cell. A font's own leave gaps.
 * @type {Record<string, number[]>}
 */
const BLOCKS = { "▀": [0, 0.5], "▄": [0.5, 0.5], "█": [0, 1] };

/** @param {string} text */
const fromBase64 = (text) => new DataView(Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer);

/** Turn the lowest 18 bits into a CSS colour. @param {number} bits */
const colour = (bits) => `rgb(${[12, 6, 0].map((shift) => Math.floor((((bits >> shift) & 63) * 255) / 63))})`;

export class CellCanvas {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} aspect A cell's width over its height. A terminal's is 0.5.
   */
  constructor(canvas, aspect = 0.5) {
    this.canvas = canvas;
    this.aspect = aspect;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** @type {Cell[]} */
    this.cells = [];
    this.columns = this.rows = 0;
    this.cellWidth = this.cellHeight = 1; // In the device's pixels.
    this.room = { width: 0, height: 0, tallest: 0 };
  }

  /**
   * Return the width and height, in the device's pixels, of a cell that is about this tall in CSS.
   * @param {number} tall
   */
  cellSize(tall) {
    const height = Math.max(2, Math.floor(tall * devicePixelRatio));
    return [Math.max(1, Math.floor(height * this.aspect)), height];
  }

  /**
   * Make the cells as large as fits in a box, and no taller than `tallest`. All three are in CSS pixels.
   * @param {number} width @param {number} height @param {number} tallest
   */
  fit(width, height, tallest = 64) {
    this.room = { width, height, tallest };
    const { canvas, columns, rows } = this;
    let [across, down] = this.cellSize(tallest);
    while (down > 2 && (across * columns > width * devicePixelRatio || down * rows > height * devicePixelRatio)) {
      [across, down] = this.cellSize((down - 0.5) / devicePixelRatio);
    }
    [this.cellWidth, this.cellHeight] = [across, down];
    [canvas.width, canvas.height] = [columns * across, rows * down];
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    for (const index of this.cells.keys()) this.draw(index);
  }

  /** Take in a frame, and draw what it changes. @param {Frame} frame */
  paint(frame) {
    const [positions, packed] = [fromBase64(frame.positions), fromBase64(frame.cells)];
    const isNew = frame.whole || frame.width !== this.columns || frame.height !== this.rows;
    if (isNew) [this.columns, this.rows, this.cells] = [frame.width, frame.height, []];
    const changed = [];
    for (let n = 0; n < positions.byteLength / 4; n++) {
      const position = positions.getUint32(4 * n, true);
      const [low, high] = [packed.getUint32(8 * n, true), packed.getUint32(8 * n + 4, true)];
      const [code, marks] = [low & 0x1fffff, high >>> 25];
      const colours = [colour((low >>> 21) | (high << 11)), colour(high >>> 7)];
      const [ink, paper] = marks & REVERSE ? colours.reverse() : colours;
      const text = code >= FIRST_CLUSTER ? frame.clusters[code] : code ? String.fromCodePoint(code) : "";
      const index = Math.floor(position / FRAME_ROW) * this.columns + (position % FRAME_ROW);
      this.cells[index] = { text, ink, paper, marks };
      changed.push(index);
    }
    if (isNew) this.fit(this.room.width, this.room.height, this.room.tallest);
    else for (const index of changed) this.draw(index);
  }

  /**
   * Return the cell under a point of the window, which may be outside the grid.
   * @param {{clientX: number, clientY: number}} point
   */
  cellAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return {
      x: Math.floor(((clientX - box.left) / box.width) * this.columns),
      y: Math.floor(((clientY - box.top) / box.height) * this.rows),
    };
  }

  /** @param {number} index */
  draw(index) {
    const { context, cellHeight } = this;
    const { text, ink, paper, marks } = this.cells[index];
    if (!text) return; // The right half of a wide character, which is drawn with its left.
    const width = this.cellWidth * (this.cells[index + 1]?.text === "" ? 2 : 1);
    const [left, top] = [(index % this.columns) * this.cellWidth, Math.floor(index / this.columns) * cellHeight];
    context.fillStyle = paper;
    context.fillRect(left, top, width, cellHeight);
    context.fillStyle = ink;
    if (text in BLOCKS) {
      const [from, tall] = BLOCKS[text].map((share) => Math.round(share * cellHeight));
      context.fillRect(left, top + from, width, Math.min(tall, cellHeight - from));
    } else if (text !== " ") {
      const size = Math.round(Math.min(cellHeight * 0.84, this.cellWidth / 0.62));
      context.save(); // A glyph is kept within its cell, or part of it would stay when the cell changes.
      context.beginPath();
      context.rect(left, top, width, cellHeight);
      context.clip();
      context.font = `${marks & BOLD ? "bold " : ""}${size}px ${FONT}`;
      context.textAlign = "center";
      context.fillText(text, left + width / 2, top + Math.round(cellHeight / 2 + size * 0.35), width);
      context.restore();
    }
    if (marks & UNDERLINE) {
      const thickness = Math.max(1, Math.round(cellHeight / 16));
      context.fillRect(left + thickness, top + cellHeight - 2 * thickness, width - 2 * thickness, thickness);
    }
  }
}
