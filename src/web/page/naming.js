// The dialog that names a transmitter as a remote, a doorbell or a sensor, or renames or forgets it.
// Its buttons light up there too, and one that is pressed for the first time is added.
import {post} from './api.js';
import {attempt, byId, fill, formDialog, make, toast} from './dom.js';
import {codeLabel} from './transmitters.js';

/** @typedef {import('./transmitters.js').Transmitter} Transmitter */
/** @typedef {import('./types.js').Match} Match */
/** @typedef {import('./types.js').SensorDefinition} SensorDefinition */

const SENSOR_CLASSES = ['door', 'window', 'garage_door', 'opening', 'motion', 'moisture', 'smoke',
  'carbon_monoxide', 'gas', 'vibration', 'problem'];
const MEANINGS = {'': 'leave out', 'on': 'open, or on', 'off': 'closed, or off', 'tamper': 'tamper',
  'battery_low': 'battery low', 'heartbeat': 'heartbeat'};

const dialog = byId('name-dialog', 'dialog');
const form = byId('name-form', 'form');
const kinds = /** @type {RadioNodeList} */ (form.elements.namedItem('kind'));
const nameInput = byId('name-name', 'input');
const classChoice = byId('name-class', 'select');
const timer = byId('name-timer', 'input');

/**
 * @typedef {object} CodeRow
 * @property {Match[]} matches
 * @property {string | null} savedAs its button's name in fobrx
 * @property {HTMLLabelElement} label
 * @property {HTMLInputElement} name for a remote
 * @property {HTMLSelectElement} meaning for a sensor
 */

/** @type {Transmitter} */
let subject;
/** @type {string | null} the transmitter's name in fobrx, which a save that fails half way may have changed */
let savedAs = null;
/** @type {CodeRow[]} */
let codeRows = [];

/** What to write for a sensor whose make's fields give its state. */
function stateFromFields() {
  return subject.definition?.match ? subject.definition :
    subject.definition ? undefined : subject.heard.find((each) => each.as_sensor)?.as_sensor;
}

/**
 * @param {Match} one
 * @param {Match} other
 */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * @param {Match[]} matches
 * @param {string | null} name
 * @param {string} meaning
 */
function addCodeRow(matches, name, meaning) {
  const code = matches.map(codeLabel).join(', ');
  const row = {
    matches,
    savedAs: name,
    name: make('input', {value: name ?? '', maxLength: 100, placeholder: 'no name', ariaLabel: `Button ${code}`}),
    meaning: make('select', {ariaLabel: `Meaning of ${code}`}, ...Object.entries(MEANINGS).map(
      ([value, text]) => make('option', {value, selected: value === meaning}, text))),
    label: make('label', {}, make('span', {className: 'code'}, code)),
  };
  codeRows.push(row);
  byId('name-codes').append(row.label);
}

function showKind() {
  const isSensor = kinds.value === 'sensor';
  const hasCodes = !isSensor || !stateFromFields();
  byId('name-class-row').hidden = !isSensor;
  byId('name-timer-row').hidden = !isSensor;
  byId('name-codes-box').hidden = !hasCodes;
  byId('name-codes-title').textContent = isSensor ? 'What each code means' : 'Its buttons';
  nameInput.placeholder = {button: 'Garage remote', doorbell: 'Front door'}[kinds.value] ?? 'Shed door';
  for (const row of codeRows) {
    if (!row.label.contains(isSensor ? row.meaning : row.name)) {
      fill(row.label, row.label.firstChild, isSensor ? row.meaning : row.name);
    }
  }
  const isUnproven = subject.heard.some((each) => !each.make && !each.remote && each.presses < 2);
  byId('name-note').textContent = isUnproven ?
    'This code is of no known make, and has come only once. Press again: if it does not light up here, ' +
      'the code changes, and a name would never match.' :
    hasCodes ? 'Press a button to see which it is, or to add it.' : 'Its make tells its state.';
}

/** @param {Transmitter} sender */
function addNewCodes(sender) {
  for (const {name, matches, isConfigured} of sender.parts) {
    if (!isConfigured && matches.length > 0 &&
        !codeRows.some((row) => row.matches.some((match) => isSame(match, matches[0])))) {
      addCodeRow(matches, name, sender.definition ? '' : ['on', 'off'][codeRows.length] ?? '');
    }
  }
}

/**
 * @param {Transmitter[]} senders as they are now
 * @param {(heard: import('./types.js').Heard) => boolean} isLit
 */
export function followTransmitters(senders, isLit) {
  const current = dialog.open && senders.find((sender) => sender.id === subject.id);
  if (current) {
    subject = current;
    addNewCodes(current);
    showKind();
    for (const row of codeRows) {
      row.label.classList.toggle('lit', current.heard.some((each) =>
        isLit(each) && row.matches.some((match) => isSame(match, each.match ?? {}))));
    }
  }
}

