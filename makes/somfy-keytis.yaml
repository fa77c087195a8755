# Somfy's Keytis. Its first seven bytes are chained as in RTS, and three more count the frames.
#
#     square waves of 4 units, a pulse of 7, a gap of 1,
#     1010 button:4 1111 checksum:4 counter:16 serial:24 1 frame:19 checksum:4
version: 1
name: somfy-keytis
summary: Somfy Keytis gate remotes
rolling: true

coding: manchester
unit_us: 645
length: 80
before: [pulse 4, gap 4, pulse 7.4, gap 1]
transform: [invert]
code_bits: 56
unscramble: [{set: 8-55, xor: 0-47}]
fixed: {0-3: 1010, 8-11: 1111, 56: 1}
checks:
  - {type: xor, over: 0-11 16-55, at: 12-15}
  - {type: xor, over: 56-75, at: 76-79}

fields:
  serial: 32-55
  button: {bits: 4-7, as: number}
  counter: {bits: 16-31, as: number}
