// Elements whose children may be left out with `condition && child`.
import { element, svgElement } from "../page.js";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @param {Child[]} children */
export function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} [children]
 */
export function html(tag, attributes = {}, children = []) {
  return element(tag, attributes, ...present(children));
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} [children]
 */
export function svg(tag, attributes = {}, children = []) {
  return svgElement(tag, attributes, ...present(children));
}
