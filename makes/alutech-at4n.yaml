# Alutech's AT-4N. Serial number and button are both encrypted.
#
#     12 short pulses, 10 units of gap, encrypted:64 unknown:8
version: 1
name: alutech-at4n
summary: Alutech AT-4N gate remotes
rolling: true

coding: pwm
unit_us: 410
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 72
before: [pulse 1, gap 1, pulse 1, gap 10]
transform: [invert]

fields:
  encrypted: 0-63
