// The game's page. It shows what the server sends, and tells it how much room there is. It knows no rule.

import { CellCanvas } from "./cells.js";
import { find, make, paragraphs } from "./dom.js";
import { fetchFront, post } from "./front.js";
import { listenToButtons, listenToKeys, listenToMap, listenToPinches } from "./input.js";
import { CommandLine } from "./line.js";
import { parts, showParts } from "./parts.js";
import { GameSocket } from "./socket.js";
import { forgetTab, RunMemory } from "./tab-memory.js";

const MAX_LOG_LINES = 1000;
const RESIZE_MS = 100;
const [ZOOM_STEP, LEAST_ZOOM, MOST_ZOOM] = [1.15, 0.5, 2.5];
const LOST = "The link is lost. Trying to come back…";

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Play, or else watch the player of this name. @param {string | null} watched */
export function startGame(watched) {
  const [game, touch] = [find("#game"), matchMedia("(pointer: coarse)").matches];
  game.hidden = false;
  game.classList.toggle("touch", touch);
  game.classList.toggle("visiting", Boolean(watched));
  const map = new CellCanvas(find("#stage canvas", HTMLCanvasElement), touch ? 0.78 : 0.66);
  let [view, hasBegun] = [measure(map, touch), Boolean(watched)];

  const socket = new GameSocket(watched ? `/ws?watch=${encodeURIComponent(watched)}` : "/ws", {
    open() {
      runMemory.linkOpened();
      socket.send({ ...view, reader: Boolean(localStorage.getItem("reader")) });
      find("#outage").textContent = "";
    },
    async lost() {
      const outage = find("#outage");
      outage.textContent ||= LOST;
      const front = await fetchFront(); // A browser keeps from the page why a socket was refused, such as for a ban.
      if (outage.textContent && typeof front === "string") outage.textContent = `${LOST} ${front}`;
    },
    message(message) {
      if (message.type === "frame") map.paint(message);
      else if (message.type === "lines") addToLog(paragraphs(message.lines).map(linkRunPage));
      else if (message.type === "prompt") line.setPrompt(message.text);
      else if (message.type === "outage") find("#outage").textContent = message.text;
      else if (message.type === "farewell") showFarewell(message.text);
      else if (message.type === "bell") ringBell();
      else if (message.type === "mode") setMode(message.screen, message.hidden);
      else if (message.type === "parts") {
        showParts(message.parts, map);
        if (message.parts.run !== undefined) runMemory.note(message.parts.run);
        if (message.parts.completions) line.complete(message.parts.completions);
      }
    },
  });
  const line = new CommandLine(socket.send, addToLog);
  const runMemory = new RunMemory(socket.send);

  /** @param {boolean} hasMap @param {boolean} hidesInput */
  function setMode(hasMap, hidesInput) {
    if (hasMap && localStorage.getItem("reader")) {
      // At the start, the form's choice outweighs the account's. Later, the map is there because it was asked for.
      if (hasBegun) localStorage.removeItem("reader");
      else socket.send({ type: "line", text: "display reader" });
    }
    hasBegun = true;
    game.classList.toggle("lines", !hasMap);
    find("#switch").textContent = hasMap ? "Text" : "Map";
    line.setMode(hasMap, hidesInput);
  }

  function resize() {
    const before = JSON.stringify(view);
    if (!game.classList.contains("lines")) view = measure(map, touch);
    if (JSON.stringify(view) !== before) socket.send(view);
  }

  /** @param {number} factor */
  function zoomBy(factor) {
    localStorage.setItem("zoom", String(zoom() * factor));
    resize();
  }

  watchSize(resize);
  if (watched) return;
  listenToKeys(socket.send, line);
  listenToMap(socket.send, map);
  listenToButtons(socket.send, line);
  listenToPinches(find("#stage"), zoomBy);
  listenToOptions(socket.send, zoomBy);
}

/**
 * Size the map's cells, and return the `view` message. Its bounds are those of protocol.py.
 * @param {CellCanvas} map
 * @param {boolean} touch
 */
