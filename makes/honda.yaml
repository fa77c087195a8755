# Honda car fobs. The frame is Kia's, but it ends otherwise, and what follows the button is not
# Kia's CRC.
#
#     a run of zeros, 1111 counter:16 serial:28 button:4 unknown:8 or 16, a short pulse
version: 1
name: honda
summary: Honda car fobs (FSK)
aliases: [honda-carremote]
rolling: true

coding: manchester
unit_us: 250
square_periods: true
length: [60, 68]
after: [gap 12..] # where Kia has its long pulse
fixed: {0-3: 1111}

fields:
  serial: 20-47
  button: {bits: 48-51, as: number}
  action: {bits: 48-51, names: {3: lock, 4: unlock, 5: boot}}
  counter: {bits: 4-19, as: number}
