// The table of transmitters, whose rows light up as their buttons are pressed.
import {get, oneAtATime, post} from './api.js';
import {button, byId, fill, isBeingAimedAt, make, refill, sentenceOf, toast} from './dom.js';
import {ago, codingName, counted, decibels, joined, matchText, megahertz, moment} from './format.js';
import {offerToIgnore} from './ignoring.js';
import {followTransmitters, offerToName} from './naming.js';
import {codeLabel, sortIntoTransmitters} from './transmitters.js';

/** @typedef {import('./types.js').Heard} Heard */
/** @typedef {import('./transmitters.js').Transmitter} Transmitter */

const LIT_MS = 1200; // at least, since a tap is over at once
const MOST_HEARD = 500; // as many as fobrx keeps
const MOST_CHIPS = 12;

const body = byId('heard-rows');
/** @type {import('./types.js').Names} */
let names = {page: {remotes: {}, sensors: {}, ignore: []}, set_aside: {}, configuration: []};
/** @type {Map<number, Heard>} */
let heard = new Map();
/** @type {Map<number, number>} when each last had a press, by performance.now */
const pressed_ms = new Map();
/** @type {Map<string, {row: HTMLTableRowElement, sender: Transmitter, actions: string}>} */
const rows = new Map();
let now_s = 0;

/** @param {Heard | undefined} each */
function isLit(each) {
  return each !== undefined &&
    (each.down || performance.now() < (pressed_ms.get(each.key) ?? -Infinity) + LIT_MS);
}

/** @param {Transmitter} sender */
function latestOf(sender) {
  return sender.heard.reduce((one, other) => other.time > one.time ? other : one, sender.heard[0]);
}

/** @param {Transmitter} sender */
function titleOf(sender) {
  const latest = latestOf(sender);
  return sender.name ?? latest.make ??
    `Unknown ${codingName(latest.shape?.coding)}, ${latest.shape?.nbits} bits`;
}

/** @param {Transmitter} sender */
function describe(sender) {
  const latest = sender.heard.length > 0 ? latestOf(sender) : undefined;
  const obstacle = sender.heard.find((each) => !each.remote && !each.sensor && each.why_no_match);
  return [
    make('strong', {}, titleOf(sender)),
    make('span', {className: 'quiet'}, joined(sender.name && (sender.kind === 'button' ? 'remote' : sender.kind),
      sender.name && latest?.make, latest?.transmitter, sender.isConfigured && 'from the configuration')),
    obstacle && make('span', {className: 'quiet obstacle'}, `It cannot be named here. ${obstacle.why_no_match}.`),
    ...sender.faults.map((fault) => make('span', {className: 'status failed'}, `Not in force: ${fault}.`)),
  ];
}

/** @param {Transmitter} sender */
function chipsOf(sender) {
  const state = sender.heard.find((each) => each.state)?.state;
  const flags = [state?.state, state?.tamper && 'tamper', state?.battery_low && 'battery low'];
  return make('div', {className: 'chips'},
    ...flags.map((flag) => flag && make('span', {className: 'chip'}, flag)),
    ...sender.parts.slice(0, MOST_CHIPS).map((part) => make('span',
      {className: `chip ${part.name ? '' : 'unnamed code'} ${isLit(part.heard) ? 'lit' : ''}`},
      part.name ?? codeLabel(part.heard?.codes[0] ?? {}))),
    sender.parts.length > MOST_CHIPS && `and ${sender.parts.length - MOST_CHIPS} more`);
}

/**
 * @param {Transmitter} sender
 * @param {() => Transmitter} current what the row holds by the time of the click
 */
function actionsOf(sender, current) {
  const canChange = sender.definition || sender.parts.some((part) => part.matches.length > 0);
  const verb = sender.name ? 'Edit' : 'Name';
  return [
    canChange && !(sender.isConfigured && sender.kind === 'sensor') &&
      button(verb, () => offerToName(current(), titleOf(current())), `${verb} ${titleOf(sender)}`),
    !sender.name && button('Ignore', () => offerToIgnore(current()), `Ignore ${titleOf(sender)}`),
  ];
}

