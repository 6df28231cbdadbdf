// Turns keys, clicks and touches into messages. What each one means is for the server to say.

import { find } from "./dom.js";
import { parts } from "./parts.js";

/** @typedef {import("./socket.js").Send} Send */
/** @typedef {import("./line.js").CommandLine} CommandLine */

const HOVER_MS = 50;
const HOLD_MS = 450;
const REPEAT_MS = 140;
const PINCH_STEP = 0.1;
const ANSWER_MS = 350; // For this long after a key, the page may not yet know of a menu that it has opened.
const NUMPAD = ["insert", "end", "down", "pagedown", "left", "kp_begin", "right", "home", "up", "pageup"];
const NAMED = /^(up|down|left|right|home|end|pageup|pagedown|insert|delete|enter|tab|backspace|escape|f\d\d?)$/;
/** The share of its height by which each key scrolls a page of text. @type {Record<string, number>} */
const SCROLLS = { up: -0.1, down: 0.1, k: -0.1, j: 0.1, pageup: -0.9, pagedown: 0.9, home: -1000, end: 1000 };

/**
 * Name a key as view/screen/keys/names.py does, or return "" if it is none of the game's.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  if (event.metaKey || event.isComposing) return "";
  const isCharacter = /^([^\p{C}\p{M}\p{Z}]| )$/u.test(event.key);
  const pad = /^Numpad(\d)$/.exec(event.code);
  // AltGr and Option make characters, such as @ and \, which are then keys like any other.
  const isModified = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isCharacter && !pad && !(isModified && /^[a-z]$/i.test(event.key))) {
    return event.ctrlKey && !event.altKey ? "" : event.key;
  }
  const name = pad ? NUMPAD[Number(pad[1])] : event.key.toLowerCase().replace("arrow", "");
  if (!(pad || isCharacter || NAMED.test(name))) return "";
  return `${event.altKey ? "alt+" : ""}${event.ctrlKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${name}`;
}

/**
 * Return whether the game has a key, and not the browser. Shift+Tab always leads from the map to the buttons.
 * @param {string} key
 * @param {Element} focus
 */
function isForGame(key, focus) {
  const keys = parts.keys;
  if (!keys || !key || find("#game").classList.contains("lines")) return false;
  if (focus.closest("input, dialog") || find("#options").matches(":popover-open")) return false;
  if (focus.matches("button, a") && ["enter", " ", "tab", "shift+tab"].includes(key)) return false;
  if (focus.matches("[role=log]") && key.length > 1 && key !== "escape") return false;
  if (keys.takes_all || keys.taken.includes(key)) return true;
  return key === "shift+tab" ? keys.in_mode && !parts.menu : !/^(alt\+|ctrl\+|(shift\+)?f\d)/.test(key);
}

/** @param {Send} send @param {CommandLine} line */
export function listenToKeys(send, line) {
  let lastSent = -Infinity;
  addEventListener("keydown", (event) => {
    const [key, focus] = [keyName(event), /** @type {Element} */ (event.target)];
    if (/^\S$/.test(key) && focus.closest("#game.lines #log")) line.open("");
    if (!isForGame(key, focus)) return;
    event.preventDefault();
    if (focus.matches("button, a, [role=log]")) find("#stage").focus(); // Play goes on, so Tab is the game's again.
    const [start, body] = [parts.keys?.typing[key], find("#menu-body")];
    if (start !== undefined && event.timeStamp > lastSent + ANSWER_MS) line.open(start);
    else if (parts.menu?.choices.length === 0 && key in SCROLLS) {
      body.scrollBy(0, SCROLLS[key] * body.clientHeight);
    } else if (send({ type: "key", key }) && key !== "escape") lastSent = event.timeStamp;
  });
  find("#logs").addEventListener("mouseup", () => find("#stage").focus()); // Selecting text does not stop the arrows.
  addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    line.open(event.clipboardData?.getData("text") ?? "");
  });
}

/** Make a sender that sends at most one message in a while, and always the last. @param {Send} send */
function throttled(send) {
  let [timer, sent] = [0, ""];
  /** @type {Parameters<Send>[0]} */
  let latest;
  return (/** @type {typeof latest} */ message) => {
    latest = message;
    if (timer) return;
    timer = setTimeout(() => {
      if (JSON.stringify(latest) !== sent) send(latest);
      [timer, sent] = [0, JSON.stringify(latest)];
    }, HOVER_MS);
  };
}

