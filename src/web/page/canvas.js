// What the plots share: a canvas that keeps up with its size and the theme, axes, and colours.

/** @typedef {import('./types.js').TimeRange} TimeRange */
/** @typedef {{left: number, top: number, width: number, height: number}} Box in CSS pixels */

/**
 * @typedef {object} Pen
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {(name: string) => string} colour one of the style sheet's
 */

export const NIGHT = 'rgb(8 12 40)';
const HEAT_STOPS = [[8, 12, 40], [28, 52, 110], [36, 104, 146], [78, 158, 154], [176, 204, 138], [255, 248, 196]];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(pen: Pen) => void} draw
 * @returns {() => void} asks for it to be drawn at the next frame
 */
export function painter(canvas, draw) {
  let isDue = false;
  const paint = () => {
    isDue = false;
    const {clientWidth: width, clientHeight: height} = canvas;
    const context = canvas.getContext('2d');
    if (context && width > 0) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
      context.scale(devicePixelRatio, devicePixelRatio);
      context.font = '11px system-ui, sans-serif';
      context.textBaseline = 'middle';
      const style = getComputedStyle(canvas);
      draw({context, width, height, colour: (name) => style.getPropertyValue(`--${name}`)});
    }
  };
  const repaint = () => {
    if (!isDue) {
      isDue = true;
      requestAnimationFrame(paint);
    }
  };
  new ResizeObserver(repaint).observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint);
  return repaint;
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} align
 * @param {string} [colour]
 */
export function write({context, colour: themed}, text, x, y, align, colour = 'quiet') {
  context.textAlign = align;
  context.fillStyle = themed(colour) || colour;
  context.fillText(text, x, y);
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {() => void} draw
 */
export function clipped({context}, box, draw) {
  context.save();
  context.beginPath();
  context.rect(box.left, box.top, box.width, box.height);
  context.clip();
  draw();
  context.restore();
}

/**
 * Round values from `low` to `high`, 1, 2 or 5 times a power of ten apart, each with its label.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
export function ticks(low, high, most) {
  const least = (high - low) / Math.max(most, 1);
  const decade = Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((each) => each * 10 ** decade).find((each) => each >= least) ?? NaN;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 12);
  const marks = [];
  for (let index = Math.ceil(low / step); index * step <= high && marks.length <= most; index++) {
    marks.push({value: index * step, label: (index * step + 0).toFixed(decimals).replace('-', '−')});
  }
  return marks;
}

/**
 * @param {Box} box
 * @param {TimeRange} range
 * @param {number} time_s
 */
export function xOf(box, range, time_s) {
  return box.left + box.width * (time_s - range.from_s) / (range.to_s - range.from_s);
}

/**
 * Below the box.
 * @param {Pen} pen
 * @param {Box} box
 * @param {number} low
 * @param {number} high
 * @param {string} title
 */
export function drawBottomAxis(pen, box, low, high, title) {
  const bottom = box.top + box.height;
  for (const {value, label} of ticks(low, high, box.width / 68)) {
    const x = box.left + box.width * (value - low) / (high - low);
    const reach = pen.context.measureText(label).width / 2;
    write(pen, label, Math.min(x, pen.width - reach), bottom + 13, 'center');
    pen.context.fillRect(x - 0.5, bottom, 1, 4);
  }
  write(pen, title, box.left + box.width / 2, bottom + 28, 'center');
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {number} atBottom
 * @param {number} atTop
 */
export function drawLeftAxis(pen, box, atBottom, atTop) {
  const [low, high] = [Math.min(atBottom, atTop), Math.max(atBottom, atTop)];
  for (const {value, label} of ticks(low, high, box.height / 24)) {
    const y = box.top + box.height * (atTop - value) / (atTop - atBottom);
    write(pen, label, box.left - 7, Math.max(y, 6), 'right');
    pen.context.fillRect(box.left - 4, y - 0.5, 4, 1);
  }
}

/**
 * The frequency axis for offsets from a centre: in MHz, or in kHz where the centre is unknown.
 * @param {number} center_hz 0 if unknown
 * @param {number} low_hz
 * @param {number} high_hz
 */
export function frequencyScale(center_hz, low_hz, high_hz) {
  const unit_hz = center_hz ? 1e6 : 1e3;
  return {
    low: (center_hz + low_hz) / unit_hz,
    high: (center_hz + high_hz) / unit_hz,
    unit: center_hz ? 'MHz' : 'kHz from the centre',
  };
}

/**
 * A picture of shades, each a byte of half decibels, in lines of `width`.
 * @param {string} base64
 * @param {number | null} width null for a single line
 * @param {number} range_db the shade at which the colours end
 */
export function shadesToImage(base64, width, range_db) {
  const shades = atob(base64);
  const image = new ImageData(width ?? shades.length, shades.length / (width ?? shades.length));
  const last = HEAT_STOPS.length - 1;
  for (let at = 0; at < shades.length; at++) {
    const place = Math.min(shades.charCodeAt(at) / 2 / range_db, 1) * last;
    const below = Math.min(Math.floor(place), last - 1);
    for (let part = 0; part < 3; part++) {
      const [from, to] = [HEAT_STOPS[below][part], HEAT_STOPS[below + 1][part]];
      image.data[4 * at + part] = from + (to - from) * (place - below);
    }
    image.data[4 * at + 3] = shades.charCodeAt(at) ? 255 : 0;
  }
  return image;
}

/** @type {WeakMap<import('./types.js').Spectrogram, HTMLCanvasElement>} */
const pictures = new WeakMap();

/**
 * Time runs to the right, and frequency upwards.
 * @param {Pen} pen
 * @param {Box} box
 * @param {TimeRange} range
 * @param {import('./types.js').Spectrogram} grid
 */
export function drawSpectrogram(pen, box, range, grid) {
  const picture = pictures.get(grid) ?? document.createElement('canvas');
  if (!pictures.has(grid)) {
    const image = shadesToImage(grid.shades, grid.rows, grid.top_db - grid.floor_db);
    Object.assign(picture, {width: image.width, height: image.height});
    picture.getContext('2d')?.putImageData(image, 0, 0);
    pictures.set(grid, picture);
  }
  const left = xOf(box, range, grid.from_s);
  clipped(pen, box, () => {
    // Each line of the picture is one moment, so it is turned on its side.
    pen.context.transform(0, -box.height / picture.width,
      (xOf(box, range, grid.to_s) - left) / picture.height, 0, left, box.top + box.height);
    pen.context.drawImage(picture, 0, 0);
  });
}
