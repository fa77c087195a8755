// The view of a whole recording: its overview, and the bursts in the part that is in view.
import {get, oneAtATime} from './api.js';
import {boxAround, drawBoxes, openBurstUnder} from './boxes.js';
import {burstItem} from './burst_list.js';
import {
  NIGHT, clipped, drawBottomAxis, drawLeftAxis, drawSpectrogram, frequencyScale, painter, write, xOf,
} from './canvas.js';
import {byId, fill, make, sentenceOf, toast} from './dom.js';
import {burstTitle, counted, decibels, joined, megahertz, quantity} from './format.js';
import {PLOT_LEFT, Zoom} from './zoom.js';

/** @typedef {import('./types.js').Recording} Recording */

const PAGE_BURSTS = 200; // as many as one reply holds
const SHORTEST_VIEW_S = 0.02;
const TIMINGS_BOX_HEIGHT = 24; // they have no spectrogram
const PROGRESS_MS = 500;

const canvas = byId('overview', 'canvas');
const choice = byId('recording-choice', 'select');

let wantedId = 0;
/** @type {Recording | undefined} */
let shown;
/** @type {import('./types.js').Spectrogram | null} */
let grid = null;
/** @type {import('./types.js').Burst[]} */
let bursts = [];
/** @type {import('./boxes.js').BoxedBurst[]} */
let boxes = [];
let skipped = 0;
let progressTimer = 0;

const repaint = painter(canvas, (pen) => {
  const {range} = zoom;
  const plot = {left: PLOT_LEFT, top: 18, width: pen.width - PLOT_LEFT, height: pen.height - 54};
  pen.context.fillStyle = NIGHT;
  pen.context.fillRect(plot.left, plot.top, plot.width, plot.height);
  drawBottomAxis(pen, plot, range.from_s, range.to_s, 'seconds');
  const band = grid ?? {center_hz: 0, low_hz: -1, high_hz: 1};
  if (grid) {
    const scale = frequencyScale(grid.center_hz, grid.low_hz, grid.high_hz);
    drawSpectrogram(pen, plot, range, grid);
    drawLeftAxis(pen, plot, scale.low, scale.high);
    write(pen, scale.unit, 12, 7, 'left');
  }
  const perHertz = plot.height / (band.high_hz - band.low_hz);
  boxes = bursts.map((burst) => {
    const offset_hz = grid ? (burst.offset_hz ?? 0) + burst.center_hz - grid.center_hz : 0;
    const [left, right] = [xOf(plot, range, burst.time), xOf(plot, range, burst.time + burst.duration)];
    const y = plot.top + (band.high_hz - offset_hz) * perHertz;
    const height = grid ? (burst.bandwidth_hz ?? 0) * perHertz : TIMINGS_BOX_HEIGHT;
    return {burst, caption: burstTitle(burst), box: boxAround((left + right) / 2, y, right - left, height)};
  });
  if (!grid) {
    pen.context.fillStyle = 'rgb(36 104 146)';
    clipped(pen, plot, () => boxes.forEach(({box}) => pen.context.fillRect(box.left, box.top, box.width, box.height)));
  }
  drawBoxes(pen, plot, boxes, true);
});

/**
 * @param {Recording} recording
 * @param {number} count in view
 */
function countText(recording, count) {
  if (recording.bursts === 0) {
    return recording.done ? 'No burst was found. Was the fob in the band, and close by?' : '';
  }
  const page = count > PAGE_BURSTS ? `, of which ${skipped + 1} to ${skipped + bursts.length} are shown` : '';
  return `${counted(count, 'burst')}${count < recording.listed ? ' in view' : ''}${page}`;
}