/** @param {Transmitter} sender */
function updateRow(sender) {
  const cells = ['who', 'what', 'number presses', 'when', 'number', 'number', 'actions'];
  const shown = rows.get(sender.id) ??
    {row: make('tr', {}, ...cells.map((className) => make('td', {className}))), sender, actions: ''};
  rows.set(sender.id, Object.assign(shown, {sender}));
  const [who, what, presses, when, freq, signal, actions] = shown.row.cells;
  const latest = sender.heard.length > 0 ? latestOf(sender) : undefined;
  refill(who, ...describe(sender));
  refill(what, chipsOf(sender));
  refill(presses, latest && String(sender.heard.reduce((sum, each) => sum + each.presses, 0)));
  refill(when, !latest ? 'not heard yet' : latest.utc ? ago(now_s - latest.time) : moment(latest));
  when.title = latest?.file ?? (latest ? moment(latest) : '');
  refill(freq, latest && megahertz(latest.freq_hz));
  refill(signal, latest && decibels(latest.snr_db));
  // The buttons stay the same elements, or they would lose the keyboard's focus at every press.
  const offered = actionsOf(sender, () => shown.sender);
  if (shown.actions !== String(offered.map(Boolean))) {
    shown.actions = String(offered.map(Boolean));
    fill(actions, make('div', {className: 'buttons'}, ...offered));
  }
  shown.row.classList.toggle('lit', sender.heard.some(isLit));
  return shown.row;
}

function render() {
  const lastTime = (/** @type {Transmitter} */ sender) => sender.heard.length ? latestOf(sender).time : -1;
  const senders = sortIntoTransmitters(names, [...heard.values()])
    .sort((one, other) => lastTime(other) - lastTime(one));
  for (const [id, {row}] of rows) {
    if (!senders.some((sender) => sender.id === id)) {
      row.remove();
      rows.delete(id);
    }
  }
  const selection = getSelection();
  const holdsSelection = selection?.type === 'Range' && body.contains(selection.anchorNode); // a move would drop it
  const keepsOrder = isBeingAimedAt(body) || holdsSelection || document.querySelector('dialog[open]');
  senders.map(updateRow).forEach((row, index) => {
    if (keepsOrder ? !row.isConnected : body.children[index] !== row) {
      body.insertBefore(row, keepsOrder ? null : body.children[index]);
    }
  });
  byId('heard-table').hidden = senders.length === 0;
  byId('heard-empty').hidden = senders.length > 0;
  followTransmitters(senders, isLit);
}

function showIgnored() {
  const {ignore} = names.page;
  byId('ignored').hidden = ignore.length === 0;
  byId('ignored-count').textContent = `Ignoring ${counted(ignore.length, 'match', 'matches')}`;
  fill(byId('ignored-list'), ...ignore.map((match) => make('li', {},
    make('span', {className: 'code'}, matchText(match)),
    button('Stop ignoring', () => post('names/forget', {ignore: match}).catch((error) => toast(sentenceOf(error)))))));
}

export const loadHeard = oneAtATime(async () => {
  /** @type {[import('./types.js').Names, Heard[]]} */
  const [given, list] = await Promise.all([get('names'), get('heard')]);
  names = given;
  heard = new Map(list.map((each) => [each.key, each]));
  showIgnored();
  render();
});

/** @param {Heard} each */
export function takeHeard(each) {
  if (each.presses > (heard.get(each.key)?.presses ?? 0)) {
    pressed_ms.set(each.key, performance.now());
    setTimeout(() => pressed_ms.delete(each.key) && render(), LIT_MS);
  }
  heard.set(each.key, each);
  if (heard.size > MOST_HEARD) {
    heard.delete(heard.keys().next().value ?? 0);
  }
  render();
}

/**
 * The stream's clock, since the browser's may differ from the receiver's.
 * @param {number} time_s
 */
export function setStreamTime(time_s) {
  const isNewSecond = Math.floor(time_s) !== Math.floor(now_s);
  now_s = time_s;
  if (isNewSecond) {
    render();
  }
}
