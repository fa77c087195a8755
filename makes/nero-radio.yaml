# Nero Radio. Its parts are not told apart here.
#
#     49 short pulses, a pulse of 4 units, a gap of 1, code:56
version: 1
name: nero-radio
summary: Nero Radio shutter remotes

coding: pwm
unit_us: 208
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 56
before: [pulse 1, gap 1, pulse 4, gap 1]
