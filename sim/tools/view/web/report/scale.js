// Maps values to pixels, on linear and logarithmic axes with round ticks.

/**
 * @typedef {object} Axis
 * @property {string} label what is measured, with its unit unless the ticks carry one
 * @property {import("./units.js").Format} format
 * @property {number[]} values the axis covers these; a linear one that is not exact covers 0 too
 * @property {boolean} [log]
 * @property {boolean} [whole] ticks are whole numbers
 * @property {boolean} [exact] it ends at the values, not at the next round numbers
 * @property {boolean} [padded] its ends stand clear of the values
 * @property {number[]} [ticks] in place of round ones
 */

/**
 * @typedef {object} Scale
 * @property {(value: number) => number} at a value off the axis lands on its nearer end
 * @property {number} min
 * @property {number} max
 * @property {number} from the pixel at which the axis starts
 * @property {number} to
 * @property {number[]} ticks
 */

const SLACK = 1e-9;
const TINY = 1e-300;
const HUGE = 1e300;

/** @param {number} value */
function withoutNoise(value) {
  return Number(value.toPrecision(12));
}

/** The least of 1, 2, 5, 10, 20... that is at least `rough`. @param {number} rough */
function roundStep(rough) {
  const decade = 10 ** Math.floor(Math.log10(rough));
  return decade * ([1, 2, 5].find((digit) => digit * decade >= rough * (1 - SLACK)) ?? 10);
}

/** @param {number[]} values */
function extentOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  // Rounding the ends outwards must not overflow.
  return [sorted.at(0) ?? 1, sorted.at(-1) ?? 1].map((end) => Math.min(Math.max(end, -HUGE), HUGE));
}

/**
 * @param {Axis} axis
 * @param {number} most about how many ticks fit
 */
function linearRange(axis, most) {
  let [min, max] = extentOf(axis.exact ? axis.values : [0, ...axis.values]);
  if (max - min <= Math.abs(max) * SLACK + TINY) max = min + Math.max(1, Math.abs(min));
  const step = Math.max(roundStep((max - min) / most), axis.whole ? 1 : 0);
  if (!axis.exact) {
    min = Math.floor(min / step + SLACK) * step;
    max = Math.max(Math.ceil(max / step - SLACK) * step, min + step);
  }
  const ticks = [];
  for (let i = Math.ceil(min / step - SLACK); i <= max / step + SLACK; i++) {
    ticks.push(withoutNoise(i * step));
  }
  return { min, max, ticks };
}

/**
 * @param {Axis} axis
 * @param {number} most
 */
function logRange(axis, most) {
  let [min, max] = extentOf(axis.values.filter((value) => value > TINY && value < HUGE));
  if (max <= min * (1 + SLACK)) [min, max] = [min / 2, max * 2];
  const decades = Math.log10(max) - Math.log10(min);
  const digits = 3 * decades <= most ? [1, 2, 5] : 2 * decades <= most ? [1, 3] : [1];
  const stride = Math.max(1, Math.ceil(decades / most));
  const round = [];
  let power = (Math.floor(Math.log10(min) / stride) - 1) * stride;
  for (; power < Math.log10(max) + 2 * stride; power += stride) {
    round.push(...digits.map((digit) => withoutNoise(digit * 10 ** power)));
  }
  if (!axis.exact && stride === 1) {
    min = round.filter((tick) => tick <= min).pop() ?? min;
    max = round.find((tick) => tick >= max) ?? max;
  }
  const ticks = round.filter((tick) => tick >= min && tick <= max);
  return { min, max, ticks: ticks.length < 2 ? [min, max] : ticks };
}

/**
 * @param {Axis} axis
 * @param {number} from where the least value goes
 * @param {number} to where the greatest goes
 * @param {number} most about how many ticks fit
 * @returns {Scale}
 */
export function makeScale(axis, from, to, most) {
  const { min, max, ticks } = (axis.log ? logRange : linearRange)(axis, Math.max(2, most));
  const warp = axis.log ? Math.log : Number;
  const pad = axis.padded ? 0.05 : 0;
  /** @param {number} value */
  const at = (value) => {
    const within = Math.min(Math.max(value, min), max);
    const share = (warp(within) - warp(min)) / (warp(max) - warp(min));
    return Math.round(100 * (from + (pad + share * (1 - 2 * pad)) * (to - from))) / 100;
  };
  return { at, min, max, from, to, ticks: axis.ticks ?? ticks };
}

/**
 * The top for an axis. One stall must not flatten the rest, so the few wildest values may be over it.
 * @param {number[]} values
 */
export function fittedTop(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const most = sorted.at(-1) ?? 0;
  const usual = sorted[Math.ceil(0.98 * (sorted.length - 1)) - 1] ?? 0;
  return sorted.length >= 10 && usual > 0 && most > 3 * usual ? 1.5 * usual : most;
}

/** Whether a linear axis would flatten the smaller of these. @param {number[]} values */
export function needsLog(values) {
  const [min, max] = extentOf(values);
  return min > 0 && max >= 8 * min;
}
