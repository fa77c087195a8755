# iDo. Every field is sent from its lowest bit, and frames follow each other without a pause.
#
#     a pulse and a gap of 9 units, serial:20 button:4 encrypted:24
version: 1
name: ido
summary: iDo 117 and 111 gate remotes
aliases: [ido-117-111]
rolling: true

coding: ppm
unit_us: 485
symbols: [[pulse 1, gap 1], [pulse 1, gap 3]]
length: 48
before: [pulse 9, gap 9]
transform: [invert]

fields:
  serial: 19-0
  button: {bits: 23-20, as: number}
  encrypted: 47-24
