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

/** Keeps its zeros, so that a column of them lines up. @type {Format} */
function padded(value) {
  return value < 99.95 ? value.toPrecision(3) : amount(value);
}

/**
 * @param {string[]} names each for a thousand of the one before
 * @param {Format} format for all but the first
 * @returns {Format}
 */
function prefixed(names, format) {
  return (value) => {
    let power = 0;
    while (power + 1 < names.length && Math.abs(value) >= 999.5 * 1000 ** power) power++;
    return value === 0 ? "0" : (power ? format : amount)(value / 1000 ** power) + names[power];
  };
}

const TIME_UNITS = ["\u00a0ns", "\u00a0µs", "\u00a0ms", "\u00a0s"];

export const compact = prefixed(["", "k", "M", "G", "T"], amount);
export const duration = prefixed(TIME_UNITS, padded);
export const roundDuration = prefixed(TIME_UNITS, amount);
export const bytes = prefixed(["\u00a0B", "\u00a0kB", "\u00a0MB", "\u00a0GB"], padded);

/** A share of 1. Only none of it reads as 0%, and only all of it as 100%. @type {Format} */
export function percent(share) {
  const value = 100 * (share < 1 ? Math.min(share, 0.999) : share);
  if (value >= 1000) return `${amount(value)}%`;
  return `${value > 0 && value < 0.1 ? amount(Number(value.toPrecision(1))) : value.toFixed(1)}%`;
}

/** For an axis. @type {Format} */
export function roundPercent(share) {
  return `${amount(100 * share)}%`;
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
