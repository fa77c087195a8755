// Sorts the names in force and the buttons that have been heard into one entry for each transmitter.

/** @typedef {import('./types.js').Heard} Heard */
/** @typedef {import('./types.js').Match} Match */

/**
 * @typedef {object} Part a button, or one code of a sensor
 * @property {string | null} name
 * @property {boolean} isConfigured
 * @property {Match[]} matches none if no match can tell it from its neighbours
 * @property {Heard} [heard]
 */

/**
 * @typedef {object} Transmitter
 * @property {string} id
 * @property {string | null} name
 * @property {string} kind button, doorbell or sensor
 * @property {boolean} isConfigured
 * @property {Part[]} parts
 * @property {Heard[]} heard
 * @property {string[]} faults why names of the page's are not in force
 * @property {import('./types.js').SensorDefinition} [definition] of a sensor named on the page
 */

/**
 * @param {import('./types.js').Names} names
 * @param {Heard[]} heard
 * @returns {Transmitter[]}
 */
export function sortIntoTransmitters(names, heard) {
  /** @type {Map<string, Transmitter>} */
  const all = new Map();
  /**
   * @param {string} id
   * @param {Partial<Transmitter>} otherwise
   */
  const entry = (id, otherwise) => {
    const found = all.get(id) ??
      {id, name: null, kind: 'button', isConfigured: false, parts: [], heard: [], faults: [], ...otherwise};
    all.set(id, found);
    return found;
  };

  for (const {remote, button, sensor, class: kind} of names.configuration) {
    if (sensor) {
      entry(`sensor ${sensor}`, {name: sensor, kind: 'sensor', isConfigured: true});
    } else {
      entry(`remote ${remote}`, {name: remote, kind: kind ?? 'button', isConfigured: true})
        .parts.push({name: button ?? null, isConfigured: true, matches: []});
    }
  }
  for (const [name, remote] of Object.entries(names.page.remotes)) {
    const found = entry(`remote ${name}`, {name, kind: remote.class});
    for (const [button, {id, matches}] of Object.entries(remote.buttons)) {
      found.parts.push({name: button, isConfigured: false, matches});
      found.faults.push(...id in names.set_aside ? [names.set_aside[id]] : []);
    }
  }
  for (const [name, {id, definition}] of Object.entries(names.page.sensors)) {
    const isAside = id in names.set_aside;
    entry(isAside ? id : `sensor ${name}`,
      {name, kind: 'sensor', definition, faults: isAside ? [names.set_aside[id]] : []});
  }

  // An unnamed button joins the entry of a named one with the same serial.
  /** @type {Map<string, Transmitter>} */
  const bySerial = new Map();
  const isNamed = (/** @type {Heard} */ each) => Boolean(each.remote ?? each.sensor);
  for (const each of [...heard.filter(isNamed), ...heard.filter((other) => !isNamed(other))]) {
    const serial = `${each.make} ${each.transmitter}`;
    const found = isNamed(each) ?
      entry(each.sensor ? `sensor ${each.sensor}` : `remote ${each.remote}`, {name: each.remote ?? each.sensor}) :
      bySerial.get(serial) ?? entry(`heard ${serial}`, {});
    bySerial.set(serial, found);
    found.heard.push(each);
    const part = found.parts.find(({name}) => name !== null && name === each.button);
    if (part) {
      part.heard = each;
    } else if (!each.sensor) {
      found.parts.push({name: null, isConfigured: false, matches: each.match ? [each.match] : [], heard: each});
    }
  }
  return [...all.values()];
}

/**
 * What tells an unnamed button from the transmitter's others.
 * @param {Match} match
 */
export function codeLabel(match) {
  const own = Object.entries(match).filter(([key]) => key !== 'protocol' && key !== 'serial');
  return own.map(([key, value]) => key === 'code' || key === 'hex' ? value : `${key} ${value}`).join(' ') ||
    'any press';
}
