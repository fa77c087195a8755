# X10's alarm sensors and their remotes. A sensor's event is
# `closed tamper 00 motion no_delay 0 battery_low`, and a remote's is its button.
#
#     a pulse of 16 units, a gap of 8, serial:8 repeat:4 complement:4 event:8 complement:8
#     serial:8 parity
version: 1
name: x10-security
summary: X10 door and motion sensors, and alarm remotes

coding: ppm
unit_us: 560
symbols: [[pulse 1, gap 1], [pulse 1, gap 3]]
length: 41
before: [pulse 16, gap 8]
pause: 70..115
checks:
  - {type: repeat, over: 0-3, at: 8-11}
  - {type: complement, over: 4-7 16-23, at: 12-15 24-31}
  - {type: parity, over: 0-39, at: 40}

fields:
  serial: 0-7 32-39
  device:
    - {bits: 18-22, names: {0b00000: contact, 0b00010: contact, 0b00110: motion}}
    - {bits: 22, names: {1: keyfob}}
  button:
    - {bits: 16-23, as: number, when: {22: 1}}
    - {bits: 16-23, as: number, when: {20-22: 100}}
  action:
    bits: 16-23
    names: {0x06: arm, 0x82: disarm, 0x86: disarm, 0x26: panic, 0x88: panic, 0x98: panic,
            0x42: lights-a-on, 0xc2: lights-a-off, 0x46: lights-b-on, 0xc6: lights-b-off}
  open: {bits: 16, as: flag, invert: true, when: {18-22: [00000, 00010, 00110]}}
  tamper: {bits: 17, as: flag, when: {18-22: [00000, 00010, 00110]}}
  battery_low: {bits: 23, as: flag}
