// What a tab keeps through a reload: the end of its log and chat, and the run that it was in.

import { find, make } from "./dom.js";

const KEPT_LINES = 100;
const LOGS = ["#log", "#chat"];

/** Show the lines that this player's tab had before, and keep them again when it is left. @param {string} name */
export function keepLogs(name) {
  if (sessionStorage.getItem("player") !== name) forgetTab();
  sessionStorage.setItem("player", name);
  for (const selector of LOGS) {
    const lines = /** @type {import("./dom.js").Line[]} */ (JSON.parse(sessionStorage.getItem(selector) ?? "[]"));
    find(selector).append(...lines.map(([text, className]) => make("p", { className }, text)));
  }
  addEventListener("pagehide", () => {
    for (const selector of sessionStorage.getItem("player") ? LOGS : []) {
      const shown = [...find(selector).querySelectorAll(":scope > p:not(.for-mouse, .for-touch)")].slice(-KEPT_LINES);
      sessionStorage.setItem(selector, JSON.stringify(shown.map((line) => [line.textContent, line.className])));
    }
  });
}

/** Forget it all, since the player has logged out. */
export function forgetTab() {
  sessionStorage.clear();
}

/** A new link starts in the shared world. This takes the player back to the run that the last one was in. */
export class RunMemory {
  #isNewLink = true;

  /** @param {import("./socket.js").Send} send */
  constructor(send) {
    this.send = send;
  }

  linkOpened() {
    this.#isNewLink = true;
  }

  /** Note where the server says that the player is. @param {string} run */
  note(run) {
    const before = sessionStorage.getItem("run");
    if (this.#isNewLink && !run && (before === "solo" || before === "daily")) {
      this.send({ type: "line", text: `${before} resume` });
    }
    this.#isNewLink = false;
    sessionStorage.setItem("run", run);
  }
}
