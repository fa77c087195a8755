# CAME's fixed codes. The short frame is set by switches; the others have no known parts.
# Airforce hoods send 18 bits, and Prastel remotes 25.
#
#     a pause, a short pulse, dip:10 button:2 or code:18, 24 or 25
version: 1
name: came
summary: CAME TOP and TAM gate remotes
priority: 1

coding: pwm
unit_us: 320
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: [12, 24, 18, 25]
start: zero
trim_bits: [12, 24]
pause: 28..90 # models differ
transform: [invert]

fields:
  dip: {bits: 0-9, as: switches, length: 12}
  button: {bits: 10-11, as: number, length: 12}
