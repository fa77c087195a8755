// The radio's state in the header, the banner that tells of trouble, and the dialog that tunes it.
import {post} from './api.js';
import {byId, formDialog} from './dom.js';
import {counted, decibels, joined, megahertz, quantity} from './format.js';

const CLIPPED_SHARE = 0.005; // more than stray clicks make
const CLIPPING_HOLD_MS = 3000; // a press is over before one looks up

/** @type {import('./types.js').RadioStatus | undefined} */
let radio;
let clipping = {share: 0, until_ms: 0};

/** @param {string} text empty once all is well */
export function showTrouble(text) {
  const banner = byId('trouble');
  if (banner.textContent !== text) { // or a screen reader would say it again and again
    banner.textContent = text;
  }
  banner.hidden = !text;
  byId('radio').classList.toggle('stale', Boolean(text));
}

/** @param {import('./types.js').RadioStatus} status */
export function showRadio(status) {
  radio = status;
  if (status.clipped > CLIPPED_SHARE) {
    clipping = {share: status.clipped, until_ms: performance.now() + CLIPPING_HOLD_MS};
  }
  const clips = performance.now() < clipping.until_ms;
  const gain = status.gain_db === null ? 'auto' : `${status.gain_db} dB`;
  byId('radio').hidden = false;
  byId('radio-freq').textContent = megahertz(status.center_hz) || 'unknown';
  byId('radio-gain').textContent = status.is_recording ? 'recorded' : gain;
  byId('radio-noise').textContent = decibels(status.noise_dbfs, 'dBFS') || 'unknown';
  byId('radio-clipping').textContent = clips ? `${Math.ceil(100 * clipping.share)}%` : 'none';
  byId('radio-clipping').title = clips ? 'If presses are missed, lower the gain or move away.' : '';
  byId('radio-clipping').classList.toggle('failed', clips);
  byId('radio-name').textContent = joined(status.name, quantity(status.rate_hz, 'S/s', 4),
    status.bands > 1 && `hopping over ${counted(status.bands, 'band')}`,
    status.unheard_s > 0 && `${status.unheard_s} s missed`);
  showTrouble(status.connected ? '' : `Waiting for the radio. ${status.fault}`);
}

/**
 * With a point or a comma, and perhaps its unit. Null for no text.
 * @param {string} text
 * @param {string} unit
 */
function typedNumber(text, unit) {
  const plain = text.replace(',', '.').replace('−', '-').replace(new RegExp(`(${unit}|M)\\s*$`, 'i'), '').trim();
  if (plain === '' || plain.toLowerCase().startsWith('auto')) {
    return null;
  }
  if (!Number.isFinite(Number(plain))) {
    throw new Error(`“${text}” is no number of ${unit}`);
  }
  return Number(plain);
}

const freq = byId('tune-freq', 'input');
const gain = byId('tune-gain', 'input');

const openDialog = formDialog('tune', 'Tuning…', () => {
  const freq_mhz = typedNumber(freq.value, 'MHz');
  return post('radio', {
    freq_hz: freq_mhz === null ? undefined : Math.round(freq_mhz * 1e6),
    gain_db: typedNumber(gain.value, 'dB'),
  });
});

byId('tune-open').onclick = () => {
  const hops = (radio?.bands ?? 1) > 1;
  freq.value = radio?.center_hz && !hops ? String(radio.center_hz / 1e6) : '';
  freq.placeholder = hops ? 'go on hopping' : '';
  gain.value = String(radio?.gain_db ?? '');
  byId('tune-note').textContent = 'The radio is deaf for a moment while it is set up again. ' +
    'This lasts until fobrx restarts; to keep it, put freq and gain in the configuration.';
  openDialog();
};
