// The JSON that fobrx sends. Only the keys that the page uses are here.

/** @typedef {Record<string, string>} Match */
/** @typedef {{from_s: number, to_s: number}} TimeRange */

/**
 * @typedef {object} RadioStatus
 * @property {string} name
 * @property {boolean} connected
 * @property {string} fault
 * @property {boolean} is_recording
 * @property {number} center_hz 0 if unknown
 * @property {number} rate_hz
 * @property {number | null} gain_db
 * @property {number} bands
 * @property {number | null} noise_dbfs
 * @property {number} clipped the share of the samples since the last status
 * @property {number} unheard_s
 * @property {number} time
 */

/** @typedef {{run: number, radio: RadioStatus | null, codings: string[], most_dropped_bytes: number}} Status */

/**
 * @typedef {object} Spectrum
 * @property {number} time
 * @property {number} duration
 * @property {number} center_hz
 * @property {number} rate_hz
 * @property {string} shades
 */

/**
 * @typedef {object} Burst
 * @property {number} recording 0 for the air
 * @property {number} burst
 * @property {number} time
 * @property {number} duration
 * @property {string | null} utc
 * @property {number | null} freq_hz
 * @property {number | null} offset_hz
 * @property {number | null} bandwidth_hz
 * @property {number} center_hz
 * @property {number | null} snr_db
 * @property {boolean} decoded
 * @property {string} caption
 * @property {boolean} has_more_records
 * @property {string | null} name
 */

/**
 * @typedef {object} Heard
 * @property {number} key
 * @property {Match | null} match
 * @property {Match[]} codes
 * @property {string} [why_no_match]
 * @property {SensorDefinition} [as_sensor]
 * @property {Match} [shape]
 * @property {string | null} remote
 * @property {string | null} button
 * @property {string | null} sensor
 * @property {{state: string | null, tamper: boolean | null, battery_low: boolean | null}} [state]
 * @property {string | null} make
 * @property {string} transmitter
 * @property {number} presses
 * @property {boolean} down
 * @property {number} time
 * @property {string | null} utc
 * @property {string} [file]
 * @property {number | null} freq_hz
 * @property {number | null} snr_db
 */

/** @typedef {Record<string, string | number | Match | Match[]>} SensorDefinition */

/**
 * @typedef {object} Names
 * @property {object} page
 * @property {Record<string, {class: string, buttons: Record<string, {id: string, matches: Match[]}>}>} page.remotes
 * @property {Record<string, {id: string, definition: SensorDefinition}>} page.sensors
 * @property {Match[]} page.ignore
 * @property {Record<string, string>} set_aside
 * @property {{remote?: string, button?: string, sensor?: string, class: string | null}[]} configuration
 */

/**
 * @typedef {object} Recording
 * @property {number} recording
 * @property {string} title
 * @property {string} format
 * @property {number | null} rate_hz
 * @property {boolean} rate_assumed
 * @property {number | null} center_hz
 * @property {number} duration
 * @property {number | null} noise_dbfs
 * @property {number | null} clipped
 * @property {number} bursts
 * @property {number} listed
 * @property {boolean} done
 * @property {number} progress
 * @property {string | null} error
 * @property {string[]} warnings
 */

/**
 * @typedef {TimeRange & {rows: number, center_hz: number, low_hz: number, high_hz: number,
 *     floor_db: number, top_db: number, shades: string}} Spectrogram
 */

/**
 * @typedef {object} FrameRecord
 * @property {string} bits
 * @property {string | null} [symbols]
 * @property {string} hex
 * @property {number} nbits
 * @property {number} repeats
 * @property {number} confidence
 * @property {string} modulation
 * @property {string} coding
 * @property {number} symbol_us
 * @property {string | null} protocol
 * @property {string | null} code
 * @property {Record<string, string | number | boolean> | null} fields
 * @property {{name: string, first: number, count: number}[]} field_places
 */

/**
 * @typedef {TimeRange & {rate_hz: number, is_timings: boolean, listed: Burst, report: string | null,
 *     burst: {burst: number, outcome: string, reason: string | null, deviation_hz: number | null,
 *             records: FrameRecord[]} | null}} BurstDetail
 */

/**
 * @typedef {TimeRange & {bit: number, number: number | null, doubtful: boolean,
 *     field: string | null}} PlottedSymbol
 */

/** @typedef {(number | null)[]} Extents the lowest and the highest value of each column in turn */

/**
 * @typedef {object} Stages
 * @property {Extents | null} envelope
 * @property {Extents | null} level
 * @property {Extents | null} flattened
 * @property {Extents} signal
 * @property {boolean} is_frequency
 * @property {boolean} agc_applied
 * @property {PlottedSymbol[]} symbols
 */

/** @typedef {{from_s: number, rate_hz: number, parts: number, values: (number | null)[]}} Samples */

/**
 * @typedef {TimeRange & {samples: Samples | null, spectrogram: Spectrogram | null,
 *     stages: Stages | null}} Plot
 */

/**
 * @typedef {object} Comparison
 * @property {number} nbits
 * @property {string} coding
 * @property {string} text as `inspect --compare` words it
 * @property {{first: number, bits: string, file: string}[]} messages
 */

export {};
