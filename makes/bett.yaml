# BETT. Each three-way switch takes two bits.
#
#     dip:18, 44 units of pause
version: 1
name: bett
summary: BETT and Berner gate remotes

coding: pwm
unit_us: 320
symbols: [[pulse 1, gap 6.3], [pulse 6.3, gap 1]]
length: 18
pause: 34..56

fields:
  dip: {bits: 0-17, letters: "- o+"}
