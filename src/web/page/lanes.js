// Draws one burst stage by stage, on a shared time axis. fobrx has worked out every value.
import {NIGHT, clipped, drawBottomAxis, drawLeftAxis, drawSpectrogram, frequencyScale, write, xOf} from './canvas.js';
import {PLOT_LEFT} from './zoom.js';

/** @typedef {import('./canvas.js').Pen} Pen */
/** @typedef {import('./canvas.js').Box} Box */
/** @typedef {import('./types.js').Extents} Extents */
/** @typedef {import('./types.js').PlottedSymbol} PlottedSymbol */
/** @typedef {import('./types.js').TimeRange} TimeRange */

/**
 * @typedef {object} Scene
 * @property {import('./types.js').BurstDetail} detail
 * @property {import('./types.js').Plot} plot which lags behind `range` during a pan
 * @property {TimeRange} range
 * @property {{low: number, high: number}} envelope_db the axis, kept steady while zooming
 */

/** @typedef {{title: string, height: number, draw: (pen: Pen, box: Box) => void}} Lane */

const TITLE_HEIGHT = 20;
const AXIS_HEIGHT = 36;
const FIELD_TINTS = 5;
const LEGIBLE_WIDTH = 7; // of a digit
const RULED_WIDTH = 5; // clock lines any closer would merge

/**
 * Which of the style sheet's tints a field has, the same wherever it is shown.
 * @param {import('./types.js').BurstDetail} detail
 * @param {string} name
 */
export function tintOf(detail, name) {
  const names = detail.burst?.records.flatMap((record) => record.field_places.map((place) => place.name));
  return Math.max([...new Set(names)].indexOf(name), 0) % FIELD_TINTS;
}

/**
 * From a little under the noise's dips to a little over the peak.
 * @param {Extents | null | undefined} envelope
 */
export function envelopeAxis(envelope) {
  const values = (envelope ?? []).flatMap((value) => value ?? []).sort((one, other) => one - other);
  const high = (values.at(-1) ?? 0) + 5;
  const dips = values[Math.floor(values.length / 20)] ?? -60;
  return {low: high - Math.min(Math.max(high - dips + 4, 30), 80), high};
}

/**
 * Goes through the lowest and the highest value of each column, so that no pulse is lost.
 * @param {Pen} pen
 * @param {Box} box
 * @param {Scene} scene
 * @param {Extents} extents
 * @param {(value: number) => number} yOf
 * @param {string} colour
 */
