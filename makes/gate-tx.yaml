# Gate TX. The frame is three bytes, each sent from its lowest bit.
#
#     47 units of pause, a long pulse, serial:16 button:4 serial:4
version: 1
name: gate-tx
summary: Gate TX gate remotes

coding: pwm
unit_us: 350
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 24
start: one
trim_bits: true
pause: 35..60
transform: [invert]

fields:
  serial: 7-0 15-8 23-20
  button: {bits: 19-16, as: number}
