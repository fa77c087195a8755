# Nero Radio. Some remotes send one more bit, and the fields count from the end.
#
#     49 short pulses, a pulse of 4 units, a gap of 1, serial:28 button:4 serial:16 unknown:8
version: 1
name: nero-radio
summary: Nero Radio shutter remotes

coding: pwm
unit_us: 208
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: [56, 57]
before: [pulse 1, gap 1, pulse 4, gap 1]

fields:
  serial:
    - {bits: 0-27 32-47, length: 56}
    - {bits: 0-28 33-48, length: 57}
  button:
    - {bits: 28-31, as: number, length: 56}
    - {bits: 29-32, as: number, length: 57}
