# Marantec's short fixed code.
#
#     serial:20 button:4, 16 units of pause
version: 1
name: marantec24
summary: Marantec 24-bit garage remotes

coding: pwm
unit_us: 800
symbols: [[pulse 1, gap 4], [pulse 2, gap 3]]
length: 24
pause: 11..21
transform: [invert]

fields:
  serial: 0-19
  button: {bits: 20-23, as: number}
