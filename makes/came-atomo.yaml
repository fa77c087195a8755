# CAME's Atomo. The whole frame is scrambled.
#
#     120 units of pause, encrypted:62
version: 1
name: came-atomo
summary: CAME Atomo gate remotes
rolling: true

coding: manchester
unit_us: 600
length: 62
pause: 90..150

fields:
  encrypted: 0-61
