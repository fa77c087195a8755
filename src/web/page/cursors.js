// Two cursors that measure a width. A click sets each in turn, and either can be dragged.
import {write, xOf} from './canvas.js';
import {byId} from './dom.js';
import {quantity} from './format.js';

const GRAB_REACH = 8;
const NAMES = ['A', 'B'];

export class Cursors {
  /** @type {number[]} */
  #times_s = [];
  #dragged = -1;
  #zoom;
  #repaint;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./zoom.js').Zoom} zoom
   * @param {() => void} repaint
   */
  constructor(canvas, zoom, repaint) {
    this.#zoom = zoom;
    this.#repaint = repaint;
    // In the capture phase, so that grabbing a cursor does not also start a pan.
    canvas.addEventListener('pointerdown', (event) => {
      const reach_s = GRAB_REACH * zoom.span_s / zoom.plotWidth;
      this.#dragged = this.#times_s.findIndex((time_s) => Math.abs(time_s - zoom.timeAt(event.offsetX)) < reach_s);
      if (this.#dragged >= 0) {
        event.preventDefault();
        canvas.setPointerCapture(event.pointerId);
      }
    }, {capture: true});
    canvas.addEventListener('pointermove', (event) => {
      if (this.#dragged >= 0) {
        this.#set(this.#dragged, zoom.timeAt(event.offsetX));
      }
    });
    canvas.addEventListener('lostpointercapture', () => this.#dragged = -1);
    canvas.addEventListener('keydown', (event) => {
      const index = event.ctrlKey || event.metaKey ? -1 : NAMES.indexOf(event.key.toUpperCase());
      if (index >= 0) {
        this.#set(Math.min(index, this.#times_s.length), zoom.range.from_s + zoom.span_s / 2);
      } else if (event.key === 'Escape') {
        this.clear();
      }
    });
  }

  /** @param {number} x on the canvas; a third click starts again */
  place(x) {
    this.#times_s.length %= NAMES.length;
    this.#set(this.#times_s.length, this.#zoom.timeAt(x));
  }

  clear() {
    this.#times_s = [];
    this.#tell();
  }

  /**
   * @param {number} index
   * @param {number} time_s
   */
  #set(index, time_s) {
    this.#times_s[index] = time_s;
    this.#tell();
  }

  #tell() {
    const width_s = Math.abs(this.#times_s[1] - this.#times_s[0]);
    byId('cursor-readout').textContent = width_s > 0 ?
      `A to B: ${quantity(width_s, 's', 4)} (${quantity(1 / width_s, 'Hz')})` :
      this.#times_s.length > 0 ? 'Click again for cursor B.' : 'Click twice to measure a width.';
    this.#repaint();
  }

  /**
   * @param {import('./canvas.js').Pen} pen
   * @param {import('./canvas.js').Box} box
   */
  draw(pen, box) {
    this.#times_s.forEach((time_s, index) => {
      const x = xOf(box, this.#zoom.range, time_s);
      if (x >= box.left && x <= box.left + box.width) {
        pen.context.fillStyle = pen.colour('good');
        pen.context.fillRect(x - 0.75, box.top + 20, 1.5, box.height - 20);
        pen.context.fillRect(x - 7, box.top + 20, 14, 15);
        write(pen, NAMES[index], x, box.top + 28, 'center', 'card');
      }
    });
  }
}
