// The view of one burst: its plot, its bits, and what can be done with it.
import {get, oneAtATime, request} from './api.js';
import {burstFacts} from './burst_list.js';
import {painter} from './canvas.js';
import {burstKey, choices, choose, chosen} from './chosen.js';
import {Cursors} from './cursors.js';
import {attempt, button, byId, fill, make, saveFile, sentenceOf, toast} from './dom.js';
import {burstTitle, counted, joined, quantity} from './format.js';
import {drawLanes, envelopeAxis, heightOfLanes, tintOf} from './lanes.js';
import {Zoom} from './zoom.js';

/** @typedef {import('./types.js').BurstDetail} BurstDetail */
/** @typedef {import('./types.js').FrameRecord} FrameRecord */

const FEWEST_SAMPLES = 12;

const canvas = byId('lanes', 'canvas');
const status = byId('burst-status');
const modulation = byId('burst-modulation', 'select');
const coding = byId('burst-coding', 'select');

let which = {recording: 0, burst: 0};
/** @type {import('./lanes.js').Scene | undefined} */
let scene;

const query = () => ({...which, modulation: modulation.value, coding: coding.value});

const repaint = painter(canvas, (pen) => {
  if (scene) {
    cursors.draw(pen, drawLanes(pen, {...scene, range: zoom.range}));
  }
});

/**
 * @param {BurstDetail} detail
 * @param {import('./types.js').TimeRange} [range] by default the first whole frame
 * @returns {Promise<import('./types.js').Plot>}
 */
function getPlot(detail, range) {
  return get('plot', {...query(), number: detail.burst?.burst ?? 0, columns: Math.round(zoom.plotWidth),
    ...range && {from: range.from_s, to: range.to_s}});
}

const replot = oneAtATime(async () => {
  const asked = scene;
  if (asked) {
    await attempt(status, '', async () => {
      const {range} = zoom;
      asked.plot = await getPlot(asked.detail, range);
      canvas.ariaBusy = String(range !== zoom.range);
      repaint();
    });
  }
});

const zoom = new Zoom(canvas, byId('burst-zoom'), () => {
  canvas.ariaBusy = 'true';
  repaint();
  replot();
}, (event) => cursors.place(event.offsetX));
const cursors = new Cursors(canvas, zoom, repaint);

/** @param {string} bits */
async function copyBits(bits) {
  try {
    await navigator.clipboard.writeText(bits);
    toast(`Copied ${counted(bits.length, 'bit')}.`);
  } catch {
    prompt('Copy the bits:', bits); // browsers keep the clipboard from plain HTTP on other computers
  }
}

/**
 * The bits in the order sent, cut into the make's fields.
 * @param {BurstDetail} detail
 * @param {FrameRecord} record
 */
function fieldsOf(detail, record) {
  const digits = record.symbols || record.bits;
  const pieces = [];
  let next = 0;
  for (const {name, first, count} of [...record.field_places, {name: '', first: digits.length, count: 0}]) {
    const unmarked = digits.slice(next, first).replace(/.{8}(?=.)/g, '$& ');
    pieces.push(unmarked && make('div', {className: 'field'}, make('span', {className: 'code'}, unmarked)));
    pieces.push(name && make('div', {className: 'field'},
      make('span', {className: `code tint-${tintOf(detail, name)}`}, digits.slice(first, first + count)),
      make('span', {className: 'quiet'}, `${name} ${record.fields?.[name] ?? ''}`)));
    next = first + count;
  }
  const unplaced = Object.entries(record.fields ?? {})
    .filter(([name]) => !record.field_places.some((place) => place.name === name));
  return [make('div', {className: 'fields'}, ...pieces),
    make('p', {className: 'quiet'}, joined(...unplaced.map(([name, value]) => `${name} ${value}`)))];
}

