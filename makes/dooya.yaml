# Dooya's motor remotes. A short press ends with frames whose last four bits are inverted.
#
#     a pulse of 13 units, a gap of 4, serial:24 has_channels:4 channel:4 button:8
version: 1
name: dooya
summary: Dooya blinds and curtains

coding: pwm
unit_us: 360
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 40
before: [pulse 13.3, gap 4]
pause: 32..46

fields:
  serial: 0-23
  button: {bits: 32-39, as: number}
  action:
    bits: 32-39
    names: {0x11: up, 0x1e: up, 0x33: down, 0x3c: down, 0x55: stop, 0x79: up+down,
            0x80: up+stop, 0x81: down+stop, 0xcc: prog}
  channel: {bits: 28-31, as: number}
