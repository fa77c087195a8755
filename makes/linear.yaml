# Linear's Multi-Code, and the Stanley remotes that share it.
#
#     dip:10, 41 units of pause
version: 1
name: linear
summary: Linear Multi-Code and Stanley garage remotes

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 10
pause: 30..52

fields:
  dip: {bits: 0-9, as: switches}
