# Somfy RTS. Each byte is sent XORed with the one sent before it, which takes no key to undo.
# Newer remotes add three bytes, as they are. Copies send button 15, and the true one in the seed.
#
#     square waves of 4 units, a pulse of 7, a gap of 1,
#     seed:8 button:4 checksum:4 counter:16 serial:24 [unknown:20 checksum:4],
#     the serial's low byte first
version: 1
name: somfy-rts
summary: Somfy RTS blinds, awnings and shutters
aliases: [somfy-telis]
rolling: true

coding: manchester
unit_us: 630
length: [56, 80]
before: [pulse 4, gap 4, pulse 7.4, gap 1]
transform: [invert]
code_bits: 56
unscramble: [{set: 8-55, xor: 0-47}]
never: {0-3 8-11 56: 101011111} # that is somfy-keytis
checks:
  - {type: xor, over: 0-11 16-55, at: 12-15}
  - {type: xor, over: 56-75, at: 76-79}

fields:
  serial: 48-55 40-47 32-39
  button:
    - {bits: 4-7, as: number, when: {8-11: 0xf}}
    - {bits: 8-11, as: number}
  action:
    - bits: 4-7
      when: {8-11: 0xf}
      names: {5: my, 6: up, 7: my+up, 8: down, 9: my+down, 10: up+down, 11: my+up+down, 12: prog,
              13: sun+flag, 14: flag}
    - bits: 8-11
      names: {1: my, 2: up, 3: my+up, 4: down, 5: my+down, 6: up+down, 7: my+up+down, 8: prog,
              9: sun+flag, 10: flag}
  counter: {bits: 16-31, as: number}
