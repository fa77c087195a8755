# CAME's fixed codes. The short frame is set by switches; the long one has no known parts.
#
#     a pause, a short pulse, dip:10 button:2 or code:24
version: 1
name: came
summary: CAME TOP and TAM gate remotes
priority: 1

coding: pwm
unit_us: 320
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: [12, 24]
start: zero
trim_bits: true
pause: 28..90 # models differ
transform: [invert]

fields:
  dip: {bits: 0-9, as: switches, length: 12}
  button: {bits: 10-11, as: number, length: 12}
