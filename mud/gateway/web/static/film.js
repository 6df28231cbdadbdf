// Reads the frames out of a recording, as host/replay/film.py packs them. One reel is unpacked at a time.

/** @typedef {{width: number, height: number, waits: number[], clusters: Record<string, string>, cells: string}} Reel */
/** @typedef {{reel: Reel, words: Uint32Array}} Still A frame: two words for each cell, the lower first. */

/** @param {Response} response @param {CompressionFormat} format */
const unpacked = (response, format) => new Response(response.body?.pipeThrough(new DecompressionStream(format)));

/** @param {Response} response The download of a recording. */
export async function readFilm(response) {
  const lines = (await unpacked(response, "gzip").text()).split("\n");
  return new Film(lines.filter((line) => line.startsWith('{"line":"reel"')).map((line) => JSON.parse(line)));
}

/** Return all the frames of a reel. Each was XORed with the one before it. @param {Reel} reel */
async function unpackReel({ cells, width, height }) {
  const bytes = Uint8Array.from(atob(cells.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  const words = new Uint32Array(await unpacked(new Response(bytes), "deflate").arrayBuffer());
  const size = 2 * width * height;
  for (let index = size; index < words.length; index++) words[index] ^= words[index - size];
  return words;
}

export class Film {
  /** @param {Reel[]} reels */
  constructor(reels) {
    /** The reel of each frame, and its place in that. */
    this.places = reels.flatMap((reel) => reel.waits.map((_, place) => ({ reel, place })));
    /** When each frame is shown, in milliseconds. @type {number[]} */
    this.times = [];
    for (const wait of reels.flatMap((reel) => reel.waits)) {
      this.times.push(this.times.length ? this.times[this.times.length - 1] + wait : 0);
    }
    /** @type {{reel: Reel, words: Promise<Uint32Array>} | undefined} */
    this.open = undefined;
  }

  /** @param {number} index @returns {Promise<Still>} */
  async frame(index) {
    const { reel, place } = this.places[index];
    if (this.open?.reel !== reel) this.open = { reel, words: unpackReel(reel) };
    const size = 2 * reel.width * reel.height;
    return { reel, words: (await this.open.words).subarray(place * size, (place + 1) * size) };
  }
}
