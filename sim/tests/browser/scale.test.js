// The axes of the reports' charts. These need no page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fittedTop, makeScale } from "../../tools/view/web/report/scale.js";
import { change, duration, percent } from "../../tools/view/web/report/units.js";

/** @type {(values: number[], options?: object) => ReturnType<typeof makeScale>} */
const scaleOf = (values, options) =>
  makeScale({ label: "", format: String, values, ...options }, 0, 100, 5);

test("ticks are round, and cover the values", () => {
  assert.deepEqual(scaleOf([3, 87]).ticks, [0, 20, 40, 60, 80, 100]);
  assert.deepEqual(scaleOf([0.3]).ticks, [0, 0.1, 0.2, 0.3]);
  assert.deepEqual(scaleOf([2], { whole: true }).ticks, [0, 1, 2]);
  assert.deepEqual(scaleOf([0], { whole: true }).ticks, [0, 1]);
  assert.deepEqual(scaleOf([3, 40], { log: true }).ticks, [2, 5, 10, 20, 50]);
  assert.deepEqual(scaleOf([0, 2, 9000], { log: true }).ticks, [1, 10, 100, 1000, 10000]);
  assert.equal(scaleOf([1, 10000], { log: true }).at(100), 50);
});

test("any values give a few ticks, and places on the axis", () => {
  const odd = [0, 5e-324, 1e-9, 1, 1 + 2e-16, 1 + 2e-9, 2 ** 53, 1e150, Number.MAX_VALUE, -3];
  const lists = [[], ...odd.flatMap((a) => odd.map((b) => [a, b]))];
  for (const options of [{}, { exact: true }, { log: true }, { log: true, exact: true }]) {
    for (const values of lists) {
      const { at, ticks } = scaleOf(values, options);
      const about = JSON.stringify({ values, options, ticks });
      assert.ok(ticks.length >= 1 && ticks.length <= 12, about);
      assert.ok(
        [...values, ...ticks].every((value) => at(value) >= 0 && at(value) <= 100),
        about,
      );
    }
  }
});

test("an axis leaves out a lone outlier, but not regular peaks", () => {
  const flat = Array(99).fill(10);
  assert.equal(fittedTop([...flat, 1e6]), 15);
  assert.equal(fittedTop([...flat, ...Array(10).fill(500)]), 500);
  assert.equal(fittedTop([...Array(99).fill(0), 7]), 7);
});

test("rounding hides no difference that matters", () => {
  assert.equal(duration(999.6), "1.00\u00a0µs");
  assert.equal(percent(0.99999), "99.9%");
  assert.equal(change(1e6, 1e6 + 1), "+0.0001%");
});
