# Dickert's MAHS. Each three-way switch, the user's or the factory's, takes two bits.
#
#     110 units of pause, a short pulse, dip:36
version: 1
name: dickert-mahs
summary: Dickert MAHS gate remotes

coding: pwm
unit_us: 410
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 36
start: zero
pause: 110
transform: [invert]

fields:
  dip: {bits: 0-35, letters: "-o +"}
