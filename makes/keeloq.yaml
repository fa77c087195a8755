# Microchip's HCS200, HCS300 and HCS301. Every field is sent from its lowest bit. Copies leave
# out the last bit or two, and other chips send two bits in place of `repeat`.
#
#     12 short pulses, 10 units of gap, encrypted:32 serial:28 button:4 battery_low repeat
version: 1
name: keeloq
summary: "KeeLoq HCS200, HCS300 and HCS301: gates, garages, alarms"
aliases: [microchip-hcs200, hcs200, hcs300, hcs301]
rolling: true

coding: pwm
unit_us: 65..660 # 100, 200 or 400, from an oscillator with a wide spread
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: [66, 64, 65, 67]
before: [pulse 1, gap 1, pulse 1, gap 10]
pause: 60..85
transform: [invert]
code_bits: 64

fields:
  serial: 59-32
  button: {bits: 63-60, as: number}
  battery_low: {bits: 64, as: flag}
  repeat: {bits: 65, as: flag, length: 66}
  encrypted: 31-0
