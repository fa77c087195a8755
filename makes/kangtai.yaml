# Kangtai's socket remotes, sold as Cotech and others. The digits are scrambled by one of two tables
# that all remotes share, which takes no key to undo. Frames follow each other without a pause.
# Four come as below, and then the same bits four times in a 1:2 code behind a long header.
#
#     a short pulse, 6 units of gap, serial:16 counter:2 on button:5
version: 1
name: kangtai
summary: Kangtai and Cotech socket remotes
aliases: [cotech]
rolling: true

coding: pwm
unit_us: 385
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 24
before: [pulse 1, gap 6]
pause: 7
unscramble:
  - set: 4-23
    table: [0x1, 0x8, 0x4, 0xe, 0x2, 0x7, 0xd, 0x6, 0xf, 0xc, 0x0, 0xa, 0x3, 0xb, 0x5, 0x9]
    xor: 8-23
    when: {2: 0}
  - set: 4-23
    table: [0xf, 0x6, 0x0, 0xb, 0x5, 0x2, 0xa, 0x4, 0xc, 0xd, 0xe, 0x8, 0x1, 0x9, 0x3, 0x7]
    xor: 8-23
    when: {2: 1}
  - {set: 0 3, invert: true}

fields:
  serial: 0-15
  button: {bits: 19-23, as: number}
  action: {bits: 18, names: {0: "off", 1: "on"}}
  counter: {bits: 16-17, as: number}
identity: [serial, button, action]
