# Legrand's fixed code. The first bit's gap is part of the pause.
#
#     code:18, 15 units of pause
version: 1
name: legrand
summary: Legrand and 1byone doorbells

coding: pwm
unit_us: 360
symbols: [[gap 3, pulse 1], [gap 1, pulse 3]]
length: 18
pause: 11..19
