// Building elements, and small helpers that every script needs.

import { isolated, isRightToLeft } from "./bidi.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | Function>} Attributes */

/**
 * Children that are strings become text, never markup. Under a `dir` they are a user's
 * own, and stay as they are.
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name.replace(/^on/, ""), (event) => value(event));
    } else if (value !== undefined && value !== false) {
      node.setAttribute(name, name === "title" ? isolated(`${value}`) : `${value}`);
    }
  }
  const [first, ...others] = children.filter(Boolean);
  if (node instanceof HTMLElement && typeof first === "string" && !others.length) {
    if (isRightToLeft(first)) node.dir = "rtl";
  }
  for (const child of children) {
    const isOurs = typeof child === "string" && !node.hasAttribute("dir");
    if (child) node.append(isOurs ? isolated(child) : child);
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(node, attributes, children);
}

/**
 * Scroll a list just so far that an item is seen, with its neighbours.
 * @param {HTMLElement} list
 * @param {HTMLElement} item
 */
export function scrollTo(list, item) {
  const outer = list.getBoundingClientRect();
  const { top, bottom, height } = item.getBoundingClientRect();
  const room = Math.min(2 * height, (outer.height - height) / 2);
  list.scrollTop += Math.min(top - room - outer.top, 0);
  list.scrollTop += Math.max(bottom + room - outer.bottom, 0);
}

/** @param {number} number */
export function whole(number) {
  return number.toLocaleString("en-US");
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/**
 * @param {MouseEvent | KeyboardEvent} event
 * @returns {Mode}
 */
export function modeOf(event) {
  if (event.altKey) return "subtract";
  return event.shiftKey ? "add" : "replace";
}

/**
 * Keep an event from the browser and from Jupyter.
 * @param {Event} event
 */
export function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
