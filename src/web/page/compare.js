// The chosen presses side by side, as `inspect --compare` lines them up, and a make drafted from them.
import {oneAtATime, post} from './api.js';
import {burstLink} from './burst_list.js';
import {choices, choose, chosen, chosenInOrder, forgetChosen} from './chosen.js';
import {attempt, button, byId, fill, make, saveFile} from './dom.js';
import {burstTitle, codingName, moment} from './format.js';

/** @typedef {{burst: import('./types.js').Burst, label: string}} Press */

/** @param {Press} press */
function reference({burst, label}) {
  return {recording: burst.recording, burst: burst.burst, label: label.trim()};
}

/**
 * @param {import('./types.js').Comparison['messages']} all
 * @param {{first: number, bits: string}} message
 */
function markedBits(all, {first, bits}) {
  return [...' '.repeat(first) + bits].flatMap((bit, column) => [
    column > 0 && column % 8 === 0 && ' ',
    bit !== ' ' && all.some((other) => (other.bits[column - other.first] ?? bit) !== bit) ? make('mark', {}, bit) : bit,
  ]);
}

/**
 * @param {Press} press
 * @param {import('./dom.js').Child[]} bits
 */
function pressRow(press, ...bits) {
  const when = moment(press.burst);
  const label = make('input', {value: press.label, maxLength: 100, placeholder: 'its button',
    className: 'label', ariaLabel: `The button pressed at ${when}`, oninput: () => press.label = label.value});
  return make('tr', {},
    make('td', {}, button('×', () => choose(press.burst, false), `Remove the press at ${when}`)),
    make('td', {className: 'quiet'}, String(chosenInOrder().indexOf(press) + 1)),
    make('td', {}, label),
    make('td', {}, make('a', {href: burstLink(press.burst)}, when)),
    make('td', {className: 'code'}, ...bits));
}

/**
 * @param {string} heading
 * @param {HTMLElement[]} rows
 * @param {import('./dom.js').Child} [footer]
 */
function lineup(heading, rows, footer) {
  return make('div', {className: 'comparison'}, make('h3', {}, heading),
    make('div', {className: 'lineup'}, make('table', {}, ...rows)), footer);
}

const failure = make('p', {className: 'status'});

export const showComparison = oneAtATime(async () => {
  const presses = chosenInOrder();
  /** @type {import('./types.js').Comparison[]} */
  let comparisons = [];
  await attempt(failure, '', async () => {
    comparisons = presses.length > 1 ? await post('compare', {bursts: presses.map(reference)}) : [];
  });
  const pressOf = (/** @type {string} */ file) => presses[Number(file.replace('press ', '')) - 1];
  const linedUp = comparisons.flatMap(({messages}) => messages.map(({file}) => pressOf(file)));
  const others = presses.filter((press) => !linedUp.includes(press));
  fill(byId('comparisons'), failure,
    ...comparisons.map(({nbits, coding, messages, text}) => lineup(
      `${messages.length} presses of ${nbits} bits, ${codingName(coding)}`,
      messages.map((message) => pressRow(pressOf(message.file), ...markedBits(messages, message))),
      make('details', {}, make('summary', {}, 'What the bits seem to be'), make('pre', {tabIndex: 0}, text)))),
    others.length > 0 && lineup(
      presses.length > 1 ? 'Like no other, or no longer kept' : 'Tick another burst to compare it with',
      others.map((press) => pressRow(press, burstTitle(press.burst)))));
  byId('compare-empty').hidden = presses.length > 0;
  byId('compare-clear').hidden = byId('learn-form').hidden = presses.length === 0;
});

choices.addEventListener('change', () => {
  byId('chosen-count').hidden = chosen.size === 0;
  byId('chosen-count').textContent = String(chosen.size);
  if (!byId('view-compare').hidden) {
    showComparison();
  }
});

byId('compare-clear').onclick = () => forgetChosen(() => true);

byId('learn-form', 'form').onsubmit = async (event) => {
  event.preventDefault();
  const name = byId('learn-name', 'input').value;
  const [status, draft, download] = [byId('learn-status'), byId('learn-make'), byId('learn-download')];
  draft.hidden = download.hidden = true;
  await attempt(status, 'Drafting…', async () => {
    /** @type {{make: string, findings: string}} */
    const learnt = await post('learn', {name, bursts: chosenInOrder().map(reference)});
    status.textContent = learnt.findings +
      'Put the file in ~/.config/fobrx/makes, or for the service in /etc/fobrx/makes.';
    draft.textContent = learnt.make;
    download.textContent = `Download ${name}.yaml`;
    download.onclick = () => saveFile(new Blob([learnt.make], {type: 'application/yaml'}), `${name}.yaml`);
    draft.hidden = download.hidden = false;
  });
};
