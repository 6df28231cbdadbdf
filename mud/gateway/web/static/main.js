// The page's start: it shows the front page, or else goes straight into the game. Each login is a fresh load.

import { find } from "./dom.js";
import { fetchFront, showFront } from "./front.js";
import { startGame } from "./game.js";
import { forgetTab, keepLogs } from "./tab-memory.js";

const RETRY_MS = 3000;

async function start() {
  const waiting = find("#waiting");
  const slow = setTimeout(() => waiting.replaceChildren("Waiting for the world…"), 1000);
  const front = await fetchFront();
  clearTimeout(slow);
  waiting.textContent = typeof front === "string" ? front : "";
  if (typeof front === "string") {
    setTimeout(start, RETRY_MS);
    return;
  }
  for (const field of /** @type {const} */ (["name", "motto", "premise", "welcome", "contact"])) {
    for (const element of document.querySelectorAll(`[data-field="${field}"]`)) element.textContent = front[field];
  }
  const watched = new URLSearchParams(location.search).get("watch");
  document.title = [watched ? "Watching" : front.you, front.name].filter(Boolean).join(" · ");
  if (watched || front.you) {
    find("#front").remove();
    if (front.you && !watched) keepLogs(front.you);
    startGame(watched);
  } else {
    find("#game").remove();
    forgetTab();
    showFront(front);
  }
}

start();
