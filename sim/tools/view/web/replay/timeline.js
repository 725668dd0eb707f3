// Stage times and contacts by frame. The plots are drawn once, and the playhead over a copy of them.
/** @import { Film } from "./types.js" */
import { brief, colour, freshPen, roundUp } from "./canvas.js";

/** In the order of a frame's times, after the total. */
export const STAGES = [
  { name: "move", token: "series-1" },
  { name: "broadphase", token: "series-2" },
  { name: "narrowphase", token: "series-3" },
  { name: "events", token: "series-4" },
];

const LEFT = 104;
const RIGHT = 20;
const AXIS = 18;
const GAP = 14;
const MARKS = 4;

/** @typedef {{label: string, top: number, series: {token: string, values: number[]}[]}} Plot later series lie in front */

/** A whole round number that is not much larger. @param {number} value */
function axisTop(value) {
  const step = roundUp(Math.max(1, value / 8));
  return Math.max(1, Math.ceil(value / step)) * step;
}

/** Stacked. One slow frame must not flatten the rest, so the slowest few may be cut off. @param {Film} film @returns {Plot} */
function timePlot({ frames }) {
  const totals = frames
    .map(({ times }) => times.slice(1).reduce((sum, time) => sum + time))
    .sort((a, b) => a - b);
  const top = axisTop(totals[Math.floor(0.98 * totals.length)]);
  const [unit, name] = top >= 2e6 ? [1e6, "ms"] : [1e3, "µs"];
  const series = STAGES.map(({ token }, stage) => ({
    token,
    values: frames.map(
      ({ times }) => times.slice(1, stage + 2).reduce((sum, time) => sum + time) / unit,
    ),
  }));
  return { label: `time (${name})`, top: top / unit, series: series.reverse() };
}

/** @param {Film} film @returns {Plot} */
function contactPlot({ frames }) {
  const values = frames.map(({ contacts }) => contacts.length / 2);
  return {
    label: "contacts",
    top: axisTop(values.reduce((a, b) => Math.max(a, b), 1)),
    series: [{ token: "series-8", values }],
  };
}

export class Timeline {
  backdrop = document.createElement("canvas");
  drawnFor = "";

  /** @param {HTMLCanvasElement} canvas @param {Film} film */
  constructor(canvas, film) {
    this.canvas = canvas;
    this.film = film;
    this.plots = film.data.simulated ? [timePlot(film), contactPlot(film)] : [contactPlot(film)];
    canvas.classList.toggle("untimed", !film.data.simulated);
  }

  get width() {
    return this.canvas.clientWidth - LEFT - RIGHT;
  }

  /** The middle of a frame's column. @param {number} index */
  pixelOf(index) {
    return LEFT + ((index + 0.5) / this.film.frames.length) * this.width;
  }

  /** @param {number} pixel */
  indexAt(pixel) {
    return Math.floor(((pixel - LEFT) / this.width) * this.film.frames.length);
  }

  /** @param {number} index of the frame on show */
  draw(index) {
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth) return;
    const look = [clientWidth, clientHeight, devicePixelRatio, colour("text")].join();
    if (look !== this.drawnFor)
      this.drawBackdrop(freshPen(this.backdrop, clientWidth, clientHeight));
    this.drawnFor = look;
    const pen = freshPen(this.canvas);
    pen.drawImage(this.backdrop, 0, 0, clientWidth, clientHeight);
    pen.fillStyle = colour("text");
    pen.fillRect(Math.round(this.pixelOf(index)) - 1, 0, 2, clientHeight - AXIS);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawBackdrop(pen) {
    const bottom = this.canvas.clientHeight - AXIS;
    const edges =
      this.plots.length > 1 ? [MARKS, Math.round(0.62 * bottom), bottom] : [MARKS, bottom];
    pen.textBaseline = "middle";
    this.plots.forEach((plot, i) =>
      this.drawPlot(pen, plot, edges[i + 1], edges[i + 1] - edges[i] - GAP),
    );
    this.drawAxis(pen, bottom);
    this.markFindings(pen);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Plot} plot @param {number} base @param {number} height */
  drawPlot(pen, { label, top, series }, base, height) {
    const count = this.film.frames.length;
    const columns = Math.min(count, Math.max(1, Math.round(this.width)));
    pen.fillStyle = colour("line");
    for (const y of [base, base - height]) pen.fillRect(LEFT, Math.round(y), this.width, 1);
    for (const { token, values } of series) {
      pen.fillStyle = colour(token);
      pen.beginPath();
      for (let column = 0; column < columns; column++) {
        const shown = values.slice(
          Math.floor((column * count) / columns),
          Math.floor(((column + 1) * count) / columns),
        );
        const tall = Math.min(1, Math.max(...shown) / top) * height;
        pen.rect(LEFT + (column / columns) * this.width, base - tall, this.width / columns, tall);
      }
      pen.fill();
    }
    pen.fillStyle = colour("muted");
    pen.textAlign = "right";
    pen.fillText(brief(top), LEFT - 6, base - height + 2);
    pen.fillText("0", LEFT - 6, base - 2);
    pen.textAlign = "left";
    pen.fillText(label, 16, base - height / 2);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} y */
  drawAxis(pen, y) {
    const { frames } = this.film;
    const every = roundUp(Math.max(1, (frames.length * 64) / this.width));
    pen.fillStyle = colour("muted");
    pen.fillText("frame", 16, y + 11);
    pen.textAlign = "center";
    for (
      let index = (every - (frames[0].number % every)) % every;
      index < frames.length;
      index += every
    ) {
      pen.fillRect(Math.round(this.pixelOf(index)), y, 1, 4);
      pen.fillText(String(frames[index].number), this.pixelOf(index), y + 11);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  markFindings(pen) {
    const numbers = new Set(this.film.data.findings.map(({ frame }) => frame));
    pen.textAlign = "left";
    if (numbers.size) pen.fillText("findings", 16, 7);
    pen.fillStyle = colour("party-a");
    pen.beginPath();
    this.film.frames.forEach(({ number }, index) => {
      if (!numbers.has(number)) return;
      pen.moveTo(this.pixelOf(index) - 3.5, 4);
      pen.lineTo(this.pixelOf(index) + 3.5, 4);
      pen.lineTo(this.pixelOf(index), 11);
    });
    pen.fill();
  }
}
