// What the server says of finished runs. The classes of link/run_messages.py have the same fields.

/**
 * @typedef {Record<"id" | "name" | "class_name" | "mode" | "day" | "outcome" | "cause" | "place" | "seed", string> &
 *   Record<"score" | "level" | "depth" | "turns", number> & {ranked: boolean, is_hidden: boolean}} Run
 * @typedef {{kind: string, name: string, best: number, current: number}} Streak
 * @typedef {{title: string, today: string, day: string, is_ranking: boolean, classes: Record<string, string>,
 *   runs: Run[], streaks: Streak[]}} Table
 * @typedef {{turn: number, frame: number, text: string}} Chapter
 * @typedef {Record<"sheet" | "skills" | "worn" | "carried" | "last_messages", string[]> & {chapters: Chapter[]}} Story
 * @typedef {{run: Run, story: Story, recording_bytes: number, is_being_filmed: boolean, you: string}} Page
 */

export const HIDDEN = "Until its day ends, a daily run is shown only to those who have had their own try.";

/** Return a response, or throw an error whose message can be shown. @param {string} path */
export async function fetchOrExplain(path) {
  const response = await fetch(path).catch(() => null);
  if (response?.ok) return response;
  const reason = response?.headers.get("Content-Type")?.startsWith("text/plain") && (await response.text());
  throw new Error(reason || "The server can't be reached just now.");
}

/** @param {string} name */
export const playerAddress = (name) => `/runs?player=${encodeURIComponent(name)}`;