/** @param {Send} send @param {import("./cells.js").CellCanvas} map */
export function listenToMap(send, map) {
  const [{ canvas }, hover] = [map, throttled(send)];
  let [holdTimer, wasHeld, isFinger] = [0, false, false];
  /** @param {string} type @param {MouseEvent} event */
  const at = (type, event) => {
    const { x, y } = map.cellAt(event);
    return { type, x: Math.max(-1, x), y: Math.max(-1, y) };
  };
  canvas.addEventListener("pointermove", (event) => event.pointerType !== "touch" && hover(at("hover", event)));
  canvas.addEventListener("pointerleave", () => isFinger || hover({ type: "hover", x: -1, y: -1 }));
  canvas.addEventListener("pointerdown", (event) => {
    [wasHeld, isFinger] = [false, event.pointerType === "touch"];
    clearTimeout(holdTimer);
    if (!isFinger || !event.isPrimary) return;
    holdTimer = setTimeout(() => {
      wasHeld = send(at("examine", event));
    }, HOLD_MS);
  });
  for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, () => clearTimeout(holdTimer));
  // The end of a hold would otherwise be a tap, on the page that the hold has just opened.
  canvas.addEventListener("touchend", (event) => wasHeld && event.cancelable && event.preventDefault());
  canvas.addEventListener("click", (event) => wasHeld || send(at("click", event)));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (!isFinger) send(at("examine", event));
  });
}

/**
 * Have a pinch draw the map afresh at a new size, where the browser would only stretch it.
 * @param {HTMLElement} stage
 * @param {(factor: number) => void} zoomBy
 */
export function listenToPinches(stage, zoomBy) {
  let spread = 0;
  /** @param {TouchEvent} event */
  const measure = ({ touches: [a, b] }) => (b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0);
  stage.addEventListener("touchstart", (event) => {
    spread = measure(event);
  });
  stage.addEventListener("touchmove", (event) => {
    const now = measure(event);
    if (!now || !spread || Math.abs(Math.log(now / spread)) < PINCH_STEP) return;
    zoomBy(now / spread);
    spread = now;
  });
}

/** @param {Send} send @param {CommandLine} line */
export function listenToButtons(send, line) {
  const [game, highlight] = [find("#game"), throttled(send)];
  /** @param {Event} event */
  const buttonOf = (event) => /** @type {Element} */ (event.target).closest("button");
  /** @param {string} type @param {number} index */
  const pick = (type, index) => ({ type, index, label: parts.menu?.choices[index]?.label ?? "" });

  // A button that took the focus from a click would take the next Enter, Space or Tab from the game.
  game.addEventListener("mousedown", (event) => buttonOf(event) && event.preventDefault());
  game.addEventListener("click", (event) => {
    const button = buttonOf(event);
    const { action, key, types } = button?.dataset ?? {};
    if (event.target === find("#over")) send({ type: "key", key: "escape" });
    else if (types !== undefined) line.open(types);
    else if (key) send({ type: "key", key });
    else if (action && !(event.detail && button?.closest("#pad"))) send({ type: "button", action });
    else if (button?.matches(".choice")) {
      const index = Number(button.value);
      const onlyShows = parts.menu?.choices[index].asks_twice && parts.menu.index !== index;
      send(pick(onlyShows ? "highlight" : "choose", index));
    }
  });
  find("#menu-choices").addEventListener("pointermove", (event) => {
    const row = event.pointerType !== "touch" && buttonOf(event);
    if (row) highlight(pick("highlight", Number(row.value)));
  });

  // The pad steps at a touch, and goes on while it is held.
  let timer = 0;
  find("#pad").addEventListener("pointerdown", (event) => {
    const action = buttonOf(event)?.dataset.action;
    /** @param {number} delay */
    const step = (delay) => {
      clearTimeout(timer);
      if (action && send({ type: "button", action })) timer = setTimeout(step, delay, REPEAT_MS);
    };
    step(HOLD_MS);
  });
  find("#pad").addEventListener("contextmenu", (event) => event.preventDefault());
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => clearTimeout(timer));
}
