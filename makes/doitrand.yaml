# Doitrand's fixed code.
#
#     62 units of pause, a pulse of 2, code:37
version: 1
name: doitrand
summary: Doitrand gate remotes

coding: pwm
unit_us: 385
symbols: [[gap 3, pulse 1], [gap 1, pulse 3]]
length: 37
start: sync
before: [gap 62, pulse 2, gap 0]
pause: 50..80
transform: [invert]