/** @param {string} remote */
async function saveRemote(remote) {
  if (!codeRows.some((row) => row.name.value.trim()) && !subject.isConfigured) {
    throw new Error('Name at least one of its buttons');
  }
  if (savedAs && savedAs !== remote) {
    await post('names/rename', {remote: savedAs, to: remote});
    savedAs = remote;
  }
  // Those that lose their names come last, so that the remote is never left empty and forgotten.
  for (const row of [...codeRows].sort((one, other) => +!one.name.value.trim() - +!other.name.value.trim())) {
    const button = row.name.value.trim() || null;
    if (row.savedAs && row.savedAs !== button) {
      await post(button ? 'names/rename' : 'names/forget', {remote, button: row.savedAs, to: button});
    }
    if (button && (!row.savedAs || kinds.value !== subject.kind)) {
      await post('names', {remote, button, match: row.matches[0], class: kinds.value});
    }
    row.savedAs = button;
  }
}

/** @param {string} sensor */
async function saveSensor(sensor) {
  /** @type {SensorDefinition} */
  const definition = {...subject.definition, ...stateFromFields(), class: classChoice.value};
  for (const role of stateFromFields() ? [] : Object.keys(MEANINGS).filter(Boolean)) {
    const matches = codeRows.filter((row) => row.meaning.value === role).flatMap((row) => row.matches);
    delete definition[role];
    Object.assign(definition, matches.length > 0 && {[role]: matches});
  }
  delete definition.off_after_s;
  Object.assign(definition, timer.value.trim() && {off_after_s: timer.value.trim().replace(',', '.')});
  if (!definition.match && (!definition.on || !(definition.off || definition.off_after_s))) {
    throw new Error(definition.on ? 'It would stay on for ever: give it a code for off, or a time' :
      'Say which code means open, or on');
  }
  if (savedAs && savedAs !== sensor) {
    await post('names/rename', {sensor: savedAs, to: sensor});
    savedAs = sensor;
  }
  await post('names', {sensor, definition, replace: savedAs !== null});
}

const openDialog = formDialog('name', 'Saving…', async () => {
  const name = subject.isConfigured ? subject.name ?? '' : nameInput.value.trim();
  await (kinds.value === 'sensor' ? saveSensor(name) : saveRemote(name));
  toast(`Saved ${name}.`);
});

byId('name-kinds').onchange = () => {
  if (!savedAs && codeRows.length > 0 && ['', 'button', 'ring'].includes(codeRows[0].name.value)) {
    codeRows[0].name.value = kinds.value === 'doorbell' ? 'ring' : 'button';
  }
  showKind();
};

byId('name-forget').onclick = async () => {
  const forget = () => post('names/forget', {[subject.kind === 'sensor' ? 'sensor' : 'remote']: savedAs});
  if (confirm(`Forget ${savedAs}? Home Assistant will lose it too.`) &&
      await attempt(byId('name-status'), 'Saving…', forget)) {
    dialog.close();
    toast(`Forgot ${savedAs}.`);
  }
};

/**
 * @param {Transmitter} sender
 * @param {string} title
 */
export function offerToName(sender, title) {
  subject = sender;
  savedAs = sender.name;
  codeRows = [];
  fill(byId('name-codes'));
  for (const role of sender.definition?.match ? [] : Object.keys(MEANINGS)) {
    const matches = /** @type {Match[]} */ ([sender.definition?.[role] ?? []].flat());
    matches.forEach((match) => addCodeRow([match], null, role));
  }
  addNewCodes(sender);
  if (!sender.name && codeRows.length === 1) {
    codeRows[0].name.value = 'button';
  }
  const known = sender.definition ?? stateFromFields();
  const sensorClass = String(known?.class ?? 'door');
  fill(classChoice, ...[...new Set([...SENSOR_CLASSES, sensorClass])].map(
    (value) => make('option', {value, selected: value === sensorClass}, value.replace('_', ' '))));
  timer.value = String(known?.off_after_s ?? '');
  kinds.value = !sender.name && known ? 'sensor' : sender.kind;
  // A sensor is another thing than a remote in Home Assistant, so the one must be forgotten first.
  for (const kind of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll('[name=kind]'))) {
    kind.disabled = sender.isConfigured ||
      (sender.name !== null && (kind.value === 'sensor') !== (sender.kind === 'sensor'));
  }
  nameInput.value = sender.name ?? '';
  nameInput.disabled = sender.isConfigured;
  byId('name-title').textContent = `${sender.name ? 'Edit' : 'Name'} ${title}`;
  byId('name-forget').hidden = !sender.name ||
    (sender.isConfigured && !codeRows.some((row) => row.savedAs));
  showKind();
  openDialog();
}
