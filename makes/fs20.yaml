# ELV's FS20. A bit is one period of a square wave, and a parity follows each byte. The checksum is
# 6 plus the bytes before it. `serial` is the house code, and `button` the address.
#
#     12 zeros and a 1, serial:8 serial:8 button:8 command:8 [time:8] checksum:8, a 0
version: 1
name: fs20
summary: ELV FS20 switches and dimmers (868 MHz)

coding: pwm
unit_us: 400
symbols: [[pulse 1, gap 1], [pulse 1.5, gap 1.5]]
sync_word: 00000001
length: [45, 54]
checks:
  - {type: parity, over: 0-7, at: 8}
  - {type: parity, over: 9-16, at: 17}
  - {type: parity, over: 18-25, at: 26}
  - {type: parity, over: 27-34, at: 35}
  - {type: parity, over: 36-43, at: 44}
  - {type: parity, over: 45-52, at: 53}
  - {type: sum, over: 0-7 9-16 18-25 27-34, at: 36-43, init: 6, length: 45}
  - {type: sum, over: 0-7 9-16 18-25 27-34 36-43, at: 45-52, init: 6}

fields:
  serial: 0-7 9-16
  button: {bits: 18-25, as: number}
  action:
    bits: 30-34
    names: {0: "off", 16: "on", 17: on-as-before, 18: toggle, 19: bright, 20: dim, 21: bright-or-dim,
            22: set-timer, 23: status, 24: off-timed, 25: on-timed, 26: as-before-timed, 27: reset}
  level:
    - {bits: 30-34, as: number, when: {30: 0}}
    - {bits: 30-34, as: number, when: {30-34: 10000}}
identity: [serial, button, action, level]
