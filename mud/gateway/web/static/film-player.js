// Plays a run's film, with pause, speed and seek.

import { CellCanvas } from "./cells.js";
import { find } from "./dom.js";

/** @typedef {import("./film.js").Film} Film @typedef {import("./film.js").Still} Still */

const FRAME_ROW = 1024;
const LONGEST_STEP_MS = 200; // A page that was out of sight goes on from where it was.

/** @param {number[]} words */
const toBase64 = (words) =>
  btoa(Array.from(new Uint8Array(Uint32Array.from(words).buffer), (byte) => String.fromCharCode(byte)).join(""));

/** @param {number} ms */
const clock = (ms) => `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;

/** Return the cells that differ between two frames. @param {Still | undefined} before @param {Still} after */
function difference(before, { reel, words }) {
  const old = before?.words.length === words.length ? before.words : undefined;
  const [positions, cells] = /** @type {number[][]} */ ([[], []]);
  for (let cell = 0; cell < words.length / 2; cell++) {
    const [low, high] = [words[2 * cell], words[2 * cell + 1]];
    if (old?.[2 * cell] === low && old[2 * cell + 1] === high) continue;
    positions.push(Math.floor(cell / reel.width) * FRAME_ROW + (cell % reel.width));
    cells.push(low, high);
  }
  const { width, height, clusters } = reel;
  return { width, height, clusters, whole: !old, positions: toBase64(positions), cells: toBase64(cells) };
}

export class FilmPlayer {
  /** Show the film's first frame, and bring the controls to life. @param {Film} film */
  constructor(film) {
    this.film = film;
    this.last = film.times.length - 1;
    this.index = 0;
    this.time = 0; // In the film, in milliseconds.
    this.animation = 0; // The request for the next tick, while it plays.
    /** @type {Still | undefined} */
    this.shown = undefined;
    this.picture = new CellCanvas(find("#screen canvas", HTMLCanvasElement));
    this.slider = find("#seek", HTMLInputElement);
    this.slider.max = String(this.last);
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    find("#play").addEventListener("click", () => (this.animation ? this.pause() : this.play()));
    find("#back").addEventListener("click", () => this.show(this.index - 1));
    find("#forward").addEventListener("click", () => this.show(this.index + 1));
    find("#film").hidden = false;
    const fit = () => this.picture.fit(find("#screen").clientWidth, Infinity, 26);
    addEventListener("resize", fit);
    fit();
    this.seek(0);
  }

  play() {
    if (this.index === this.last) this.seek(0);
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.time += Math.min(now - before, LONGEST_STEP_MS) * Number(find("#speed", HTMLSelectElement).value);
      before = now;
      while (this.index < this.last && this.film.times[this.index + 1] <= this.time) this.index++;
      this.draw();
      if (this.index === this.last) this.pause();
      else this.animation = requestAnimationFrame(tick);
    };
    this.animation = requestAnimationFrame(tick);
    find("#play").textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    find("#play").textContent = "Play";
  }

  /** Stop at a frame, and bring the picture into sight. @param {number} index */
  show(index) {
    this.pause();
    this.seek(index);
    find("#film").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index */
  seek(index) {
    this.index = Math.max(0, Math.min(index, this.last));
    this.time = this.film.times[this.index];
    this.draw();
  }

  async draw() {
    const { index, film } = this;
    this.slider.value = String(index);
    this.slider.ariaValueText = clock(film.times[index]);
    find("#clock").textContent = `${clock(film.times[index])} / ${clock(film.times[this.last])}`;
    const still = await film.frame(index);
    if (index !== this.index) return; // Another was asked for while its reel was being unpacked.
    this.picture.paint(difference(this.shown, still));
    this.shown = still;
  }
}
