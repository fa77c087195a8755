// A list of bursts. Each opens in the burst view, and a decoded one can be ticked for comparing.
import {burstKey, choices, choose, chosen} from './chosen.js';
import {make} from './dom.js';
import {burstTitle, carrier, decibels, joined, moment, quantity} from './format.js';

/** @typedef {import('./types.js').Burst} Burst */

/** @param {Burst} burst */
export function burstLink(burst) {
  return `#burst/${burstKey(burst)}`;
}

/** @param {Burst} burst */
export function burstFacts(burst) {
  return joined(moment(burst), carrier(burst), decibels(burst.snr_db), quantity(burst.duration, 's'),
    burst.has_more_records && 'several records');
}

/** @param {Burst} burst */
export function burstItem(burst) {
  const tick = make('input', {
    type: 'checkbox',
    className: 'choose',
    value: burstKey(burst),
    checked: chosen.has(burstKey(burst)),
    ariaLabel: `Compare ${burstTitle(burst)} at ${moment(burst)}`,
    onchange: () => choose(burst, tick.checked),
  });
  return make('li', {},
    make('a', {href: burstLink(burst), className: burst.decoded ? '' : 'undecoded', title: burst.caption},
      make('span', {className: burst.decoded && !burst.name ? 'code' : ''}, burstTitle(burst)),
      make('span', {className: 'quiet'}, burstFacts(burst))),
    burst.decoded && make('label', {title: 'Compare'}, tick));
}

choices.addEventListener('change', () => {
  for (const tick of document.querySelectorAll('input.choose')) {
    if (tick instanceof HTMLInputElement) {
      tick.checked = chosen.has(tick.value);
    }
  }
});
