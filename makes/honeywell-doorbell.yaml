# Honeywell's ActivLink doorbells and their sensors. Frames follow each other without a pause.
# A contact sends `tamper` in place of `secret_knock`.
#
#     a gap of 3 units, serial:20 unknown:5 device:3 unknown:10 alert:2 unknown
#     closed opened secret_knock relayed unknown battery_low parity, a pulse of 3 units
version: 1
name: honeywell-doorbell
summary: Honeywell ActivLink doorbells (OOK and FSK)
aliases: [honeywell-wdb, honeywell-activlink]

coding: pwm
unit_us: 162
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 48
stop: sync
trim_bits: true
after: [gap 0, pulse 3]
pause: 4.5..7.5
checks:
  - {type: parity, over: 0-46, at: 47}

fields:
  serial: 0-19
  device: {bits: 25-27, names: {1: motion, 2: doorbell, 5: contact}}
  alert: {bits: 38-39, as: number}
  secret_knock: {bits: 43, as: flag, when: {25-27: [000, 001, 010, 011, 100, 110, 111]}}
  open: {bits: 42, as: flag, when: {25-27: 101, 41-42: [01, 10]}}
  tamper: {bits: 43, as: flag, when: {25-27: 101}}
  relayed: {bits: 44, as: flag}
  battery_low: {bits: 46, as: flag}
