# Kia car fobs that count their presses in the clear.
#
#     a run of zeros, 1111 counter:16 serial:28 button:4 crc:8, a pulse and a gap of 6 units
version: 1
name: kia
summary: Kia car fobs (FSK)
aliases: [kia-seed]
rolling: true

coding: manchester
unit_us: 245
square_periods: true
length: 60
after: [gap 0..8, pulse 6]
fixed: {0-3: 1111}
checks:
  - {type: crc, over: 4-51, at: 52-59, poly: 0x7f}

fields:
  serial: 20-47
  button: {bits: 48-51, as: number}
  counter: {bits: 4-19, as: number}
