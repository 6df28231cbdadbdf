// The link to the gateway, which comes back by itself when it is lost. protocol.py has the other end.

/**
 * @typedef {{type: "frame"} & import("./cells.js").Frame
 *   | {type: "parts", parts: Partial<import("./parts.js").Parts>}
 *   | {type: "lines", lines: import("./dom.js").Line[]}
 *   | {type: "mode", screen: boolean, hidden: boolean}
 *   | {type: "prompt" | "outage" | "farewell", text: string}
 *   | {type: "bell" | "pong"}} Incoming
 * @typedef {(message: {type: string} & Record<string, unknown>) => boolean} Send
 */

const PING_MS = 8000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [250, 8000];

export class GameSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #isSilent = false;
  #hasEnded = false;

  /**
   * @param {string} path
   * @param {{open: () => void, message: (message: Incoming) => void, lost: () => void}} listener
   */
  constructor(path, listener) {
    this.address = location.origin.replace("http", "ws") + path;
    this.listener = listener;
    this.#connect();
    setInterval(() => this.#check(), PING_MS);
    addEventListener("online", () => this.#connect());
  }

  /** Send a message, and return whether it went. None is kept for later, when it might do harm. @type {Send} */
  send = (message) => {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  };

  #connect() {
    if (this.#socket || this.#hasEnded) return;
    [this.#socket, this.#isSilent] = [new WebSocket(this.address), false];
    this.#socket.onopen = this.listener.open;
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = (event) => {
      [this.#isSilent, this.#retryMs] = [false, FIRST_RETRY_MS];
      for (const message of /** @type {Incoming[]} */ (JSON.parse(event.data))) {
        this.#hasEnded ||= message.type === "farewell";
        this.listener.message(message);
      }
    };
  }

  /** A link that has died in silence, as when a phone changes network, is found only by asking. */
  #check() {
    if (this.#isSilent) this.#lose();
    else this.#isSilent = this.send({ type: "ping" });
  }

  #lose() {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    [this.#socket, this.#isSilent] = [null, false];
    if (this.#hasEnded) return;
    this.listener.lost();
    setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random())); // So a crowd does not return as one.
    this.#retryMs = Math.min(LAST_RETRY_MS, 2 * this.#retryMs);
  }
}