/** @param {BurstDetail} detail */
function showRecords(detail) {
  const records = detail.burst?.records ?? [];
  const reason = detail.burst?.reason ?? detail.listed.caption;
  fill(byId('burst-records'), ...records.map((record) => make('div', {className: 'record'},
    make('div', {className: 'head'},
      make('p', {className: 'grow'},
        make('strong', {className: 'code'}, record.protocol ? `${record.protocol} ${record.code}` : record.hex), ' ',
        make('span', {className: 'quiet'}, joined(`${record.modulation} ${record.coding}`,
          quantity(record.symbol_us / 1e6, 's'), counted(record.nbits, 'bit'), counted(record.repeats, 'frame'),
          `confidence ${record.confidence}`))),
      button('Copy bits', () => copyBits(record.bits))),
    ...fieldsOf(detail, record))),
  records.length === 0 && make('p', {className: 'empty'},
    `No bits: ${reason}. If the plot shows pulses, try another modulation or coding above.`));
  byId('burst-details').hidden = !detail.report;
  byId('burst-report').textContent = detail.report;
}

function showChoice() {
  const listed = scene?.detail.listed;
  byId('burst-choose').hidden = !listed?.decoded;
  byId('burst-choose').textContent = listed && chosen.has(burstKey(listed)) ? 'Remove from Compare' : 'Add to Compare';
}

/** @param {BurstDetail} detail */
function showDetail(detail) {
  const {listed} = detail;
  const isCut = listed.time < detail.from_s - 0.01 || listed.time + listed.duration > detail.to_s + 0.01;
  byId('burst-title').textContent = burstTitle(listed);
  byId('burst-facts').textContent = joined(listed.name && listed.caption, burstFacts(listed),
    isCut && `${quantity(detail.to_s - detail.from_s, 's')} of it can be shown`);
  byId('download-sigmf').hidden = detail.is_timings;
  showRecords(detail);
}

/** Keeps the zoom where the burst is the same, and only its settings are new. */
const load = oneAtATime(async () => {
  const asked = which;
  await attempt(status, scene ? '' : 'Decoding…', async () => {
    /** @type {BurstDetail} */
    const detail = await get('burst', query());
    byId('burst-body').hidden = false; // so that the canvas has its width
    const plot = await getPlot(detail, scene && zoom.range);
    if (asked === which) {
      zoom.reset(detail, FEWEST_SAMPLES / detail.rate_hz, plot);
      scene = {detail, plot, range: plot, envelope_db: scene?.envelope_db ?? envelopeAxis(plot.stages?.envelope)};
      canvas.style.height = `${heightOfLanes(scene)}px`;
      canvas.ariaBusy = 'false';
      byId('burst-more').hidden = false;
      showDetail(detail);
      showChoice();
      repaint();
    }
  });
});

/** @param {string[]} endings */
async function download(...endings) {
  try {
    for (const ending of endings) {
      const response = await request('download', {...query(), as: ending});
      const name = /filename="(.*)"/.exec(response.headers.get('Content-Disposition') ?? '')?.[1];
      saveFile(await response.blob(), name ?? `burst.${ending}`);
    }
  } catch (error) {
    toast(sentenceOf(error));
  }
}

modulation.onchange = coding.onchange = load;
byId('download-sigmf').onclick = () => download('sigmf-data', 'sigmf-meta');
byId('download-pulses').onclick = () => download('ook');
byId('burst-choose').onclick = () => scene && choose(scene.detail.listed, !chosen.has(burstKey(scene.detail.listed)));
choices.addEventListener('change', showChoice);

/** @param {string[]} codings */
export function offerCodings(codings) {
  coding.append(...codings.slice(coding.length - 1).map((name) => make('option', {}, name)));
}

/**
 * @param {number} recording
 * @param {number} burst
 */
export function openBurst(recording, burst) {
  which = {recording, burst};
  scene = undefined;
  modulation.value = coding.value = '';
  cursors.clear();
  byId('burst-back', 'a').href = recording ? `#recordings/${recording}` : '#live';
  byId('burst-title').textContent = 'Burst';
  byId('burst-facts').textContent = '';
  byId('burst-body').hidden = byId('burst-more').hidden = true;
  byId('burst-title').focus();
  load();
}
