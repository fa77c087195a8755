# Byron's BY bell pushes. A button inside chooses the melody.
#
#     6 units of pause, a short pulse, 1 serial:16 melody:3
version: 1
name: byron-by34
summary: Byron BY34 and BY101 doorbells
aliases: [byron-by101]

coding: pwm
unit_us: 498
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 20
start: zero
pause: 4 # and the start's own gap of 2
transform: [invert]
fixed: {0: 1}

fields:
  serial: 1-16
  melody: {bits: 17-19, as: number, invert: true}
identity: [serial]