function measure(map, touch) {
  const stage = find("#stage");
  const width = stage.clientWidth;
  const height = stage.clientHeight - Number.parseFloat(getComputedStyle(stage).paddingBottom);
  const shortest = clamp(height / 15, 16, 21); // A small screen shows fewer cells before it shows smaller ones.
  const tall = clamp(Math.min(height / 21, width / 40 / map.aspect), shortest, 44) * zoom();
  const [across, down] = map.cellSize(tall).map((pixels) => pixels / devicePixelRatio);
  map.fit(width, height, tall);
  const [panel, style] = [find("#panel"), getComputedStyle(find("#panel"))];
  const columns = Number(style.columnCount) || 1;
  map.context.font = `${style.fontSize} ${style.fontFamily}`;
  const [letter, lineHeight] = [map.context.measureText("0").width, Number.parseFloat(style.lineHeight)];
  const panelWidth = (panel.clientWidth - (columns + 1) * Number.parseFloat(style.paddingLeft)) / columns;
  const lines = Math.floor(panel.clientHeight / lineHeight);
  return {
    type: "view",
    columns: clamp(Math.floor(width / across), 5, 180),
    rows: clamp(Math.floor(height / down), 5, 90),
    panel_width: clamp(Math.floor(panelWidth / letter), 22, 60),
    panel_height: clamp(columns * (lines - 1) + 1, 10, 100), // A heading does not end a column, so may cost a line.
    text_width: clamp(Math.floor((width - 70) / letter), 30, 100),
    log_height: clamp(Math.floor(find("#log").clientHeight / lineHeight), 2, 100),
    touch,
  };
}

/** Call back soon after the room changes, or the size of the screen's pixels. @param {() => void} resize */
function watchSize(resize) {
  let timer = 0;
  const observer = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(resize, RESIZE_MS);
    for (const log of [find("#log"), find("#chat")]) log.scrollTop = log.scrollHeight;
  });
  for (const selector of ["#stage", "#panel"]) observer.observe(find(selector));
  const watchPixels = () => {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixels, { once: true });
    resize();
  };
  watchPixels();
}

function zoom() {
  return clamp(Number(localStorage.getItem("zoom")) || 1, LEAST_ZOOM, MOST_ZOOM);
}

/** @param {import("./socket.js").Send} send @param {(factor: number) => void} zoomBy */
function listenToOptions(send, zoomBy) {
  /** @param {string} text */
  const type = (text) => {
    find("#options").hidePopover();
    send({ type: "line", text });
  };
  const handlers = {
    "#zoom-in": () => zoomBy(ZOOM_STEP),
    "#zoom-out": () => zoomBy(1 / ZOOM_STEP),
    "#switch": () => type(find("#game").classList.contains("lines") ? "display screen" : "display lines"),
    "#visitors": () => type(`watch ${parts.allows_visitors ? "forbid" : "allow"} visitors`),
    "#log-out": async () => {
      const refusal = await post("/logout");
      if (refusal) addToLog(paragraphs([[`You are not logged out. ${refusal}`, "warning"]]));
      else {
        forgetTab();
        location.replace("/");
      }
    },
  };
  for (const [selector, handler] of Object.entries(handlers)) find(selector).addEventListener("click", handler);
  for (const button of find("#options").querySelectorAll("button")) {
    const { line } = button.dataset;
    if (line) button.addEventListener("click", () => type(line));
  }
}

/**
 * Add lines to the log, and what was said to the chat as well. Whoever has scrolled back stays there.
 * @param {HTMLElement[]} lines
 */
function addToLog(lines) {
  const spoken = lines.filter((line) => line.classList.contains("speech")).map(copyOf);
  for (const [selector, added] of Object.entries({ "#log": lines, "#chat": spoken })) {
    const log = find(selector);
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
    for (const line of added) appendLine(log, line);
    while (log.children.length > MAX_LOG_LINES) log.firstElementChild?.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }
  // On a phone a menu covers the log, which is where a purchase or a refusal is told.
  if (parts.menu) find("#menu-news").replaceChildren(...lines.slice(-2).map(copyOf));
}

/**
 * Beside the map, a message that comes again is counted, so that it does not push the others out of sight.
 * @param {HTMLElement} log
 * @param {HTMLElement} line
 */
function appendLine(log, line) {
  const last = log.lastElementChild;
  const isRepeat = last instanceof HTMLElement && line.textContent && last.textContent === line.textContent;
  if (isRepeat && log.matches("#game:not(.lines) #log")) last.dataset.times = `${Number(last.dataset.times ?? 1) + 1}`;
  else log.append(line);
}

/** Link to the page of a run that has ended. The link can lead only to this server. @param {HTMLElement} line */
function linkRunPage(line) {
  const [, before, path] = line.textContent?.match(/^(Your [^:]* Its page: )\S*(\/runs\/[0-9a-f]{16})/) ?? [];
  if (path && !line.classList.contains("speech")) {
    line.replaceChildren(before, make("a", { href: path, target: "_blank" }, location.origin + path));
  }
  return line;
}

/** @param {HTMLElement} line */
function copyOf(line) {
  return make("p", { className: line.className }, line.textContent);
}

/** @param {string} text */
function showFarewell(text) {
  find("#outage").textContent = "";
  find("#farewell-text").textContent = text;
  find("#farewell", HTMLDialogElement).showModal();
}

/** @type {AudioContext | undefined} */
let audio;

function ringBell() {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  tone.connect(new GainNode(audio, { gain: 0.1 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.12);
}
