# Kab's socket remotes. Each of the six buttons has a bit of its own, and `channel` stands for the
# letter on the remote's label.
#
#     0110 unknown:2 button:6 channel:4, 17 units of pause
version: 1
name: kab
summary: Kab TR-016 socket remotes

coding: pwm
unit_us: 605
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 16
pause: 17
fixed: {0-3: 0110, 6-11: [100000, 010000, 001000, 000100, 000010, 000001]}

fields:
  button: {bits: 6-11, as: number}
  action:
    bits: 6-11
    names: {8: 1-on, 4: 1-off, 2: 2-on, 1: 2-off, 16: 3-on, 32: 3-off}
  channel: {bits: 12-15, as: number}
