# Doitrand's fixed code. Its ten switches lie scattered.
#
#     62 units of pause, a pulse of 2, dip6-9 dip2-5 unknown:3 dip10 unknown:5 button:2
#     unknown:2 dip1 unknown:15
version: 1
name: doitrand
summary: Doitrand gate remotes

coding: pwm
unit_us: 385
symbols: [[gap 3, pulse 1], [gap 1, pulse 3]]
length: 37
start: sync
before: [gap 62, pulse 2, gap 0]
pause: 50..80
transform: [invert]

fields:
  dip: {bits: 21 4-7 0-3 11, as: switches}
  button: {bits: 17-18, as: number}
