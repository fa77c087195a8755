// Connects the page to fobrx, and shows the view that the address names:
// #live, #recordings[/RECORDING], #burst/RECORDING/BURST or #compare.
import {follow, get, oneAtATime} from './api.js';
import {offerCodings, openBurst} from './burst.js';
import {forgetChosen} from './chosen.js';
import {showComparison} from './compare.js';
import {byId} from './dom.js';
import {setDropLimit} from './drop.js';
import {loadHeard, setStreamTime, takeHeard} from './heard.js';
import {addBurst, loadBursts} from './live.js';
import {showRadio, showTrouble} from './radio.js';
import {loadRecordings, openRecording} from './recordings.js';
import {addSpectrum, setHopping} from './waterfall.js';

const RETRY_MS = 1000;
const SLOW_START_MS = 1500;

/** @type {import('./types.js').Status | undefined} */
let status;
let isConnected = false;

/** A request that fails here does so because the connection is lost, and the banner tells of that. */
function ignoreFailure() {}

function route() {
  if (!status) {
    return;
  }
  const [named, recording, burst] = location.hash.slice(1).split('/');
  const home = status.radio ? 'live' : 'recordings';
  const view = ['recordings', 'burst', 'compare'].includes(named) ? named : home;
  const tab = view !== 'burst' ? view : Number(recording) ? 'recordings' : 'live';
  for (const each of ['live', 'recordings', 'burst', 'compare']) {
    byId(`view-${each}`).hidden = each !== view;
  }
  for (const each of ['live', 'recordings', 'compare']) {
    byId(`tab-${each}`).ariaCurrent = each === tab ? 'page' : null;
  }
  byId('tab-live').hidden = byId('heard-hint').hidden = !status.radio;
  byId('heard').hidden = view !== home;
  scrollTo(0, 0);
  if (view === 'burst') {
    openBurst(Number(recording), Number(burst));
  } else if (view === 'recordings') {
    openRecording(Number(recording ?? 0)).catch(ignoreFailure);
  } else if (view === 'compare') {
    showComparison();
  }
}

/** @param {import('./types.js').RadioStatus} radio */
function takeRadio(radio) {
  showRadio(radio);
  setHopping(radio.bands > 1);
  setStreamTime(radio.time);
}

function refreshRecordings() {
  return byId('view-recordings').hidden ? undefined : loadRecordings();
}

/** @type {() => Promise<void>} asks for everything, as after a break */
const synchronise = oneAtATime(async () => {
  const slowStart = setTimeout(showTrouble, SLOW_START_MS, 'Waiting for the radio. The terminal or the log says why.');
  try {
    /** @type {import('./types.js').Status} */
    const fresh = await get('status').finally(() => clearTimeout(slowStart));
    const before = status;
    status = fresh;
    showTrouble('');
    offerCodings(fresh.codings);
    setDropLimit(fresh.most_dropped_bytes);
    if (fresh.radio) {
      takeRadio(fresh.radio);
    }
    // Another run numbers its bursts anew.
    if (before && before.run !== fresh.run) {
      forgetChosen(() => true);
      history.replaceState(null, '', '#');
    }
    await Promise.all([loadHeard(), loadBursts(), before?.run === fresh.run ? refreshRecordings() : route()]);
  } catch {
    setTimeout(() => isConnected && synchronise(), RETRY_MS);
  }
});

addEventListener('hashchange', route);

follow({
  status: takeRadio,
  spectrum: addSpectrum,
  burst: addBurst,
  heard: takeHeard,
  names: () => loadHeard().catch(ignoreFailure),
  recordings: () => refreshRecordings()?.catch(ignoreFailure),
}, () => {
  isConnected = true;
  synchronise();
}, () => {
  isConnected = false;
  showTrouble('The connection to fobrx is lost. Trying again…');
});
