# Hunter's fan remotes. The timing is KeeLoq's, and the complement tells them apart.
#
#     12 short pulses, 13 units of gap, 1 serial:40 button:12 complement:12 0
version: 1
name: hunter-fan
summary: Hunter ceiling fans

coding: pwm
unit_us: 400
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 66
before: [pulse 1, gap 1, pulse 1, gap 13]
pause: 55..85
checks:
  - {type: complement, over: 41-52, at: 53-64}

fields:
  serial: 1-40
  button: {bits: 41-52, as: number}
