# X10's radio remotes: two bytes, each followed by its complement.
#
#     a pulse of 16 units, a gap of 8, house:4 0 unit3 00, command unit2 off unit0 unit1 000
version: 1
name: x10
summary: X10 home automation remotes
aliases: [x10-rf]

coding: ppm
unit_us: 560
symbols: [[pulse 1, gap 1], [pulse 1, gap 3]]
length: 32
before: [pulse 16, gap 8]
pause: 70..115
fixed: {4 6-7 21-23: 0}
checks:
  - {type: complement, over: 0-7 16-23, at: 8-15 24-31}

fields:
  house: {bits: 0-3, letters: MNOPCDABEFGHKLIJ}
  button: {bits: 5 17 20 19, as: number, add: 1, when: {16: 0}}
  action:
    - {bits: 18, names: {0: "on", 1: "off"}, when: {16: 0}}
    - {bits: 19-20, names: {0: all-off, 1: bright, 2: all-on, 3: dim}, when: {16-18: 100}}
