# Hormann's HSM. Frames follow each other without a pause.
#
#     a pulse of 24 units, a gap of 1, 11111111 code:24 button:4 code:6 11
version: 1
name: hormann-hsm
summary: Hormann HSM garage remotes

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 2], [pulse 2, gap 1]]
length: 44
start: sync
trim_bits: true
before: [pulse 24, gap 1]
pause: 20..30
fixed: {0-7: 0xff, 42-43: 11}

fields:
  button: {bits: 32-35, as: number}