const loadView = oneAtATime(async () => {
  const recording = shown;
  if (!recording) {
    return;
  }
  const query = {recording: recording.recording, from: zoom.range.from_s, to: zoom.range.to_s};
  try {
    const [overview, list] = await Promise.all([get('overview', query), get('bursts', {...query, skip: skipped})]);
    grid = overview.spectrogram;
    bursts = list.bursts;
    bursts.sort((one, other) => one.time - other.time);
    fill(byId('recording-bursts'), ...bursts.map(burstItem));
    byId('recording-count').textContent = countText(recording, list.count);
    byId('recording-pages').hidden = list.count <= PAGE_BURSTS;
    byId('bursts-earlier', 'button').disabled = skipped === 0;
    byId('bursts-later', 'button').disabled = skipped + PAGE_BURSTS >= list.count;
    repaint();
  } catch (error) {
    toast(sentenceOf(error));
  }
});

const zoom = new Zoom(canvas, byId('overview-zoom'), () => {
  skipped = 0;
  repaint();
  loadView();
}, (event) => openBurstUnder(boxes, event));

/** @param {Recording} recording */
function showFacts(recording) {
  const {rate_hz, listed, clipped: clippedShare} = recording;
  byId('recording-facts').textContent = joined(recording.format, rate_hz !== null && quantity(rate_hz, 'S/s', 4),
    megahertz(recording.center_hz), quantity(recording.duration, 's', 4),
    recording.noise_dbfs !== null && `noise ${decibels(recording.noise_dbfs, 'dBFS')}`,
    clippedShare !== null && clippedShare >= 0.001 && `${(100 * clippedShare).toFixed(1)}% clipped`,
    !recording.done && `decoding: ${Math.round(100 * recording.progress)}%`);
  fill(byId('recording-warnings'), ...[
    recording.error,
    recording.rate_assumed &&
      'nothing tells the sample rate, so all times rest on a guess: give it with -s, or under Rate below',
    listed < recording.bursts && `only the first ${listed} of ${recording.bursts} bursts are listed`,
    ...recording.warnings,
  ].map((text) => text && make('li', {}, sentenceOf(text[0].toUpperCase() + text.slice(1)))));
  canvas.style.height = rate_hz === null ? '130px' : '';
}

export const loadRecordings = oneAtATime(async () => {
  /** @type {Recording[]} */
  const all = await get('recordings');
  const before = shown;
  const byNumber = (/** @type {number | undefined} */ id) => all.find((each) => each.recording === id);
  shown = byNumber(wantedId) ?? byNumber(before?.recording) ?? all[0];
  byId('recording').hidden = !shown;
  if (!shown) {
    return;
  }
  // The file's name comes before its folder, since a phone shows only the start.
  const options = all.map(({recording, title}) =>
    make('option', {value: String(recording)}, title.replace(/^(.+)\/([^/]+)$/, '$2 in $1')));
  if (options.length !== choice.length || options.some((option, index) => !option.isEqualNode(choice.options[index]))) {
    fill(choice, ...options); // which would close the list while someone is choosing from it
  }
  choice.value = String(shown.recording);
  showFacts(shown);
  if (shown.recording !== before?.recording || shown.duration !== before.duration || shown.title !== before.title) {
    const whole = {from_s: 0, to_s: shown.duration || 1};
    const isZoomed = shown.recording === before?.recording && !before.done && zoom.span_s < before.duration;
    zoom.reset(whole, SHORTEST_VIEW_S, isZoomed ? zoom.range : whole);
    skipped = 0;
  }
  await loadView();
  clearTimeout(progressTimer);
  if (!shown.done) {
    progressTimer = setTimeout(() => loadRecordings().catch(() => {}), PROGRESS_MS);
  }
});

/** @param {number} id 0 for the one that was shown last */
export function openRecording(id) {
  wantedId = id;
  return loadRecordings();
}

/** @param {number} pages */
function turnPage(pages) {
  skipped += pages * PAGE_BURSTS;
  loadView();
}

choice.onchange = () => location.hash = `#recordings/${choice.value}`;
byId('bursts-earlier').onclick = () => turnPage(-1);
byId('bursts-later').onclick = () => turnPage(1);
