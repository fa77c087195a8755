# Linear's MegaCode: one pulse in each slot of six units.
#
#     1 facility:4 serial:16 button:3, an empty slot
version: 1
name: megacode
summary: Linear MegaCode garage and gate remotes
aliases: [megacode-remote]

coding: slot
unit_us: 1000
symbols: [[pulse 1, gap 5], [gap 3, pulse 1, gap 2]]
length: 24
pause: 4..14
fixed: {0: 1}

fields:
  serial: 5-20
  button: {bits: 21-23, as: number}
  facility: {bits: 1-4, as: number}
