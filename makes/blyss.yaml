# A Blyss bell push. Its frame is Elro's, so it is known only by its code. Every other press
# sends a second one, which is read as elro-db286a.
#
#     code:32, a short pulse, 11 units of pause
version: 1
name: blyss
summary: Blyss DC5-UK-WH doorbells
aliases: [blyss-dc5ukwh]
priority: 1
alternates: true

coding: pwm
unit_us: 500
symbols: [[pulse 1, gap 3], [pulse 3, gap 1]]
length: 32
stop: zero
pause: 8..14
fixed: {0-31: 0x3171d593}
