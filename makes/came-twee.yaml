# CAME's Twee. A press sends one fixed code under 15 masks, which `frame` counts down.
#
#     14 ones, unknown:8 masked:28 frame:4, 100 units of pause
version: 1
name: came-twee
summary: CAME Twee and Twin gate remotes

coding: manchester
unit_us: 500
length: 54
pause: 100
fixed: {0-13: 1}

fields:
  frame: {bits: 50-53, as: number}
