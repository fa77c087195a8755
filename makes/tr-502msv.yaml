# The TR-502MSV, sold with RC-710 sockets.
#
#     a short pulse, serial:12 socket:2 group on dim 0 checksum:2, 120 units of pause
version: 1
name: tr-502msv
summary: TR-502MSV socket remotes

coding: pwm
unit_us: 680
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 20
start: zero
pause: 120
transform: [invert]
fixed: {17: 0}
checks:
  - {type: xor, over: 12-17, at: 18-19}

fields:
  serial: 0-11
  button: {bits: 13 12, as: number, add: 1, when: {14: 0}}
  action: {bits: 15-16, names: {0: "off", 1: bright, 2: "on", 3: dim}}
  group: {bits: 14, as: flag}
