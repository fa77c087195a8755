# King Gates' Stylo 4K. Every field is sent from its lowest bit.
#
#     short pulses, a gap of 6 units, a pulse of 2,
#     serial:16 1 button:4 serial:16, 16 zeros, encrypted:32 0000
version: 1
name: kinggates-stylo4k
summary: King Gates Stylo 4K gate remotes
rolling: true

coding: pwm
unit_us: 375
symbols: [[gap 3, pulse 1], [gap 1, pulse 3]]
length: 89
start: sync
before: [pulse 1, gap 6, pulse 2, gap 0]
fixed: {16: 1, 37-52 85-88: 0}

fields:
  serial: 36-21 15-0
  button: {bits: 20-17, as: number}
  encrypted: 84-53
