// The live waterfall: frequency across, the newest spectrum on top.
import {boxAround, drawBoxes, linkUnder, openBurstUnder} from './boxes.js';
import {NIGHT, clipped, drawBottomAxis, drawLeftAxis, frequencyScale, painter, shadesToImage, write} from './canvas.js';
import {byId} from './dom.js';
import {burstTitle, joined, megahertz} from './format.js';

/** @typedef {import('./types.js').Spectrum} Spectrum */

const SPAN_S = 20;
const RANGE_DB = 50;
const MOST_ROWS = 400;

const canvas = byId('waterfall', 'canvas');
const lines = document.createElement('canvas'); // a ring, with one line for each spectrum
/** @type {(Spectrum & {line: number})[]} */
let rows = [];
/** @type {import('./types.js').Burst[]} */
let bursts = [];
/** @type {import('./boxes.js').BoxedBurst[]} */
let boxes = [];
let nextLine = 0;
let hops = false;

const repaint = painter(canvas, (pen) => {
  const {context} = pen;
  const plot = {left: 42, top: 0, width: pen.width - 42, height: pen.height - 36};
  context.fillStyle = NIGHT;
  context.fillRect(plot.left, plot.top, plot.width, plot.height);
  drawLeftAxis(pen, plot, SPAN_S, 0);
  context.save();
  context.rotate(-Math.PI / 2);
  write(pen, 'seconds ago', -plot.height / 2, 7, 'center');
  context.restore();
  const newest = rows.at(-1);
  if (!newest) {
    write(pen, 'Waiting for samples', plot.left + plot.width / 2, plot.height / 2, 'center', '#98a4b4');
    return;
  }
  const now_s = newest.time + newest.duration;
  const perSecond = plot.height / SPAN_S;
  clipped(pen, plot, () => {
    for (const row of rows) {
      const top = Math.floor((now_s - row.time - row.duration) * perSecond);
      const bottom = Math.max(Math.ceil((now_s - row.time) * perSecond), top + 1);
      context.drawImage(lines, 0, row.line + 0.5, lines.width, 0.01, plot.left, top, plot.width, bottom - top);
    }
  });
  // The first bin is centred on the band's lower edge.
  const low_hz = -newest.rate_hz / 2 * (1 + 1 / lines.width);
  const scale = frequencyScale(hops ? 0 : newest.center_hz, low_hz, low_hz + newest.rate_hz);
  drawBottomAxis(pen, plot, scale.low, scale.high, hops ? 'kHz from the centre of each band' : scale.unit);
  const perHertz = plot.width / newest.rate_hz;
  boxes = bursts.filter((burst) => hops || burst.center_hz === newest.center_hz).map((burst) => ({
    burst,
    caption: joined(burstTitle(burst), hops && megahertz(burst.freq_hz)),
    box: boxAround(plot.left + ((burst.offset_hz ?? 0) - low_hz) * perHertz,
      (now_s - burst.time - burst.duration / 2) * perSecond,
      (burst.bandwidth_hz ?? 0) * perHertz, burst.duration * perSecond),
  }));
  drawBoxes(pen, plot, boxes, false);
});

canvas.addEventListener('mousemove', (event) => canvas.style.cursor = linkUnder(boxes, event) ? 'pointer' : '');
canvas.addEventListener('click', (event) => openBurstUnder(boxes, event));

/** @param {Spectrum} spectrum */
export function addSpectrum(spectrum) {
  const image = shadesToImage(spectrum.shades, null, RANGE_DB);
  const last = rows.at(-1);
  if (!last || image.width !== lines.width || spectrum.time < last.time - 1 ||
      (!hops && spectrum.center_hz !== last.center_hz)) {
    Object.assign(lines, {width: image.width, height: MOST_ROWS});
    rows = [];
  }
  lines.getContext('2d')?.putImageData(image, 0, nextLine);
  rows = [...rows.slice(1 - MOST_ROWS), {...spectrum, line: nextLine}];
  nextLine = (nextLine + 1) % MOST_ROWS;
  repaint();
}

/** @param {import('./types.js').Burst[]} recent oldest first */
export function showBursts(recent) {
  bursts = recent;
  repaint();
}

/** @param {boolean} isHopping */
export function setHopping(isHopping) {
  hops = isHopping;
}
