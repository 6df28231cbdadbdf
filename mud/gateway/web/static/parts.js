// Shows the parts of the page outside its map. view/screen/page/parts.py makes each, and has the same shapes.

import { find, make, paragraphs } from "./dom.js";

/**
 * @typedef {import("./dom.js").Line} Line
 * @typedef {[text: string, ink: string, paper: string, bold: boolean][]} Spans
 * @typedef {{label: string, action?: string, key?: string, types?: string | null, shown_key?: string, help?: string,
 *   note?: string, stands_out?: boolean, is_refused?: boolean}} Button
 * @typedef {Record<"label" | "key" | "note" | "glyph" | "ink" | "group", string>
 *   & {is_refused: boolean, asks_twice: boolean}} Choice
 * @typedef {{title: string, text: Line[], picture: Spans[], choices: Choice[], index: number, details: Line[],
 *   has_details: boolean, from_end: boolean}} Menu
 * @typedef {object} Parts
 * @property {(Spans | string)[]} panel A string is a heading.
 * @property {(Button | {text: string, ink?: string})[]} bar
 * @property {{lines: Line[], at: [number, number]} | null} card
 * @property {Menu | null} menu
 * @property {{buttons: Button[], pad: Button[]}} controls
 * @property {Button[]} abilities
 * @property {{taken: string[], takes_all: boolean, typing: Record<string, string>, in_mode: boolean}} keys
 * @property {boolean} peril
 * @property {boolean} allows_visitors
 * @property {boolean} hosts_runs
 * @property {string} run Where the player is: "solo", "daily", "watch NAME", or "" for the shared world.
 * @property {{text: string, lines: string[]}} completions
 */

/** The latest value of each part. @type {Partial<Parts>} */
export const parts = {};

/** @param {Partial<Parts>} changed @param {import("./cells.js").CellCanvas} map */
export function showParts(changed, map) {
  const menuBefore = parts.menu;
  Object.assign(parts, changed);
  const { panel, bar, card, menu, controls, abilities, peril, allows_visitors: allowsVisitors } = changed;
  if (panel) update("#panel", panel.map(panelLine));
  if (bar) update("#bar", bar.map(barPiece));
  if (controls) update("#buttons", controls.buttons.map(button));
  if (controls) update("#pad", controls.pad.map(button));
  if (abilities) update("#abilities", abilities.map(button));
  if (card !== undefined) showCard(card, map);
  if (menu !== undefined) showMenu(menu, menuBefore);
  if (peril !== undefined) find("#stage").classList.toggle("peril", peril);
  if (changed.run !== undefined) find("#leave-run").hidden = !changed.run;
  if (changed.hosts_runs !== undefined) {
    for (const line of ["solo", "daily"]) find(`[data-line="${line}"]`).hidden = !changed.hosts_runs;
  }
  if (allowsVisitors !== undefined) find("#visitors", HTMLInputElement).checked = allowsVisitors;
}

/**
 * Replace only the children that differ, so that a selection, the focus or a press in progress outlasts a change.
 * @param {string} selector @param {HTMLElement[]} wanted
 */
function update(selector, wanted) {
  const parent = find(selector);
  const present = [...parent.children];
  wanted.forEach((child, index) => {
    if (!present[index]) parent.append(child);
    else if (!present[index].isEqualNode(child)) present[index].replaceWith(child);
  });
  for (const extra of present.slice(wanted.length)) extra.remove();
}

/** @param {string} text @param {string} ink */
function coloured(text, ink, className = "") {
  const span = make("span", { className }, text);
  span.style.color = ink;
  return span;
}

/** @param {Spans | string} line */
function panelLine(line) {
  if (typeof line === "string") return make("p", { className: "rule" }, line);
  const spans = line.map(([text, ink, paper, bold]) => {
    const span = coloured(text, ink, paper && "fill");
    Object.assign(span.style, { background: paper, fontWeight: bold ? "bold" : "" });
    return span;
  });
  return make("p", {}, ...spans);
}

/** @param {Parts["bar"][number]} piece */
function barPiece(piece) {
  if ("label" in piece) return button(piece);
  return piece.ink ? coloured(`${piece.text} `, piece.ink) : make("span", { className: "hint" }, piece.text);
}

/** Make a button. Its data says what to send, and input.js sends it. @param {Button} described */
function button({ label, action, key, types, shown_key: shownKey, help, note, stands_out, is_refused }) {
  const made = make(
    "button",
    { type: "button", title: help ?? "", className: stands_out ? "stands-out" : "" },
    shownKey && make("kbd", {}, shownKey),
    label && make("span", { className: "label" }, shownKey ? ` ${label}` : label),
    note && make("span", { className: "note" }, note),
  );
  if (help && label.length === 1) made.ariaLabel = help; // An arrow.
  if (is_refused) made.ariaDisabled = "true";
  Object.assign(made.dataset, typeof types === "string" ? { types } : key ? { key } : { action });
  return made;
}

/**
 * Show what is being examined, on the side of the map away from it.
 * @param {Parts["card"]} card
 * @param {import("./cells.js").CellCanvas} map
 */
function showCard(card, map) {
  const element = find("#card");
  element.hidden = !card;
  if (!card) return;
  update("#card", paragraphs(card.lines));
  element.classList.toggle("left", card.at[0] > map.columns / 2);
  element.classList.toggle("low", card.at[1] < map.rows / 2);
}

/** @param {Menu | null} menu @param {Menu | null | undefined} before */
function showMenu(menu, before) {
  find("#menu").hidden = !menu;
  if (!menu) return find("#menu-news").replaceChildren();
  const rows = menu.choices.flatMap((choice, index) => {
    const startsGroup = choice.group && choice.group !== menu.choices[index - 1]?.group;
    return [...(startsGroup ? [make("h3", { className: "rule" }, choice.group)] : []), choiceRow(choice, index)];
  });
  const picture = menu.picture.length ? [make("div", { className: "cells" }, ...menu.picture.map(panelLine))] : [];
  find("#menu-title").textContent = menu.title || "Answer";
  find("#menu-details").hidden = !menu.has_details;
  update("#menu-text", [...picture, ...paragraphs(menu.text)]);
  update("#menu-details", paragraphs(menu.details));
  const [body, isNew] = [find("#menu-body"), menu.title !== before?.title];
  if (isNew || JSON.stringify(menu.choices) !== JSON.stringify(before?.choices)) update("#menu-choices", rows);
  for (const [index, row] of body.querySelectorAll(".choice").entries()) {
    row.ariaCurrent = String(index === menu.index);
    if (index === menu.index && !isNew && index !== before?.index) row.scrollIntoView({ block: "nearest" });
  }
  if (isNew) body.scrollTop = menu.from_end ? body.scrollHeight : 0;
}

/** @param {Choice} choice @param {number} index */
function choiceRow({ label, key, note, glyph, ink, is_refused: isRefused }, index) {
  return make(
    "button",
    { type: "button", className: "choice", value: String(index), ariaDisabled: String(isRefused) },
    make("kbd", {}, key),
    glyph && coloured(glyph, ink, "glyph"),
    make("span", { className: "label" }, label),
    note && make("span", { className: "note" }, note),
  );
}
