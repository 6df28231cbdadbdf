// Finds and makes elements. Text only ever enters the page as a text node.

/** @typedef {[text: string, tone: string]} Line */

/**
 * Return an element that the page is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (found);
}

/**
 * Make an element. Children that are empty are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | undefined)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/**
 * Make a paragraph of each line. If any is set out in columns, all get a font that keeps them.
 * @param {Line[]} lines
 */
export function paragraphs(lines) {
  const aligned = lines.some(([text]) => /\S {3,}\S/.test(text)) ? " aligned" : "";
  return lines.map(([text, tone]) => make("p", { className: tone + aligned }, text));
}
