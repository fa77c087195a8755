# Microchip's HCS362 in its PWM mode. Every field is sent from its lowest bit.
#
#     12 short pulses, 3 or 10 units of gap,
#     encrypted:32 serial:28 button:4 battery_low crc:2 queue:2
version: 1
name: hcs362
summary: "KeeLoq HCS362: car fobs"
aliases: [microchip-hcs362]
rolling: true

coding: pwm
unit_us: 75..1000 # 100, 200, 400 or 800
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 69
before: [pulse 1, gap 1, pulse 1, gap 2.3..13]
transform: [invert]
code_bits: 64
checks:
  - {type: crc, over: 0-64, at: 65-66, poly: 0b11}
keep_failed: true # the chip may be set to send time bits in place of the CRC

fields:
  serial: 59-32
  button: {bits: 63-60, as: number}
  battery_low: {bits: 64, as: flag}
  queue: {bits: 68-67, as: number}
  encrypted: 31-0
