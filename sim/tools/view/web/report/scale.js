// Maps values to pixels, on linear and logarithmic axes with round ticks.

/**
 * @typedef {object} Axis
 * @property {string} label what is measured, with its unit unless the ticks carry one
 * @property {import("./units.js").Format} format
 * @property {number[]} values the axis covers these; a linear one that is not exact covers 0 too
 * @property {boolean} [log]
 * @property {boolean} [whole] ticks are whole numbers
 * @property {boolean} [exact] it ends at the values, not at the next round numbers
 * @property {number[]} [ticks] in place of round ones
 */

/**
 * @typedef {object} Scale
 * @property {(value: number) => number} at a value off the axis lands on its nearer end
 * @property {number} min
 * @property {number} max
 * @property {number[]} ticks
 */

const SLACK = 1e-9;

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
  return values.reduce(
    ([min, max], value) => [Math.min(min, value), Math.max(max, value)],
    [values[0] ?? 1, values[0] ?? 1],
  );
}

/**
 * @param {Axis} axis
 * @param {number} most about how many ticks fit
 */
function linearRange(axis, most) {
  let [min, max] = extentOf(axis.exact ? axis.values : [0, ...axis.values]);
  if (max - min <= Math.abs(max) * SLACK) max = min + Math.max(1, Math.abs(min));
  const step = Math.max(roundStep(max / most - min / most), axis.whole ? 1 : 1e-300);
  if (!axis.exact) {
    min = Math.floor(min / step + SLACK) * step;
    max = Math.min(Math.max(Math.ceil(max / step - SLACK) * step, min + step), Number.MAX_VALUE);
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
  let [min, max] = extentOf(axis.values.filter((value) => value > 1e-300 && value < 1e300));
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
  const warp = axis.log ? Math.log : (/** @type {number} */ value) => value / 2;
  /** @param {number} value */
  const at = (value) => {
    const within = Math.min(Math.max(value, min), max);
    const share = (warp(within) - warp(min)) / (warp(max) - warp(min));
    return Math.round(100 * (from + share * (to - from))) / 100;
  };
  return { at, min, max, ticks: axis.ticks ?? ticks };
}

/** Whether a linear axis would flatten the smaller of these. @param {number[]} values */
export function needsLog(values) {
  const [min, max] = extentOf(values);
  return min > 0 && max >= 8 * min;
}
