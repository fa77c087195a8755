# Nero Sketch. Its parts are not told apart here.
#
#     47 short pulses, a pulse of 4 units, a gap of 1, code:40, a pulse of 3
version: 1
name: nero-sketch
summary: Nero Sketch shutter remotes

coding: pwm
unit_us: 332
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 40
stop: sync
before: [pulse 1, gap 1, pulse 4, gap 1]
