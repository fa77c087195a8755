# Cardin's S466-TX2. Each of its nine three-way switches takes two bits that lie apart: the first
# is 1 for "-", and otherwise the second is 1 for "o". The last four bits give the channel.
#
#     a pulse of 8 units, first:8 second:8 first second 11 channel:4
version: 1
name: cardin-s466
summary: Cardin S466 gate remotes
aliases: [cardin]

coding: pwm
unit_us: 710
symbols: [[gap 2, pulse 1], [gap 1, pulse 2]]
length: 24
start: sync
trim_bits: true
before: [pulse 8.5, gap 0]
pause: 42..62
fixed: {18-19: 11, 20-23: [1100, 1001, 0110, 0011]}

fields:
  dip: {bits: 4 12 3 11 2 10 1 9 0 8 16 17 7 15 6 14 5 13, letters: "+o--"}
  button: {bits: 20-21, as: number}
