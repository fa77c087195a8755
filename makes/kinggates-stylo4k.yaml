# King Gates' Stylo 4K. Its parts are not told apart here.
#
#     short pulses, a gap of 6 units, a pulse of 2, code:89
version: 1
name: kinggates-stylo4k
summary: King Gates Stylo 4K gate remotes
rolling: true

coding: pwm
unit_us: 375
symbols: [[gap 3, pulse 1], [gap 1, pulse 3]]
length: 89
start: sync
before: [pulse 1, gap 6, pulse 2, gap 0]
