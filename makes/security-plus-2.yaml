# Chamberlain's Security+ 2.0. Two frames in turn each carry 20 bits of the fixed code, which is
# button:8 serial:32, and nine base-3 digits of the rolling one. The payload interleaves three parts
# of ten bits: two fixed and one rolling. The first four rolling digits tell in which order, and
# which are inverted. A keypad adds 24 bits with its PIN, which is not given.
#
#     16 zeros, 1111 0 second 0 longer order:4 inversion:4 payload:30 [24], 275 units of pause
version: 1
name: security-plus-2
summary: "Security+ 2.0: Chamberlain, LiftMaster and Craftsman garages"
aliases: [secplus-v2, security-2-0]
rolling: true

coding: manchester
unit_us: 250
sync_word: 111111110000
length: [42, 66]
pause: 28..345
transform: [invert]
unscramble: # to the two fixed parts, and then the rolling one
  - {set: 12-39/3, invert: true, when: {8-11: [0000, 0100, 0101, 1000, 1010]}}
  - {set: 13-40/3, invert: true, when: {8-11: [0000, 0001, 0100, 0110]}}
  - {set: 14-41/3, invert: true, when: {8-11: [0010, 0100, 0101, 0110, 1010]}}
  - {set: 12-41, from: 12-39/3 13-40/3 14-41/3, when: {4-7: [0010, 1010]}}
  - {set: 12-41, from: 12-39/3 14-41/3 13-40/3, when: {4-7: 0000}}
  - {set: 12-41, from: 13-40/3 12-39/3 14-41/3, when: {4-7: 0101}}
  - {set: 12-41, from: 13-40/3 14-41/3 12-39/3, when: {4-7: 0001}}
  - {set: 12-41, from: 14-41/3 12-39/3 13-40/3, when: {4-7: [0100, 1000]}}
  - {set: 12-41, from: 14-41/3 13-40/3 12-39/3, when: {4-7: [0110, 1001]}}
fixed: {0 2: 0}
never: {4-11 32-41: 11}
halves: [{1: 0}, {1: 1}] # the second frame's places start at 66

fields:
  serial: 20-31 78-97
  button: {bits: 12-19, as: number}
  encrypted: 4-11 32-41 70-77 98-107
