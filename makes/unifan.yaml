# A remote sold with many DC ceiling fans. The counter is no secret, and only marks a new press.
#
#     serial:20 button:5 counter:3 checksum:4, a short pulse, 29 units of pause
version: 1
name: unifan
summary: UniFan 24 V ceiling fans
aliases: [unifan-24v]

coding: pwm
unit_us: 256
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 32
stop: zero
pause: 20..38
transform: [invert]
checks:
  - {type: xor, over: 0-27, at: 28-31, init: 0xa}

fields:
  serial: 0-19
  button: {bits: 20-24, as: number}
  action:
    bits: 20-24
    names: {0x19: all-off, 0x17: light, 0x1b: forward, 0x0e: reverse, 0x0a: fan, 0x09: fan-off,
            0x0f: speed-1, 0x0d: speed-2, 0x03: speed-3, 0x15: speed-4, 0x10: speed-5, 0x13: speed-6,
            0x1d: timer-1h, 0x16: timer-2h, 0x06: timer-3h}
  counter: {bits: 25-27, as: number}
identity: [serial, button]
