// Pan and zoom along a canvas's time axis: by drag, wheel, pinch, keys and buttons.
import {button} from './dom.js';

/** @typedef {import('./types.js').TimeRange} TimeRange */

export const PLOT_LEFT = 56; // the room for the labels of the other axis
const CLICK_SLACK = 4; // pixels that a click may move
const ZOOM_STEP = 2;
const PAN_STEP = 0.1;

export class Zoom {
  /** @type {TimeRange} */
  range = {from_s: 0, to_s: 1};
  #bounds = this.range;
  #shortest_s = 1;
  #canvas;
  #onChange;
  /** @type {Map<number, number>} the x of each pointer that is down */
  #pointers = new Map();
  #travel = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} toolbar gets the buttons
   * @param {() => void} onChange
   * @param {(event: PointerEvent) => void} onClick
   */
  constructor(canvas, toolbar, onChange, onClick) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    toolbar.append(button('−', () => this.#scale(ZOOM_STEP), 'Zoom out'),
      button('+', () => this.#scale(1 / ZOOM_STEP), 'Zoom in'),
      button('All', () => this.show(this.#bounds), 'Show all'));
    canvas.addEventListener('wheel', (event) => this.#wheel(event), {passive: false});
    canvas.addEventListener('keydown', (event) => this.#key(event));
    canvas.addEventListener('pointerdown', (event) => {
      if (!event.defaultPrevented && event.button === 0) {
        canvas.setPointerCapture(event.pointerId);
        this.#travel = this.#pointers.size > 0 ? Infinity : 0;
        this.#pointers.set(event.pointerId, event.offsetX);
      }
    });
    canvas.addEventListener('pointermove', (event) => this.#drag(event));
    canvas.addEventListener('pointercancel', (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener('pointerup', (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#travel < CLICK_SLACK) {
        onClick(event);
      }
    });
  }

  get span_s() {
    return this.range.to_s - this.range.from_s;
  }

  get plotWidth() {
    return Math.max(this.#canvas.clientWidth - PLOT_LEFT, 1);
  }

  /** @param {number} x on the canvas */
  timeAt(x) {
    return this.range.from_s + this.span_s * (x - PLOT_LEFT) / this.plotWidth;
  }

  /**
   * Sets the limits and the range, and tells nobody.
   * @param {TimeRange} bounds
   * @param {number} shortest_s
   * @param {TimeRange} range
   */
  reset(bounds, shortest_s, {from_s, to_s}) {
    this.#bounds = bounds;
    this.#shortest_s = shortest_s;
    this.range = {from_s, to_s};
  }

  /** @param {TimeRange} wanted which is moved to lie within the bounds */
  show(wanted) {
    const span_s = this.#allowedSpan(wanted.to_s - wanted.from_s);
    const from_s = Math.max(Math.min(wanted.from_s, this.#bounds.to_s - span_s), this.#bounds.from_s);
    this.range = {from_s, to_s: from_s + span_s};
    this.#onChange();
  }

  /** @param {number} span_s */
  #allowedSpan(span_s) {
    return Math.min(Math.max(span_s, this.#shortest_s), this.#bounds.to_s - this.#bounds.from_s);
  }

  /**
   * @param {number} factor by which the span grows
   * @param {number} [x] that keeps its time
   */
  #scale(factor, x = PLOT_LEFT + this.plotWidth / 2) {
    const span_s = this.#allowedSpan(this.span_s * factor);
    const from_s = this.timeAt(x) - span_s * (x - PLOT_LEFT) / this.plotWidth;
    this.show({from_s, to_s: from_s + span_s});
  }

  /** @param {number} share of the span, towards later */
  #pan(share) {
    const shift_s = share * this.span_s;
    this.show({from_s: this.range.from_s + shift_s, to_s: this.range.to_s + shift_s});
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#pan(event.deltaX * pixels / this.plotWidth);
    } else {
      this.#scale(Math.exp(event.deltaY * pixels / (event.ctrlKey ? 80 : 300)), event.offsetX);
    }
  }

  /** @param {PointerEvent} event */
  #drag({pointerId, offsetX}) {
    const before = this.#pointers.get(pointerId);
    if (before === undefined || before === offsetX) {
      return;
    }
    this.#pointers.set(pointerId, offsetX);
    this.#travel += Math.abs(offsetX - before);
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (other !== undefined) {
      this.#scale(Math.max(Math.abs(before - other), 20) / Math.max(Math.abs(offsetX - other), 20), other);
    } else if (this.#travel >= CLICK_SLACK) {
      this.#pan((before - offsetX) / this.plotWidth);
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = event.shiftKey ? PAN_STEP / 10 : PAN_STEP;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      'ArrowLeft': () => this.#pan(-step),
      'ArrowRight': () => this.#pan(step),
      '+': () => this.#scale(1 / ZOOM_STEP),
      '=': () => this.#scale(1 / ZOOM_STEP),
      '-': () => this.#scale(ZOOM_STEP),
      '0': () => this.show(this.#bounds),
    };
    const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (act) {
      event.preventDefault();
      act();
    }
  }
}
