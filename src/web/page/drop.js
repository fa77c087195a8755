// Files that are dropped or chosen, and timings that are pasted: each becomes a recording.
import {request} from './api.js';
import {attempt, byId} from './dom.js';

const SIDECAR = /\.(sigmf-meta|hdr|txt)$/i;
const FORM_BYTES = 4096; // allowed for the form around the files

const status = byId('drop-status');
let mostBytes = 0;

/** @param {number} bytes */
export function setDropLimit(bytes) {
  mostBytes = bytes;
  byId('drop-limit').textContent = `${bytes / 2 ** 20} MiB`;
}

/**
 * Each recording, with its sidecar if one came along.
 * @param {File[]} files
 */
function groupWithSidecars(files) {
  const stem = (/** @type {File} */ file) => file.name.replace(/\.[^.]*$/, '');
  const groups = files.filter((file) => !SIDECAR.test(file.name)).map((file) => [file]);
  for (const file of files.filter((each) => SIDECAR.test(each.name))) {
    const group = groups.find(([samples, sidecar]) =>
      !sidecar && !SIDECAR.test(samples.name) && [stem(samples), samples.name].includes(stem(file)));
    if (group) {
      group.push(file);
    } else {
      groups.push([file]);
    }
  }
  return groups;
}

/** @param {File[]} files one recording */
async function send(files) {
  if (files.reduce((sum, file) => sum + file.size, FORM_BYTES) > mostBytes) {
    throw new Error(`${files[0].name} is over ${byId('drop-limit').textContent}; fobrx view opens a file of any size`);
  }
  const body = new FormData();
  files.forEach((file) => body.append('file', file));
  const response = await request('recordings', {rate: byId('drop-rate', 'input').value.trim()}, {method: 'POST', body});
  location.hash = `#recordings/${(await response.json()).recording}`;
}

/** @param {File[]} files of which one that is refused does not keep the others out */
function open(files) {
  location.hash = location.hash.startsWith('#recordings') ? location.hash : '#recordings';
  return attempt(status, 'Decoding…', async () => {
    /** @type {string[]} */
    const refusals = [];
    for (const group of groupWithSidecars(files)) {
      await send(group).catch((error) => refusals.push(error.message));
    }
    if (refusals.length > 0) {
      setTimeout(() => status.scrollIntoView({block: 'nearest'}));
      throw new Error(refusals.join('.\n'));
    }
  });
}

/** @param {string} text */
function openTimings(text) {
  const clock = new Date().toTimeString().slice(0, 'hh:mm:ss'.length).replaceAll(':', '-');
  return open([new File([text], `pasted at ${clock}.timings`)]);
}

const picker = byId('file-choice', 'input');
byId('file-open').onclick = () => picker.click();
picker.onchange = async () => {
  await open([...picker.files ?? []]);
  picker.value = '';
};

byId('paste-form', 'form').onsubmit = (event) => {
  event.preventDefault();
  openTimings(byId('pasted', 'textarea').value);
};

document.addEventListener('paste', (event) => {
  const text = event.clipboardData?.getData('text');
  if (text && event.target instanceof Element && !event.target.closest('input, textarea, dialog')) {
    byId('pasted', 'textarea').value = text;
    openTimings(text);
  }
});

document.addEventListener('dragover', (event) => {
  if (event.dataTransfer?.types.includes('Files')) {
    event.preventDefault();
    document.body.classList.add('dropping');
  }
});
document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
document.addEventListener('drop', (event) => {
  document.body.classList.remove('dropping');
  if (event.dataTransfer?.files.length) {
    event.preventDefault();
    open([...event.dataTransfer.files]);
  }
});
