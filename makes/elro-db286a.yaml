# Elro's bell push. No rule is known that leads from one of its two codes to the other.
#
#     serial:32, a short pulse, 11 units of pause
version: 1
name: elro-db286a
summary: Elro DB286A doorbells
alternates: true

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 32
stop: zero
pause: 8..14

fields:
  serial: 0-31
