# The SMC5326 and AX5326. Each tri-state pin takes two bits, which are never 01.
#
#     dip:16 button:8 1, a pulse, 25 units of pause
version: 1
name: smc5326
summary: SMC5326 and AX5326 gate remotes

coding: pwm
unit_us: 150..600 # a resistor sets it
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 25
stop: either
trim_bits: true
pause: 17..32
never: {0-23: 01}

fields:
  dip: {bits: 0-15, letters: "- o+"}
  button: {bits: 16-23, as: pressed-pairs}
