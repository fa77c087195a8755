# FAAC's SLH. Frames follow each other without a pause.
#
#     a pulse and a gap of 4 units, serial:28 button:4 encrypted:32
version: 1
name: faac-slh
summary: FAAC SLH gate remotes
rolling: true

coding: pwm
unit_us: 288
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 64
before: [pulse 4, gap 4]
pause: 6..10

fields:
  serial: 0-27
  button: {bits: 28-31, as: number}
  encrypted: 32-63
