id: fobrx_demodulator
label: Keyfob Demodulator
category: '[fobrx]'
flags: [python]

parameters:
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: modulation
    label: Modulation
    dtype: string
    default: auto
    options: [auto, ook, fsk]
    option_labels: [Auto, OOK, FSK]
    hide: ${ 'part' if modulation == 'auto' else 'none' }
-   id: coding
    label: Coding
    dtype: string
    default: auto
    options: [auto, pwm, ppm, manchester, diff-manchester, nrz, slot, piwm, rz]
    option_labels: [Auto, PWM, PPM, Manchester, Differential Manchester, NRZ, Slot, PIWM, RZ]
    hide: ${ 'part' if coding == 'auto' else 'none' }
-   id: symbol_us
    label: Symbol (us)
    dtype: real
    default: '0'
    hide: ${ 'none' if symbol_us else 'part' }
-   id: invert
    label: Invert
    dtype: bool
    default: 'False'
    hide: part
-   id: min_bits
    label: Min Bits
    dtype: int
    default: '8'
    hide: part
-   id: min_confidence
    label: Min Confidence
    dtype: real
    default: '0.5'
    hide: part
-   id: no_agc
    label: Bypass AGC
    dtype: bool
    default: 'False'
    hide: part
-   id: report_interval
    label: Report Interval (s)
    dtype: real
    default: '10'
    hide: part
-   id: makes
    label: Makes
    dtype: file_open
    default: ''
    hide: part

inputs:
-   domain: stream
    dtype: complex

outputs:
-   label: levels
    domain: stream
    dtype: float
-   label: clock
    domain: stream
    dtype: float
    optional: true
-   label: bits
    domain: stream
    dtype: byte
    optional: true

asserts:
- ${ 8e3 <= samp_rate <= 64e6 }
- ${ symbol_us == 0 or 1 <= symbol_us <= 100e3 }
- ${ 0 <= min_bits <= 8192 }
- ${ 0 <= min_confidence <= 1 }
- ${ 0.1 <= report_interval <= 3600 }

templates:
    imports: from gnuradio import fobrx
    make: |-
        fobrx.demodulator(
            ${samp_rate}, modulation=${modulation}, coding=${coding}, symbol_us=${symbol_us},
            invert=${invert}, min_bits=${min_bits}, min_confidence=${min_confidence},
            no_agc=${no_agc}, report_interval=${report_interval}, makes=${makes})

documentation: |-
    Finds keyfob bursts anywhere in the band, demodulates them and recovers their bit clock. Connect it straight to the source. Only the sample rate is needed.

    The bursts come out one after another, decoded or not, without the silence between them.

    levels: about 0 for low and 1 for high, at the sample rate or at 1e6 if that is higher. Tags named "burst", "frame" and "bit" mark where each starts.
    clock: in step with the levels; 1 where a bit starts.
    bits: those of the Keyfob Decoder, one to a byte, for each frame. A "frame" tag gives each frame's length. GNU Radio wants the clock connected too, if only to a Null Sink.

    The other settings are those of the Keyfob Decoder. They cannot be changed while the flowgraph runs.

file_format: 1
