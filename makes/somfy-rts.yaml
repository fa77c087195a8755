# Somfy RTS. Each byte is sent XORed with the one sent before it, which takes no key to undo.
#
#     square waves of 4 units, a pulse of 7, a gap of 1,
#     seed:8 button:4 checksum:4 counter:16 serial:24, the serial's low byte first
version: 1
name: somfy-rts
summary: Somfy RTS blinds, awnings and shutters
aliases: [somfy-telis]
rolling: true

coding: manchester
unit_us: 630
length: 56
before: [pulse 4, gap 4, pulse 7.4, gap 1]
transform: [invert]
unscramble: [xor-chain]
checks:
  - {type: xor, over: 0-11 16-55, at: 12-15}

fields:
  serial: 48-55 40-47 32-39
  button: {bits: 8-11, as: number}
  action:
    bits: 8-11
    names: {1: my, 2: up, 3: my+up, 4: down, 5: my+down, 6: up+down, 7: my+up+down, 8: prog,
            9: sun+flag, 10: flag}
  counter: {bits: 16-31, as: number}
