# Nice's fixed codes. The short frame is set by switches; the long one has no known parts.
#
#     36 units of pause, a short pulse, dip:10 button:2 or code:24
version: 1
name: nice-flo
summary: Nice FLO gate remotes
priority: 3

coding: pwm
unit_us: 700
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: [12, 24]
start: zero
trim_bits: true
pause: 27..42
transform: [invert]

fields:
  dip: {bits: 0-9, as: switches, length: 12}
  button: {bits: 10-11, as: number, length: 12}
