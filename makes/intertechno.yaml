# Intertechno's self-learning code, also sold as Nexa, Proove and KlikAanKlikUit. Each bit is two
# gaps: short and long for 0, long and short for 1. A dimmer sends two short ones in place of `on`.
# The long gap is 5 units on the air, and 7 in RFLink's logs, which shorten every run alike.
#
#     a pulse, 10 units of gap, serial:26 group on button:4 [level:4], a pulse
version: 1
name: intertechno
summary: Intertechno, Nexa, Proove and KlikAanKlikUit sockets
aliases: [intertechno-v3, nexa-security, proove-security, klikaanklikuit-switch]

coding: ppm
unit_us: 265
symbols: [[pulse 1, gap 1], [pulse 1, gap 5.4]]
length: [64, 72]
before: [pulse 1, gap 10]
pause: 42..58
transform: [intertechno-pairs]

fields:
  serial: 0-25
  button: {bits: 28-31, as: number}
  action: {bits: 27, names: {0: "off", 1: "on"}, length: 32}
  level: {bits: 32-35, as: number}
  group: {bits: 26, as: flag}
