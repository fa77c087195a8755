# Nice's One: the frame of FloR-S, and 20 more bits.
#
#     a pulse and a gap of 3 units, button:4 frame:4 encrypted:64, a pulse of 3 units
version: 1
name: nice-one
summary: Nice One gate remotes
rolling: true

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 72
stop: sync
before: [pulse 3, gap 3]
pause: 40..65

fields:
  button: {bits: 0-3, as: number}
  encrypted: 8-71
  frame: {bits: 0-3, xor: 4-7, invert: true, as: number}
