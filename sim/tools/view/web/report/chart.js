// A chart: caption, legend, axes and layers. It is drawn again at each width, so text keeps its size.
import { addHover } from "./hover.js";
import { html, svg } from "./nodes.js";
import { makeScale } from "./scale.js";
import { greatest } from "./units.js";

/** @typedef {import("./scale.js").Axis} Axis */
/** @typedef {import("./scale.js").Scale} Scale */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} [note]
 * @property {Axis} x
 * @property {Axis} y
 * @property {import("./marks.js").Layer[]} layers from the back
 * @property {import("./hover.js").Stop[]} stops
 * @property {number} [height]
 */

const MARGIN = { top: 22, right: 18, bottom: 42, left: 30 };
const LETTER_WIDTH = 6.6;

/** @param {Axis} axis */
function axisLabel(axis) {
  return axis.log ? `${axis.label}, log scale` : axis.label;
}

/**
 * Leaves out the ticks whose labels would touch the one before.
 * @param {Axis} axis
 * @param {Scale} x
 */
function roomyTicks(axis, x) {
  let free = -Infinity;
  return x.ticks.filter((tick) => {
    const half = (LETTER_WIDTH * axis.format(tick).length) / 2 + 3;
    if (x.at(tick) - half < free) return false;
    free = x.at(tick) + half;
    return true;
  });
}

/**
 * @param {Chart} plan
 * @param {Scale} x
 * @param {Scale} y
 */
function drawAxes(plan, x, y) {
  const [left, right, bottom, top] = [x.from, x.to, y.from, y.to];
  const upright = `translate(11,${(top + bottom) / 2}) rotate(-90)`;
  return svg("g", { class: "axes" }, [
    ...y.ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${left},${y.at(tick)}H${right}` }),
      svg("text", { class: "y-tick", x: left - 7, y: y.at(tick) + 4 }, [plan.y.format(tick)]),
    ]),
    ...roomyTicks(plan.x, x).flatMap((tick) => [
      svg("path", { class: "axis", d: `M${x.at(tick)},${bottom}v4` }),
      svg("text", { class: "x-tick", x: x.at(tick), y: bottom + 18 }, [plan.x.format(tick)]),
    ]),
    svg("path", { class: "axis", d: `M${left},${bottom}H${right}` }),
    svg("text", { class: "axis-label", x: (left + right) / 2, y: bottom + 37 }, [
      axisLabel(plan.x),
    ]),
    svg("text", { class: "axis-label", transform: upright }, [axisLabel(plan.y)]),
  ]);
}

/** @param {import("./marks.js").Layer[]} layers */
function legendOf(layers) {
  const items = layers
    .filter((layer) => layer.name)
    .map(({ name, swatch, ink }) =>
      html("li", {}, [html("i", { class: `swatch ${swatch} ${ink}` }), name]),
    );
  return items.length > 1 && html("ul", { class: "legend" }, items);
}

/** @param {Chart} plan */
export function chart(plan) {
  const height = plan.height ?? 220;
  const bottom = height - MARGIN.bottom;
  const y = makeScale(plan.y, bottom, MARGIN.top, (bottom - MARGIN.top) / 30);
  const widest = greatest(y.ticks.map((tick) => plan.y.format(tick).length));
  const left = MARGIN.left + LETTER_WIDTH * Math.max(widest, 4);
  const picture = svg("svg", { width: "100%", height, role: "img", "aria-label": plan.title });
  const plot = html("div", { class: "plot" }, [picture]);

  /** @param {number} width */
  const drawAt = (width) => {
    const scale = makeScale(plan.x, left, width - MARGIN.right, (width - left) / 70);
    picture.replaceChildren(
      drawAxes(plan, scale, y),
      ...plan.layers.map((layer) => svg("g", { class: layer.ink }, layer.draw(scale, y))),
    );
    return scale;
  };
  let x = drawAt(600);
  new ResizeObserver(() => (x = drawAt(Math.max(plot.clientWidth, 200)))).observe(plot);
  if (plan.stops.length > 0) addHover(plot, plan.stops, (value) => x.at(value));

  return html("figure", { class: "chart card" }, [
    html("figcaption", {}, [html("h3", {}, [plan.title]), legendOf(plan.layers)]),
    plan.note && html("p", { class: "note" }, [plan.note]),
    plot,
  ]);
}
