// The page of one finished run: its figures, its film, its story and its build.

import { find, make } from "./dom.js";
import { FilmPlayer } from "./film-player.js";
import { readFilm } from "./film.js";
import { post } from "./front.js";
import { fetchOrExplain, HIDDEN, playerAddress } from "./run-data.js";

/** @typedef {import("./run-data.js").Page} Page */

const FILMING_POLL_MS = 3000;
const address = location.pathname;
const note = find("#note");

/** Fill a list of terms, leaving out those with nothing to say. @param {string} selector @param {Record<string, string>} terms */
function define(selector, terms) {
  const given = Object.entries(terms).filter(([, text]) => text);
  find(selector).replaceChildren(...given.map(([term, text]) => make("div", {}, make("dt", {}, term), make("dd", {}, text))));
}

/** @param {Page} page */
function showHeading({ run }) {
  document.title = find("#title").textContent = `${run.name} the ${run.class_name}`;
  Object.assign(find("#more"), { hidden: false, href: playerAddress(run.name), textContent: `${run.name}'s runs` });
  const kind = { daily: "The daily run of", chosen: "Not ranked. Begun on" }[run.mode] ?? "Begun on";
  const figures = { Level: `${run.level}`, Depth: `${run.depth}`, Turns: run.turns.toLocaleString("en"), Seed: run.seed };
  define("#figures", { Score: run.score.toLocaleString("en"), ...(run.is_hidden ? {} : figures), [kind]: run.day });
  if (run.is_hidden) return;
  find("#fate").textContent = `${run.cause}${run.place && ` in ${run.place}`}.`;
  find("#fate").className = { won: "good", died: "bad" }[run.outcome] ?? "faint";
}

/** @param {Page} page */
function showStory({ run, story, recording_bytes: size }) {
  const lists = { Skills: story.skills, "In use": story.worn, Carried: story.carried };
  const listed = Object.entries(lists).map(([term, names]) => [term, names.join(", ")]);
  define("#build", { ...Object.fromEntries(listed), "At the end": story.sheet.join("\n") });
  find("#last-title").hidden = !story.last_messages.length;
  find("#last").replaceChildren(...story.last_messages.map((text) => make("p", {}, text)));
  find("#download", HTMLAnchorElement).href = `${address}/recording`;
  find("#replay").textContent = `mud replay ${run.id}.rec`;
  find("#proof").hidden = !size;
  find("#parts").hidden = false;
}

/** @param {Page} page */
async function showFilm({ story, recording_bytes: size }) {
  /** @type {FilmPlayer | undefined} */
  let player;
  for (const { turn, frame, text } of story.chapters) {
    const button = make("button", { type: "button" }, make("span", { className: "aside" }, `Turn ${turn}`), text);
    button.addEventListener("click", () => player?.show(frame));
    find("#chapters").append(make("li", {}, button));
  }
  note.textContent = "Loading the film…";
  const film = size ? await readFilm(await fetchOrExplain(`${address}/recording`)) : null;
  note.textContent = film?.times.length ? "" : "This run has no film.";
  if (film?.times.length) player = new FilmPlayer(film);
}

/** @param {SubmitEvent} event */
async function logIn(event) {
  event.preventDefault();
  const fields = [...new FormData(find("#login", HTMLFormElement))].map(([name, value]) => [name, String(value)]);
  const refusal = await post("/login", new URLSearchParams(fields));
  find("#login .bad").textContent = refusal;
  if (!refusal) location.reload();
}

async function load() {
  /** @type {Page} */
  const page = await (await fetchOrExplain(`${address}/story`)).json();
  showHeading(page);
  if (page.run.is_hidden) {
    note.textContent = HIDDEN + (page.you && ` You are logged in as ${page.you}, and have not had yours.`);
    find("#login").hidden = Boolean(page.you);
    return;
  }
  showStory(page);
  if (!page.is_being_filmed) return showFilm(page);
  note.textContent = "The film is being made, and will appear here.";
  await new Promise((resolve) => setTimeout(resolve, FILMING_POLL_MS));
  return load();
}

find("#login").addEventListener("submit", logIn);
load().catch((error) => note.replaceChildren(error.message));
