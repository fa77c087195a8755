# Power Smart. Frames follow each other with nothing between them.
#
#     0xfd button serial:14 button serial:8 0xaa complement:16 unknown:8
version: 1
name: power-smart
summary: Power Smart shutter remotes

coding: manchester
unit_us: 225
length: 64
cyclic: true
fixed: {0-7: 0xfd, 32-39: 0xaa}
checks:
  - {type: complement, over: 8-23, at: 40-55}

fields:
  serial: 9-22 24-31
  button: {bits: 8 23, as: number}
  action: {bits: 8 23, names: {1: down, 2: up, 3: stop}}
