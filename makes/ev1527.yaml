# The EV1527 and its many copies. The PT2262 and SC2260 send the same frame, as 12 tri-state pins.
#
#     serial:20 button:4, a short pulse, 31 units of pause
version: 1
name: ev1527
summary: "EV1527, PT2262 and SC2260: alarms, sockets, cheap fobs"
aliases: [princeton, pt2262, sc2260, generic-remote]
priority: 3

coding: pwm
unit_us: 100..900 # a resistor sets it
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 24
stop: zero
trim_bits: true
pause: 11..72 # copies differ

fields:
  serial: 0-19
  button: {bits: 20-23, as: number}
  tristate: {bits: 0-23, letters: "0F 1"}
