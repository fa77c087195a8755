// Bursts on a spectrogram: each boxed, captioned where there is room, and opened by a click.
import {clipped, write} from './canvas.js';
import {burstLink} from './burst_list.js';

/** @typedef {import('./canvas.js').Box} Box */
/** @typedef {{burst: import('./types.js').Burst, box: Box, caption: string}} BoxedBurst */

const LEAST_SIDE = 8;
const CAPTION_HEIGHT = 16;
const SHORTEST_CAPTION = 100;
const LONGEST_CAPTION = 260;
const CLICK_REACH = 6;

/**
 * @param {Box} one
 * @param {Box} other
 */
function overlap(one, other) {
  return one.left < other.left + other.width && other.left < one.left + one.width &&
    one.top < other.top + other.height && other.top < one.top + one.height;
}

/**
 * From a burst's middle and size, widened so that even a click can be seen.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
export function boxAround(x, y, width, height) {
  const [across, down] = [Math.max(width + 4, LEAST_SIDE), Math.max(height + 4, LEAST_SIDE)];
  return {left: x - across / 2, top: y - down / 2, width: across, height: down};
}

/**
 * The first free place of: right, left, above, below. A caption that is too long for any is cut.
 * @param {import('./canvas.js').Pen} pen
 * @param {Box} plot
 * @param {BoxedBurst} boxed
 * @param {Box[]} taken
 * @param {boolean} prefersAbove
 */
function drawCaption(pen, plot, {burst, box, caption}, taken, prefersAbove) {
  const room = Math.max(box.left - plot.left, plot.left + plot.width - box.left - box.width) - 12;
  const widest = Math.min(prefersAbove ? Infinity : Math.max(room, SHORTEST_CAPTION), LONGEST_CAPTION);
  let text = caption;
  while (pen.context.measureText(text).width > widest) {
    text = `${text.slice(0, -2)}…`;
  }
  const width = pen.context.measureText(text).width + 8;
  const middle = box.top + (box.height - CAPTION_HEIGHT) / 2;
  const level = Math.max(Math.min(middle, plot.top + plot.height - CAPTION_HEIGHT), plot.top);
  const start = Math.max(Math.min(box.left, plot.left + plot.width - width), plot.left);
  const beside = [[box.left + box.width + 3, level], [box.left - width - 3, level]];
  const over = [[start, box.top - CAPTION_HEIGHT - 2], [start, box.top + box.height + 2]];
  const place = [...prefersAbove ? [...over, ...beside] : [...beside, ...over], [start, level]]
    .map(([left, top]) => ({left, top, width, height: CAPTION_HEIGHT}))
    .find((each) => each.left >= plot.left && each.left + width <= plot.left + plot.width &&
      each.top >= plot.top && each.top + CAPTION_HEIGHT <= plot.top + plot.height &&
      !taken.some((other) => overlap(each, other)));
  if (place) {
    taken.push(place);
    pen.context.fillStyle = 'rgb(8 12 40 / 80%)';
    pen.context.fillRect(place.left, place.top, width, CAPTION_HEIGHT);
    write(pen, text, place.left + 4, place.top + 8.5, 'left', burst.decoded ? '#fff' : '#ffb98a');
  }
}

/**
 * @param {import('./canvas.js').Pen} pen
 * @param {Box} plot
 * @param {BoxedBurst[]} bursts earlier ones get their captions first
 * @param {boolean} prefersAbove where time runs sideways
 */
export function drawBoxes(pen, plot, bursts, prefersAbove) {
  const {context} = pen;
  const inView = bursts.filter(({box}) => overlap(box, plot));
  clipped(pen, plot, () => {
    for (const {burst, box} of inView) {
      context.strokeStyle = burst.decoded ? '#fff' : '#ff9d5c';
      context.setLineDash(burst.decoded ? [] : [3, 2]);
      context.strokeRect(box.left, box.top, box.width, box.height);
    }
    /** @type {Box[]} */
    const taken = [];
    for (const boxed of inView.sort((one, other) => +other.burst.decoded - +one.burst.decoded)) {
      drawCaption(pen, plot, boxed, taken, prefersAbove);
    }
  });
}

/**
 * The link of the smallest burst under the pointer, if there is one.
 * @param {BoxedBurst[]} bursts
 * @param {MouseEvent} event
 */
export function linkUnder(bursts, {offsetX, offsetY}) {
  const pointer = boxAround(offsetX, offsetY, CLICK_REACH, CLICK_REACH);
  const [found] = bursts.filter(({box}) => overlap(box, pointer))
    .sort((one, other) => one.box.width * one.box.height - other.box.width * other.box.height);
  return found ? burstLink(found.burst) : undefined;
}

/**
 * @param {BoxedBurst[]} bursts
 * @param {MouseEvent} event
 */
export function openBurstUnder(bursts, event) {
  const link = linkUnder(bursts, event);
  if (link) {
    location.hash = link;
  }
}
