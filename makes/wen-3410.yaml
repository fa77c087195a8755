# WEN's air filter. A press opens with 25 short pulses and a pause. No serial number is known.
#
#     0x3c button:8, 30 units of pause
version: 1
name: wen-3410
summary: WEN 3410 air filters

coding: pwm
unit_us: 318
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 16
pause: 30
transform: [invert]
fixed: {0-7: 0x3c}

fields:
  button: {bits: 8-15, as: number}
  action: {bits: 8-15, names: {0x61: "on", 0x6e: "off", 0xc8: timer}}
