# Scher-Khan's Magicar alarms. A bit is one period of a square wave, and frames follow each other
# without a pause. Only the parts of the 51-bit frame are known.
#
#     pulses and gaps of 2 units, 0 serial:22 button:4 serial:4 complement:4 counter:16,
#     a pulse of 2 units
version: 1
name: scher-khan
summary: Scher-Khan Magicar car alarms
aliases: [magicar]
rolling: true

coding: pwm
unit_us: 740
symbols: [[pulse 1, gap 1], [pulse 1.5, gap 1.5]]
length: [51, 35, 57, 63, 64, 81, 82]
before: [pulse 2, gap 2, pulse 2, gap 2]
after: [gap 0, pulse 2]
pause: 7..18
fixed: {0: 0}
checks:
  - {type: complement, over: 23-26, at: 31-34, length: 51}

fields:
  serial: {bits: 0-22 27-30, length: 51}
  button: {bits: 23-26, as: number, length: 51}
  counter: {bits: 35-50, as: number, length: 51}