function drawExtents({context, colour: themed}, box, {plot, range}, extents, yOf, colour) {
  const left = xOf(box, range, plot.from_s);
  const step = (xOf(box, range, plot.to_s) - left) / (extents.length / 2);
  let last = NaN;
  context.beginPath();
  for (let column = 0; 2 * column < extents.length; column++) {
    const ends = [extents[2 * column], extents[2 * column + 1]].flatMap((value) => value ?? []).map(yOf);
    if (Math.abs(ends[1] - last) < Math.abs(ends[0] - last)) {
      ends.reverse();
    }
    for (const y of ends) {
      context[Number.isNaN(last) ? 'moveTo' : 'lineTo'](left + (column + 0.5) * step, y);
      last = y;
    }
    last = ends.length > 0 ? last : NaN;
  }
  Object.assign(context, {strokeStyle: themed(colour), lineWidth: colour === 'level' ? 2 : 1.1, lineJoin: 'bevel'});
  context.stroke();
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {Scene} scene
 */
function drawClock({context, colour}, box, {plot, range}) {
  context.fillStyle = colour('rule');
  for (const symbol of plot.stages?.symbols ?? []) {
    const [left, right] = [xOf(box, range, symbol.from_s), xOf(box, range, symbol.to_s)];
    for (const x of right - left >= RULED_WIDTH ? [left, right] : []) {
      context.fillRect(Math.round(x) - 0.5, box.top, 1, box.height);
    }
  }
}

/**
 * @param {Scene} scene
 * @param {string} title
 * @param {{low: number, high: number, unit?: number, threshold?: number}} axis
 * @param {[Extents | null | undefined, string][]} traces each with its colour
 * @returns {Lane}
 */
function traceLane(scene, title, {low, high, unit = 1, threshold}, traces) {
  return {title, height: 92, draw(pen, box) {
    const yOf = (/** @type {number} */ value) => box.top + box.height * (high - value) / (high - low);
    drawLeftAxis(pen, box, low / unit, high / unit);
    clipped(pen, box, () => {
      if (threshold !== undefined) {
        drawClock(pen, box, scene);
        pen.context.fillStyle = pen.colour('quiet');
        for (let x = box.left; x < box.left + box.width; x += 8) {
          pen.context.fillRect(x, yOf(threshold) - 0.5, 4, 1);
        }
      }
      traces.forEach(([extents, colour]) => drawExtents(pen, box, scene, extents ?? [], yOf, colour));
    });
  }};
}

/**
 * @param {Scene} scene
 * @param {import('./types.js').Spectrogram} grid
 * @returns {Lane}
 */
function spectrogramLane({range}, grid) {
  const scale = frequencyScale(grid.center_hz, grid.low_hz, grid.high_hz);
  return {title: `Spectrogram (${scale.unit})`, height: 130, draw(pen, box) {
    pen.context.fillStyle = NIGHT;
    pen.context.fillRect(box.left, box.top, box.width, box.height);
    drawSpectrogram(pen, box, range, grid);
    drawLeftAxis(pen, box, scale.low, scale.high);
  }};
}

/**
 * Takes the spectrogram's place once there are too few samples for one.
 * @param {Scene} scene
 * @param {import('./types.js').Samples} samples
 * @returns {Lane}
 */
function sampleLane({range}, {from_s, rate_hz, parts, values}) {
  const peak = 1.15 * Math.max(...values.map((value) => Math.abs(value ?? 0)), 1e-9);
  const title = parts === 2 ? 'Samples: I in blue, Q in orange' : 'Samples';
  return {title, height: 130, draw(pen, box) {
    const {context} = pen;
    drawLeftAxis(pen, box, -peak, peak);
    const hasDots = box.width / ((range.to_s - range.from_s) * rate_hz) >= 5;
    clipped(pen, box, () => ['trace', 'level'].slice(0, parts).forEach((colour, part) => {
      context.strokeStyle = context.fillStyle = pen.colour(colour);
      context.beginPath();
      for (let at = part; at < values.length; at += parts) {
        const x = xOf(box, range, from_s + (at - part) / parts / rate_hz);
        const y = box.top + box.height * (peak - (values[at] ?? 0)) / (2 * peak);
        context.lineTo(x, y);
        if (hasDots) {
          context.fillRect(x - 2, y - 2, 4, 4);
        }
      }
      context.stroke();
    }));
  }};
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {Scene} scene
 * @param {PlottedSymbol[]} symbols
 */
function drawFields(pen, box, {detail, range}, symbols) {
  for (let first = 0, end = 1; first < symbols.length; first = end++) {
    const {field} = symbols[first];
    while (end < symbols.length && symbols[end].field === field &&
           symbols[end].number === (symbols[end - 1].number ?? NaN) + 1) {
      end++;
    }
    const left = Math.max(xOf(box, range, symbols[first].from_s), box.left);
    const right = Math.min(xOf(box, range, symbols[end - 1].to_s), box.left + box.width);
    if (field) {
      pen.context.fillStyle = pen.colour(`field-${tintOf(detail, field)}`);
      pen.context.fillRect(left + 0.5, box.top + 42, right - left - 1, 18);
      if (pen.context.measureText(field).width < right - left - 4) {
        write(pen, field, (left + right) / 2, box.top + 51.5, 'center', 'ink');
      }
    }
  }
}

/**
 * @param {Scene} scene
 * @returns {Lane}
 */
function bitLane(scene) {
  const {range, plot} = scene;
  const symbols = plot.stages?.symbols ?? [];
  const title = `Clock and bits${symbols.some((symbol) => symbol.doubtful) ? ': doubtful ones in yellow' : ''}`;
  return {title, height: 62, draw: (pen, box) => clipped(pen, box, () => {
    const {context} = pen;
    let freeFrom = box.left;
    for (const {from_s, to_s, bit, number, doubtful} of symbols) {
      const left = Math.max(xOf(box, range, from_s), box.left - 1);
      const width = Math.min(xOf(box, range, to_s), box.left + box.width + 1) - left;
      const isLegible = width >= LEGIBLE_WIDTH;
      if (doubtful || (bit && number !== null)) {
        context.fillStyle = pen.colour(doubtful ? 'lit' : isLegible ? 'one' : 'trace');
        context.fillRect(left, box.top, width, 24);
      }
      if (isLegible) {
        context.save();
        context.font = `${Math.min(1.3 * width, 15)}px ${pen.colour('mono')}`;
        write(pen, String(bit), left + width / 2, box.top + 13, 'center', number === null ? 'quiet' : 'ink');
        context.restore();
      }
      if (number !== null && (width > 30 || number % 4 === 0) && left >= freeFrom && width > 2) {
        write(pen, String(number), left + 2, box.top + 33, 'left');
        freeFrom = left + 24;
      }
    }
    drawClock(pen, {...box, height: 24}, scene);
    drawFields(pen, box, scene, symbols);
    if (symbols.length === 0) {
      write(pen, 'No frame here', box.left + box.width / 2, box.top + box.height / 2, 'center');
    }
  })};
}

/**
 * The same lanes at any zoom, so that the picture keeps its height.
 * @param {Scene} scene
 * @returns {Lane[]}
 */
function lanesOf(scene) {
  const {plot: {samples, spectrogram, stages}, detail} = scene;
  const lanes = samples ? [sampleLane(scene, samples)] : spectrogram ? [spectrogramLane(scene, spectrogram)] : [];
  if (!detail.burst || detail.burst.outcome === 'interference') { // it never reached the later stages
    return lanes.map((lane) => ({...lane, height: 300}));
  }
  if (!detail.is_timings) {
    const remark = stages && !stages.agc_applied ? ', which this burst did not need' : '';
    lanes.push(traceLane(scene, 'Envelope before the AGC (dBFS), and the level that it tracked', scene.envelope_db,
      [[stages?.envelope, 'trace'], [stages?.level, 'level']]));
    lanes.push({...traceLane(scene, `Envelope after the AGC${remark}`, {low: -0.1, high: 1.5},
      [[stages?.flattened, 'trace']]), height: 64});
  }
  const swing_hz = 1.7 * Math.max(detail.burst.deviation_hz ?? 0, 500);
  const isFsk = detail.burst.deviation_hz !== null && stages?.is_frequency !== false;
  const title = isFsk ? 'Demodulated (kHz from the carrier), and the threshold' : 'Demodulated, and the threshold';
  lanes.push(traceLane(scene, detail.is_timings ? 'Pulses' : title,
    isFsk ? {low: -swing_hz, high: swing_hz, unit: 1e3, threshold: 0} : {low: -0.25, high: 1.5, threshold: 0.5},
    [[stages?.signal, 'trace']]));
  return [...lanes, bitLane(scene)];
}

/** @param {Scene} scene */
export function heightOfLanes(scene) {
  return lanesOf(scene).reduce((sum, lane) => sum + TITLE_HEIGHT + lane.height, AXIS_HEIGHT);
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @returns {Box} all the lanes together
 */
export function drawLanes(pen, scene) {
  const all = {left: PLOT_LEFT, top: 0, width: pen.width - PLOT_LEFT - 1, height: 0};
  for (const {title, height, draw} of lanesOf(scene)) {
    const box = {...all, top: all.height + TITLE_HEIGHT, height};
    const room = pen.width - pen.context.measureText(title).width;
    write(pen, title, Math.max(Math.min(box.left, room), 0), box.top - 8, 'left', 'ink');
    draw(pen, box);
    Object.assign(pen.context, {strokeStyle: pen.colour('rule'), lineWidth: 1});
    pen.context.strokeRect(box.left + 0.5, box.top + 0.5, box.width, box.height - 1);
    all.height = box.top + height;
  }
  const start_s = scene.detail.listed.time;
  drawBottomAxis(pen, all, 1e3 * (scene.range.from_s - start_s), 1e3 * (scene.range.to_s - start_s),
    'ms from the start of the burst');
  return all;
}
