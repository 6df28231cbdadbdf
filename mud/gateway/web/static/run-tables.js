// The page of the tables. Its address says which one to show.

import { find, make } from "./dom.js";
import { fetchOrExplain, HIDDEN, playerAddress } from "./run-data.js";

/** @typedef {import("./run-data.js").Run} Run @typedef {import("./run-data.js").Table} Table */

const DAY_MS = 86_400_000;

/** @param {string} table */
const tableAddress = (table) => `/runs?table=${encodeURIComponent(table)}`;

/** @param {string} name */
const playerCell = (name) => make("td", {}, make("a", { href: playerAddress(name) }, name));

/** @param {number} value */
const numberCell = (value) => make("td", { className: "number" }, value.toLocaleString("en"));

/** @param {Run} run */
function runCell(run) {
  const told = `Level ${run.level} ${run.class_name}, ${run.cause} at depth ${run.depth}`;
  const link = { href: `/runs/${run.id}`, className: run.outcome === "won" ? "good" : "" };
  const note = { daily: " daily", chosen: " chosen seed" }[run.mode];
  const text = run.is_hidden ? `As a ${run.class_name}` : told;
  return make("td", {}, make("a", link, text), make("span", { className: "aside" }, note));
}

/** @param {Table} table */
function showChoices({ classes, day }) {
  const asked = new URLSearchParams(location.search);
  const current = day ? "today" : asked.get("table");
  const choices = { today: "Daily", all: "All time", ...classes, streaks: "Streaks", recent: "Latest" };
  for (const [table, label] of Object.entries(choices)) {
    const link = { className: "button", href: tableAddress(table), ariaCurrent: table === current ? "page" : null };
    find("#tables").append(make("a", link, label));
  }
}

/** @param {Table} table */
function showOtherDays({ day, today }) {
  for (const step of day < today ? [-1, 1] : [-1]) {
    const other = new Date(Date.parse(day) + step * DAY_MS).toISOString().slice(0, 10);
    find("#days").append(make("a", { href: tableAddress(other) }, step < 0 ? `‹ ${other}` : `${other} ›`));
  }
}

/** @param {Table} table */
function show(table) {
  const { runs, streaks, is_ranking: isRanking } = table;
  document.title = find("#title").textContent = table.title;
  showChoices(table);
  if (table.day) showOtherDays(table);
  find("#lead").textContent = isRanking ? "Place" : "Begun";
  for (const [index, run] of runs.entries()) {
    const lead = make("td", {}, isRanking ? String(index + 1) : run.day);
    find("#runs tbody").append(make("tr", {}, lead, numberCell(run.score), playerCell(run.name), runCell(run)));
  }
  for (const { kind, name, best, current } of streaks) {
    const of = make("td", {}, kind === "days" ? "Daily runs" : "Wins");
    find("#streaks tbody").append(make("tr", {}, playerCell(name), of, numberCell(best), numberCell(current)));
  }
  find("#runs").hidden = !runs.length;
  find("#streaks").hidden = !streaks.length;
  if (runs.some((run) => run.is_hidden)) find("#note").textContent = HIDDEN;
  if (!runs.length && !streaks.length) find("#note").textContent = "There is nothing in this table yet.";
}

fetchOrExplain(`/runs/table${location.search}`)
  .then((response) => response.json())
  .then(show)
  .catch((error) => find("#note").replaceChildren(`${error.message} `, make("a", { href: "/runs" }, "All runs")));
