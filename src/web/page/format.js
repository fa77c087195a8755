// Measures as people read them. What is unknown gives an empty string.

/** @param {number | null} freq_hz */
export function megahertz(freq_hz) {
  return freq_hz ? `${(freq_hz / 1e6).toFixed(3)} MHz` : '';
}

/** @param {{freq_hz: number | null, offset_hz: number | null}} burst */
export function carrier({freq_hz, offset_hz}) {
  if (freq_hz || offset_hz === null) {
    return megahertz(freq_hz);
  }
  return `${offset_hz < 0 ? '−' : '+'}${Math.abs(offset_hz / 1e3).toFixed(1)} kHz`;
}

/**
 * @param {number | null} value
 * @param {string} [unit]
 */
export function decibels(value, unit = 'dB') {
  return value === null ? '' : `${String(Math.round(value)).replace('-', '−')} ${unit}`;
}

/**
 * To so many significant digits, with the prefix that suits it.
 * @param {number} value
 * @param {string} unit
 * @param {number} [digits]
 */
export function quantity(value, unit, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const thousands = Math.floor(Math.log10(Math.abs(rounded) || 1) / 3);
  const power = Math.min(Math.max(thousands, -2), unit === 's' ? 0 : 2);
  const prefix = ['µ', 'm', '', 'k', 'M'][power + 2];
  return `${Number((rounded / 1000 ** power).toPrecision(digits))} ${prefix}${unit}`;
}

/** @param {{utc: string | null, time: number}} heard by the clock, or by its place in a recording */
export function moment({utc, time}) {
  return utc ? new Date(utc).toLocaleTimeString([], {hourCycle: 'h23'}) : `${time.toFixed(3)} s`;
}

/** @param {number} seconds */
export function ago(seconds) {
  if (seconds < 60) {
    return seconds < 3 ? 'just now' : `${Math.floor(seconds)} s ago`;
  }
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min ago` : `${Math.floor(seconds / 3600)} h ago`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [several]
 */
export function counted(count, one, several = `${one}s`) {
  return `${count} ${count === 1 ? one : several}`;
}

/** @param {(string | false | null | undefined)[]} parts */
export function joined(...parts) {
  return parts.filter(Boolean).join(' · ');
}

/** @param {import('./types.js').Match} match */
export function matchText(match) {
  return Object.entries(match).map(([key, value]) => `${key} ${value}`).join(', ');
}

/** @param {import('./types.js').Burst} burst */
export function burstTitle(burst) {
  return burst.name ?? burst.caption;
}

/** @param {string | undefined} coding */
export function codingName(coding = '') {
  return coding.includes('manchester') ? coding.replace('m', 'M') : coding === 'slot' ? coding : coding.toUpperCase();
}
