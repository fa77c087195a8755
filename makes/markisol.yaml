# Markisol's blinds, also sold as BOFU, E-Motion and Rollerhouse. Each byte is sent from its lowest
# bit, and all five add up to 1. Frames follow each other without a pause.
#
#     a pulse of 15 units, a gap of 7, a pulse of 5, a gap of 1,
#     serial:16 button:2 zone button channel:4 zone unknown:2 button unknown:4 checksum:8
version: 1
name: markisol
summary: Markisol, BOFU and Rollerhouse blinds
aliases: [bofu]

coding: pwm
unit_us: 332
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 40
before: [pulse 14.7, gap 7.4, pulse 5, gap 1]
pause: 21..35
transform: [reflect-bytes]
checks:
  - {type: sum, over: 0-31, at: 32-39, init: 0xfe, xor_out: 0xff}

fields:
  serial: 0-15
  button: {bits: 16 17 27 19, as: number}
  action:
    bits: 16 17 27 19
    names: {12: up, 1: down, 5: stop, 14: h-up, 3: h-down, 4: confirm, 0: limit, 13: limit}
  channel: {bits: 20-23, as: number}
  zone: {bits: 24 18, as: number, add: 1}
