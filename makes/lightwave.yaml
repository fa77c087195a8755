# LightwaveRF. Each hex digit is sent as a word of seven gaps, of which two are long.
#
#     a short gap, level:8 button:4 command:4 serial:24, 36 units of pause
version: 1
name: lightwave
summary: LightwaveRF sockets and dimmers
aliases: [lightwave-rf]

coding: ppm
unit_us: 268
symbols: [[pulse 1, gap 1], [pulse 1, gap 4.7]]
length: 70
start: zero
transform: [words]
words: [0000101, 0001001, 0001010, 0001100, 0010001, 0010010, 0010100, 0100001,
        0100010, 0100100, 0101000, 1000001, 1000010, 1000100, 1001000, 1010000]

fields:
  serial: 16-39
  button: {bits: 8-11, as: number}
  action: {bits: 12-15, names: {0: "off", 1: "on", 2: mood}}
  level: {bits: 0-7, as: number}
