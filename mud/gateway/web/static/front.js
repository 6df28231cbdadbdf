// The front page: the forms, who is on, and the picture behind them.

import { CellCanvas } from "./cells.js";
import { find, make } from "./dom.js";

/**
 * What `/front` answers. `FrontPage` in link/web_messages.py has the same fields, but for `you`.
 * @typedef {Record<"name" | "motto" | "premise" | "welcome" | "contact" | "default_class", string> & {
 *   lanterns: boolean, registration: boolean, shortest_password: number, player_count: number, you: string | null,
 *   classes: {id: string, name: string, description: string, colour: string}[],
 *   players: {name: string, about: string, allows_visitors: boolean}[],
 * }} Front
 */

const REFRESH_MS = 10_000;
const UNREACHABLE = "The server can't be reached just now.";

/** Return what the server says of itself, or else why it does not. @returns {Promise<Front | string>} */
export async function fetchFront() {
  try {
    const response = await fetch("/front");
    return await (response.ok ? response.json() : refusal(response));
  } catch {
    return UNREACHABLE;
  }
}

/** Post a form. Return the reason that it was refused, or "". @param {string} path @param {URLSearchParams} [body] */
export function post(path, body) {
  return fetch(path, { method: "POST", body }).then(
    (response) => (response.ok ? "" : refusal(response)),
    () => UNREACHABLE,
  );
}

/** The server gives its reasons as plain text. Anything else is a proxy's page. @param {Response} response */
async function refusal(response) {
  return (response.headers.get("Content-Type")?.startsWith("text/plain") && (await response.text())) || UNREACHABLE;
}

/** @param {Front} front */
export function showFront(front) {
  find("#front").hidden = false;
  find("#lantern").hidden = !front.lanterns;
  find("#closed").hidden = front.registration;
  find("#show-register").hidden = !front.registration;
  find("#password-rule").textContent = `${front.shortest_password} characters or more`;
  find("#register [name=password]", HTMLInputElement).minLength = front.shortest_password;
  find("#reader", HTMLInputElement).checked = Boolean(localStorage.getItem("reader"));
  for (const { id, name, description, colour } of front.classes) {
    const radio = make("input", { type: "radio", name: "class", value: id, checked: id === front.default_class });
    const label = make("label", {}, radio, make("b", {}, name), make("span", {}, description));
    label.style.setProperty("--ink", colour);
    find("#classes").append(label);
  }
  for (const name of ["register", "login"]) {
    find(`#show-${name}`).addEventListener("click", () => showForm(name));
    find(`#${name}`).addEventListener("submit", submit);
  }
  showForm(front.registration && !localStorage.getItem("has played") ? "register" : "login");
  showPlayers(front);
  setInterval(async () => {
    const latest = document.hidden || (await fetchFront());
    if (typeof latest === "object" && !find("#online").contains(document.activeElement)) showPlayers(latest);
  }, REFRESH_MS);
  showBackdrop();
}

/** @param {string} shown */
function showForm(shown) {
  for (const name of ["register", "login"]) {
    find(`#${name}`).hidden = name !== shown;
    find(`#show-${name}`).ariaExpanded = String(name === shown);
  }
  if (matchMedia("(pointer: fine)").matches) find(`#${shown} input`).focus({ preventScroll: true });
}

/** @param {SubmitEvent} event */
async function submit(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const [button, error] = [find(`#${form.id} button`, HTMLButtonElement), find(`#${form.id} .error`)];
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  [button.disabled, error.textContent] = [true, ""];
  error.textContent = await post(form.action, new URLSearchParams(fields));
  button.disabled = false;
  if (error.textContent) return;
  localStorage.setItem("has played", "yes");
  localStorage.setItem("reader", find("#reader", HTMLInputElement).checked ? "yes" : "");
  location.replace("/"); // A password manager takes leaving the page as the sign that the login worked.
}

/** @param {Front} front */
function showPlayers({ players, player_count: count }) {
  const rows = players.map(({ name, about, allows_visitors: mayWatch }) => {
    const link = { className: "button", href: `/?watch=${encodeURIComponent(name)}`, ariaLabel: `Watch ${name}` };
    const who = make("p", {}, make("b", {}, name), make("span", { className: "aside" }, about));
    return make("li", {}, who, mayWatch ? make("a", link, "Watch") : "");
  });
  find("#online").replaceChildren(...rows);
  const more = count > rows.length ? `And ${count - rows.length} more.` : "";
  find("#online-note").textContent = count ? more : "Nobody is on just now. Be the first.";
}

async function showBackdrop() {
  const response = await fetch("/backdrop");
  const frame = response.ok && (await response.json());
  if (!frame) return;
  const picture = new CellCanvas(find("#backdrop canvas", HTMLCanvasElement), 0.66);
  const cover = () => Math.max(innerWidth / frame.width / picture.aspect, (0.8 * innerHeight) / frame.height) + 2;
  picture.paint(frame);
  new ResizeObserver(() => picture.fit(Infinity, Infinity, cover())).observe(find("#backdrop"));
}
