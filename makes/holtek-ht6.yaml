# Holtek's HT600, HT640 and HT680. Each of the 18 tri-state pins takes two bits.
#
#     36 units of pause, a short pulse, 0101 serial:20 data:16
version: 1
name: holtek-ht6
summary: "Holtek HT600, HT640 and HT680: sockets, gates"
aliases: [holtek, ht680, ht680-remote]

coding: pwm
unit_us: 200..900 # a resistor sets it
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 40
start: zero
trim_bits: true
pause: 25..45
transform: [invert]
fixed: {0-3: 0101}
never: {4-39: 01} # a pin is 00, 10 or 11

fields:
  serial: 23-4
  button: {bits: 24-39, as: pressed-pairs}
