# Honeywell's 5800 series. The channel tells which CRC is used. `open`, `reed_open` and `alarm` are
# loops 1 to 3, and the model decides which of them its magnet works. 2GIG's DW11 sends 32 more bits.
#
#     15 ones and a 0, channel:4 serial:20 open tamper reed_open alarm battery_low heartbeat
#     unknown:2 crc:16 [unknown:32]
version: 1
name: honeywell-5800
summary: Honeywell 5800 and 2GIG door and window sensors
aliases: [honeywell-security]

coding: manchester
unit_us: 146
sync_word: 00000001
length: [48, 80]
transform: [invert]
code_bits: 48
checks:
  - {type: crc, over: 0-31, at: 32-47, poly: 0x8050, when: {0-3: [0x2, 0x4, 0x9, 0xa, 0xc]}}
  - type: crc
    over: 0-31
    at: 32-47
    poly: 0x8005
    when: {0-3: [0x0, 0x1, 0x3, 0x5, 0x6, 0x7, 0x8, 0xb, 0xd, 0xe, 0xf]}

fields:
  serial: 4-23
  channel: {bits: 0-3, as: number}
  open: {bits: 24, as: flag}
  tamper: {bits: 25, as: flag}
  reed_open: {bits: 26, as: flag}
  alarm: {bits: 27, as: flag}
  battery_low: {bits: 28, as: flag}
  heartbeat: {bits: 29, as: flag}
