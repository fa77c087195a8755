# Paradox's Magellan. Every field is sent from its lowest bit.
#
#     short pulses, a pulse of 6 units, a gap of 2,
#     serial:16 open tamper event:6 crc:8, a short pulse
version: 1
name: magellan
summary: Paradox Magellan door and motion sensors

coding: pwm
unit_us: 200
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 32
stop: zero
before: [pulse 6, gap 2]
transform: [invert]
checks:
  - {type: crc, over: 0-23, at: 24-31, poly: 0x31}

fields:
  serial: 15-0
  open: {bits: 16, as: flag}
  tamper: {bits: 17, as: flag}
