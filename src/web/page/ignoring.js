// The dialog that silences a transmitter.
import {post} from './api.js';
import {byId, fill, formDialog, make} from './dom.js';
import {codingName} from './format.js';

/** @typedef {import('./types.js').Match} Match */

/** @type {{tick: HTMLInputElement, matches: Match[]}[]} */
let offered = [];

const openDialog = formDialog('ignore', 'Saving…', async () => {
  for (const match of offered.find(({tick}) => tick.checked)?.matches ?? []) {
    await post('names', {ignore: match});
  }
});

/** @param {import('./transmitters.js').Transmitter} sender one with no name */
export function offerToIgnore(sender) {
  const [{make: protocol, transmitter, shape}] = sender.heard;
  const serial = /^serial (.+)/.exec(transmitter)?.[1];
  const own = protocol && serial ? [{protocol, serial}] : sender.parts.flatMap((part) => part.matches);
  const frames = `${codingName(shape?.coding)} frames of ${shape?.nbits} bits`;
  const choices = [
    {matches: own, text: `this transmitter (${transmitter})`},
    protocol ? {matches: [{protocol}], text: `every ${protocol} transmitter`} :
      {matches: shape ? [shape] : [], text: `all ${frames}: for a weather sensor, whose bits change`},
  ].filter(({matches}) => matches.length > 0);
  offered = choices.map(({matches}, index) =>
    ({matches, tick: make('input', {type: 'radio', name: 'scope', checked: index === 0})}));
  fill(byId('ignore-choices'),
    ...choices.map(({text}, index) => make('label', {}, offered[index].tick, ` ${text}`)));
  openDialog();
}
