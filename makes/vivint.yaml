# The 96-bit frames of Vivint's 2GIG sensors, such as the V-DW11. The state is encrypted. The CRC
# takes in four zeros after the data, for which bit 0 stands.
#
#     15 ones and a 0, 0111 type:4 counter:16 encrypted:8 serial:32 encrypted:4 crc:12
version: 1
name: vivint
summary: Vivint door, motion and glass sensors
rolling: true

coding: manchester
unit_us: 140
sync_word: 00000001
length: 80
transform: [invert]
fixed: {0-3: 0111}
checks:
  - {type: crc, over: 0-67 0 0 0 0, at: 68-79, poly: 0x805}

fields:
  serial: 32-63
  device: {bits: 4-7, names: {4: motion, 9: glass, 10: contact}}
  counter: {bits: 8-23, as: number, when: {4-7: [0x4, 0x9, 0xa]}}
  encrypted: {bits: 24-31 64-67, when: {4-7: [0x4, 0x9, 0xa]}}
