// The air's recent bursts, for the waterfall and for the list beside it.
import {get} from './api.js';
import {burstItem} from './burst_list.js';
import {byId, isBeingAimedAt} from './dom.js';
import {showBursts} from './waterfall.js';

/** @typedef {import('./types.js').Burst} Burst */

const MOST_OF_A_KIND = 50; // fobrx keeps at least so many decoded bursts, and so many others
const CATCH_UP_MS = 500;

const list = byId('live-bursts');
/** @type {Burst[]} oldest first */
let bursts = [];
/** @type {Map<Burst, HTMLElement>} */
const items = new Map();

function updateList() {
  if (isBeingAimedAt(list)) {
    return;
  }
  for (const [burst, item] of items) {
    if (!bursts.includes(burst)) {
      item.remove();
      items.delete(burst);
    }
  }
  for (const burst of bursts.filter((each) => !items.has(each))) {
    const item = burstItem(burst);
    items.set(burst, item);
    list.prepend(item);
  }
  byId('live-empty').hidden = items.size > 0;
}

/** @param {Burst[]} recent */
function keep(recent) {
  const newest = [true, false].flatMap((kind) =>
    recent.filter((burst) => burst.decoded === kind).slice(-MOST_OF_A_KIND));
  bursts = newest.sort((one, other) => one.burst - other.burst);
  showBursts(bursts);
  updateList();
}

/** @param {Burst} burst */
export function addBurst(burst) {
  keep([...bursts.filter((each) => each.burst !== burst.burst), burst]);
}

export async function loadBursts() {
  bursts = [];
  /** @type {Burst[]} */
  const listed = (await get('bursts')).bursts;
  keep([...listed, ...bursts.filter((each) => each.burst > (listed.at(-1)?.burst ?? 0))]);
}

const filter = byId('only-decoded', 'input');
filter.onchange = () => list.classList.toggle('only-decoded', filter.checked);
setInterval(updateList, CATCH_UP_MS);
