// The line for typing commands, with its history and its completion.

import { find, make } from "./dom.js";

const MAX_HISTORY = 100;

export class CommandLine {
  /** @type {string[]} */
  #history = [];
  #age = 0; // How many lines ago the recalled one was typed.
  #draft = ""; // What was being typed before that.
  /** @type {string[]} */
  #offered = [];
  #finished = ""; // A line that has no more completions, so that Tab moves on from it.
  #hasMap = true;

  /**
   * @param {import("./socket.js").Send} send
   * @param {(lines: HTMLElement[]) => void} addToLog
   */
  constructor(send, addToLog) {
    this.send = send;
    this.addToLog = addToLog;
    this.input = find("#command", HTMLInputElement);
    this.input.addEventListener("keydown", (event) => this.#onKey(event) && event.preventDefault());
    for (const type of ["input", "blur"]) this.input.addEventListener(type, () => this.#offer([]));
    find("#line").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  /** Start typing, after this text. @param {string} start */
  open(start) {
    if (start) this.input.value = start.slice(0, this.input.maxLength);
    this.input.focus();
  }

  /** @param {boolean} hasMap @param {boolean} hidesInput */
  setMode(hasMap, hidesInput) {
    const { input } = this;
    if (hidesInput !== (input.type === "password")) input.value = "";
    input.type = hidesInput ? "password" : "text";
    const advice = hasMap ? "A command, such as: say hello" : "Type a command, or help";
    input.placeholder = hidesInput ? "" : advice;
    if (hasMap) this.setPrompt("");
    if (!hasMap) input.focus();
    else if (!this.#hasMap) find("#stage").focus();
    this.#hasMap = hasMap;
  }

  /**
   * A screen reader says the prompt each time that it is set, so it is set only when it changes.
   * @param {string} text
   */
  setPrompt(text) {
    if (find("#prompt").textContent !== text) find("#prompt").textContent = text;
  }

  /** Take the server's ways to finish a line. @param {{text: string, lines: string[]}} completions */
  complete({ text, lines }) {
    if (text !== this.input.value) return;
    let shared = lines[0] ?? text;
    while (!lines.every((line) => line.startsWith(shared))) shared = shared.slice(0, -1);
    if (shared.length >= text.length) this.input.value = lines.length === 1 ? `${shared} ` : shared;
    this.#offer(lines.length > 1 ? lines : []);
    if (lines.length === 0) this.#finished = text;
  }

  /** Handle a key, and return whether it was one of ours. @param {KeyboardEvent} event */
  #onKey({ key, shiftKey, isComposing }) {
    const { input } = this;
    if (isComposing || input.type === "password") return false;
    if (key === "ArrowUp" || key === "ArrowDown") this.#recall(key === "ArrowUp" ? 1 : -1);
    else if (key === "Escape") this.#close();
    else if (key !== "Tab" || shiftKey || !input.value.trim() || input.value === this.#finished) return false;
    else if (this.#offered.length === 0) this.send({ type: "complete", text: input.value.toWellFormed() });
    else input.value = this.#offered[(this.#offered.indexOf(input.value) + 1) % this.#offered.length];
    return true;
  }

  /** @param {number} older */
  #recall(older) {
    if (this.#age === 0) this.#draft = this.input.value;
    this.#age = Math.max(0, Math.min(this.#history.length, this.#age + older));
    this.input.value = this.#age ? this.#history[this.#history.length - this.#age] : this.#draft;
    this.#offer([]);
  }

  /** @param {string[]} lines */
  #offer(lines) {
    this.#offered = lines;
    const onclick = (/** @type {Event} */ event) => {
      this.input.value = `${/** @type {HTMLElement} */ (event.target).textContent} `;
      this.#offer([]);
    };
    const buttons = lines.map((line) => make("button", { type: "button", tabIndex: -1, onclick }, line));
    find("#suggestions").replaceChildren(...buttons);
  }

  #submit() {
    const [text, isSecret] = [this.input.value, this.input.type === "password"];
    if (!this.send({ type: "line", text: text.toWellFormed() })) return; // It stays, to be sent when the link is back.
    if (!isSecret && text.trim()) {
      if (text !== this.#history.at(-1)) this.#history = [...this.#history, text].slice(-MAX_HISTORY);
      if (!this.#hasMap) this.addToLog([make("p", { className: "typed", ariaHidden: "true" }, `› ${text}`)]);
    }
    find("#log").scrollTop = find("#log").scrollHeight;
    this.#close();
  }

  #close() {
    [this.input.value, this.#age] = ["", 0];
    this.#offer([]);
    if (this.#hasMap) find("#stage").focus();
  }
}
