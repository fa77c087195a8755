# Copy this to /etc/fobrx/config.yaml for the service, or to ~/.config/fobrx/config.yaml.
# A key is a long option of "fobrx listen". docs/configuration.md has the rest.

# Print presses, with what to paste below to name them.
events: true

# mqtt: mqtt://fobrx@homeassistant.local
# device: rtl_tcp:attic:1234
# gain: 30
# hop: [315M, 433.92M, 868.3M]
# log: /var/log/fobrx/events.jsonl
# web: 8434

# Anyone in range can send these codes, so let no press unlock a door.
remotes:
  # The fob in captures/spike_433.92M_250k.cfile. Put your own in its place.
  Example fob:
    ring: {protocol: ev1527, code: b38a52}
  # Awning:
  #   out: {protocol: keeloq, serial: b4465a2, button: 10}
  # Fan:
  #   light: {hex: 8f2b05}
  # Front door:
  #   class: doorbell
  #   ring: {protocol: ev1527, code: 91568f}

# sensors:
#   Back door: {class: door, match: {protocol: honeywell-5800, serial: 6b88e}}
#   Shed: {class: door, on: {code: 1a2b0a}, off: {code: 1a2b0e}, tamper: {code: 1a2b07}}
#   Hall: {class: motion, on: {protocol: ev1527, code: 3c5a12}, off_after_s: 30}

# The neighbours' transmitters, which then give no events.
# ignore:
#   - {coding: ppm, nbits: 36}
