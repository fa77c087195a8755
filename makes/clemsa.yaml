# Clemsa. Each three-way switch takes two bits.
#
#     dip:16 button:2, 48 units of pause
version: 1
name: clemsa
summary: Clemsa gate remotes

coding: pwm
unit_us: 385
symbols: [[pulse 1, gap 7], [pulse 7, gap 1]]
length: 18
pause: 38..60

fields:
  dip: {bits: 0-15, letters: "- o+"}
  button: {bits: 16-17, as: number}
