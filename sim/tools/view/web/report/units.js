// Numbers as people read them. The locale is fixed, so a page says the same to everyone.

/** @typedef {(value: number) => string} Format */

const threeFigures = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const wholeNumber = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Three figures, or every digit before the point. @type {Format} */
export function amount(value) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  return (size >= 1000 ? wholeNumber : threeFigures).format(value);
}

/**
 * @param {number} base
 * @param {string[]} names
 * @returns {Format}
 */
function prefixed(base, names) {
  return (value) => {
    let power = 0;
    while (power + 1 < names.length && Math.abs(value) >= 999.5 * base ** power) power++;
    return value === 0 ? "0" : amount(value / base ** power) + names[power];
  };
}

export const compact = prefixed(1000, ["", "k", "M", "G", "T"]);
export const duration = prefixed(1000, ["\u00a0ns", "\u00a0µs", "\u00a0ms", "\u00a0s"]);
export const bytes = prefixed(1000, ["\u00a0B", "\u00a0kB", "\u00a0MB", "\u00a0GB"]);

/** A share of 1. Only all of it reads as 100%. @type {Format} */
export function percent(share) {
  const value = 100 * (share < 1 ? Math.min(share, 0.999) : share);
  return `${amount(value >= 0.1 ? Math.round(10 * value) / 10 : Number(value.toPrecision(1)))}%`;
}

/** @type {Format} */
export function times(ratio) {
  return `${ratio < 10 ? ratio.toFixed(2) : amount(ratio)}×`;
}

/**
 * @param {number} before
 * @param {number} after
 */
export function change(before, after) {
  if (before === after) return "same";
  if (before === 0) return "up from 0";
  return (after > before ? "+" : "−") + percent(Math.abs(after - before) / before);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${amount(count)} ${count === 1 ? one : many}`;
}

/** "box_tests" as "Box tests". @param {string} key */
export function titleOf(key) {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** Unlike a spread into Math.max, for any length; 0 for none. @param {number[]} values */
export function greatest(values) {
  return values.reduce((most, value) => Math.max(most, value), 0);
}
