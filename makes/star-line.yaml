# StarLine's car alarms, also sold as Cenmax. A bit is one period of a square wave. Every field is
# sent from its lowest bit, and frames follow each other without a pause.
#
#     6 pulses and gaps of 4 units, encrypted:32 serial:24 button:8
version: 1
name: star-line
summary: StarLine and Cenmax car alarms
aliases: [starline]
rolling: true

coding: pwm
unit_us: 260
symbols: [[pulse 1, gap 1], [pulse 2, gap 2]]
length: 64
before: [pulse 4, gap 4, pulse 4, gap 4]
pause: 36..60

fields:
  serial: 55-32
  button: {bits: 63-56, as: number}
  encrypted: 31-0
