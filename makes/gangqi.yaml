# GangQi's bicycle alarms. The checksum is 0xc8 less the three bytes before it.
#
#     serial:16 1101 button:4 checksum:8 00, 2 units of pause
version: 1
name: gangqi
summary: GangQi bicycle and scooter alarms

coding: pwm
unit_us: 475
symbols: [[pulse 1, gap 2.65], [pulse 2.5, gap 1]]
length: 34
pause: 1..3.8
fixed: {16-19: 1101, 32-33: 00}
checks:
  - {type: sum, over: 0-23, at: 24-31, init: 0x37, xor_out: 0xff}

fields:
  serial: 0-15
  button: {bits: 20-23, as: number}
  action: {bits: 20-23, names: {13: arm, 14: disarm, 11: alarm, 7: ring}}
