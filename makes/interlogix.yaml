# Interlogix. The serial number is sent from its lowest bit, and its top digit is the device.
# Of five inputs, the first is taken as the contact and the third as the cover.
#
#     a long pulse, 12 zeros and a 1, serial:24 counter:3 battery_low inputs:12 parity:2
version: 1
name: interlogix
summary: Interlogix, GE and UTC security sensors
aliases: [interlogix-security]

coding: ppm
unit_us: 122
symbols: [[pulse 1, gap 1], [pulse 1, gap 2]]
sync_word: 00000001
length: 42
checks:
  - {type: xor, over: 0-39, at: 40-41, init: 0b11}

fields:
  serial: 23-0
  device:
    bits: 23-20
    names: {2: smoke, 3: panic, 4: motion, 6: heat, 9: glass, 10: contact, 13: glass, 14: freeze,
            15: keyfob}
  button: {bits: 28-30, as: number, when: {23-20: 0xf}}
  open: {bits: 29, as: flag, when: {23-20: 0xa}}
  tamper: {bits: 33, as: flag, when: {23-20: 0xa}}
  battery_low: {bits: 27, as: flag, when: {23-20: [0x2, 0x3, 0x4, 0x6, 0x9, 0xa, 0xd, 0xe]}}
identity: [serial, button]
