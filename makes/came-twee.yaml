# CAME's Twee. A press sends one fixed code under 15 masks, which `frame` counts down.
# `serial` is all of that code, and so holds the switches and the button too.
#
#     14 ones, unknown:8 serial:4 dip:10 serial:8 button:4 serial:2 frame:4, 100 units of pause
version: 1
name: came-twee
summary: CAME Twee and Twin gate remotes

coding: manchester
unit_us: 500
length: 54
pause: 100
unscramble:
  - set: 22-49
    from: 50-53
    table: [0x0e0e0e0, 0x1d1d1d1, 0x2c2c2c2, 0x3b3b3b3, 0x4a4a4a4, 0x5959595, 0x6868686, 0x7777777,
            0x8686868, 0x9595959, 0xa4a4a4a, 0xb3b3b3b, 0xc2c2c2c, 0xd1d1d1d, 0xe0e0e0e]
    xor: 22-49
fixed: {0-13: 1}

fields:
  serial: 22-49
  dip: {bits: 35-26, as: switches}
  button: {bits: 44-47, as: number}
  frame: {bits: 50-53, as: number}
identity: [serial, button]
