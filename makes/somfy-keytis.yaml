# Somfy's Keytis. Its first seven bytes are chained as in RTS, and three more count the frames.
#
#     square waves of 4 units, a pulse of 7, a gap of 1,
#     seed:4 button:4 unknown:4 checksum:4 counter:16 serial:24 frame:24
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
unscramble: [xor-chain]
checks:
  - {type: xor, over: 0-11 16-55, at: 12-15}

fields:
  serial: 32-55
  button: {bits: 4-7, as: number}
  counter: {bits: 16-31, as: number}
