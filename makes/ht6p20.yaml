# Holtek's HT6P20B. The D and F versions give the last two or three bits of `serial` to buttons.
#
#     23 units of pause, a short pulse, serial:22 button:2 0101
version: 1
name: ht6p20
summary: "Holtek HT6P20: gates, alarms"
aliases: [ht6p20b, holtek-ht6p20]

coding: pwm
unit_us: 250..800 # a resistor sets it
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 28
start: zero
pause: 21 # and the start's own gap of 2
transform: [invert]
fixed: {24-27: 0101}

fields:
  serial: 0-21
  button: {bits: 22-23, as: number}
