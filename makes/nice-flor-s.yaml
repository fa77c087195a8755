# Nice's FloR-S. The serial number lies in the encrypted part. The frames of a press are numbered
# from 1, and the number is sent XORed with NOT button.
#
#     a pulse and a gap of 3 units, button:4 frame:4 encrypted:44, a pulse of 3 units
version: 1
name: nice-flor-s
summary: Nice FloR-S gate remotes
rolling: true

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 52
stop: sync
trim_bits: true
before: [pulse 3, gap 3]
pause: 36..56

fields:
  button: {bits: 0-3, as: number}
  encrypted: 8-51
  frame: {bits: 0-3, xor: 4-7, invert: true, as: number}
