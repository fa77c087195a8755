# Chamberlain's Security+. Two frames in turn each carry ten digits of the rolling code and ten of
# the fixed one, in base 3 and two bits to a digit. A fixed digit is sent added to the two digits
# before it. The 20 fixed digits are serial:17 kind unknown button. In a keypad, of kind 0, the
# first ten hold the PIN, which is not given.
#
#     0 in the first frame or 2 in the second, 10 times (rolling fixed), 116 units of pause
version: 1
name: security-plus-1
summary: "Security+ 1.0: Chamberlain, LiftMaster and Craftsman garages"
aliases: [secplus-v1, security-1-0]
rolling: true

coding: pwm
unit_us: 503
symbols: [[gap 3, pulse 1], [gap 2, pulse 2], [gap 1, pulse 3]]
length: 21
pause: 36..145
unscramble:
  # Gather the rolling digits in 2-21 and the fixed ones in 22-41: high bits, and then low bits.
  - {set: 2-20/2 22-40/2 3-21/2 23-41/2, from: 2-38/4 4-40/4 3-39/4 5-41/4}
  - {set: 24-41, minus: 22-39, base: 3}
  - {set: 22-41, minus: 2-21, base: 3}
fixed: {1: 0}
halves: [{0: 0}, {0: 1}] # the second frame's places start at 42

fields:
  serial:
    - {bits: 64-77, base: 3, when: {78-79: 00}}
    - {bits: 22-41 64-77, base: 3}
  device: {bits: 78-79, names: {0: keypad, 1: keyfob, 2: keyfob}}
  button: {bits: 82-83, as: number}
  action: {bits: 82-83, names: {1: left, 0: middle, 2: right}, when: {78-79: [01, 10]}}
  encrypted: 2-21 44-63
