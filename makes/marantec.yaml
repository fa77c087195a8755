# Marantec's Digital remotes.
#
#     1 unknown:4 serial:24 button:4 serial:8 crc:8, 8 units of pause
version: 1
name: marantec
summary: Marantec Digital garage remotes

coding: manchester
unit_us: 1000
length: 49
pause: 5..12
transform: [invert]
fixed: {0: 1}
checks:
  - {type: crc, over: 1-40, at: 41-48, poly: 0x1d}

fields:
  serial: 5-28 33-40
  button: {bits: 29-32, as: number}
