# A-OK's motor remotes. `channel` has a bit for each channel. Up and down end with a second code.
#
#     a pulse of 18 units, a gap of 2, 0xa3 serial:24 channel:16 button:8 sum:8, a long pulse
version: 1
name: a-ok
summary: A-OK AC114 blinds and projector screens
aliases: [aok]

coding: pwm
unit_us: 285
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 64
stop: one
before: [pulse 18.3, gap 2]
pause: 28..46
fixed: {0-7: 0xa3}
checks:
  - {type: sum, over: 8-55, at: 56-63}

fields:
  serial: 8-31
  button: {bits: 48-55, as: number}
  action: {bits: 48-55, names: {0x0b: up, 0x43: down, 0x23: stop, 0x53: prog}}
  channel: {bits: 32-47, as: number}
