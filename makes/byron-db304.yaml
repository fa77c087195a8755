# Byron's DB304 bell push. Frames follow each other with nothing between them. The first and the
# last byte change from press to press by no known rule. The rest is as the one recorded push sent
# it in 150 presses, in which the first two bytes always had the same XOR.
#
#     encrypted:8, that XOR serial:8, 0xffdc or 0xf7dc, encrypted:8
version: 1
name: byron-db304
summary: Byron DB304 doorbells
rolling: true

coding: pwm
unit_us: 505
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 40
cyclic: true
transform: [invert]
fixed: {16-31: [0xffdc, 0xf7dc]}

fields:
  serial: {bits: 8-15, xor: 0-7}
  encrypted: 0-7 32-39
