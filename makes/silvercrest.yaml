# Silvercrest's remote. The last digit follows from the button, by a table that is known for just
# one serial number.
#
#     serial:16 1111 button:4 0011 check:4, a short pulse, 29 units of pause
version: 1
name: silvercrest
summary: Silvercrest remotes
aliases: [silvercrest-remote]

coding: pwm
unit_us: 254
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 32
stop: zero
pause: 29
transform: [invert]
fixed:
  0-19: 0x7c26f
  24-27: 0x3
  20-23 28-31: [0x02, 0x13, 0x20, 0x31, 0x44, 0x55, 0x67, 0x76,
                0x8c, 0x9d, 0xaf, 0xbe, 0xc8, 0xd9, 0xeb, 0xfa]

fields:
  serial: 0-15
  button: {bits: 20-23, as: number}
