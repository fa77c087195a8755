id: fobrx_decoder
label: Keyfob Decoder
category: '[fobrx]'
flags: [python]

parameters:
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: center_freq
    label: Center Freq (Hz)
    dtype: real
    default: '0'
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
-   id: each_frame
    label: Each Frame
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
-   domain: message
    id: frames
    optional: true

asserts:
- ${ 8e3 <= samp_rate <= 64e6 }
- ${ center_freq >= 0 }
- ${ symbol_us == 0 or 1 <= symbol_us <= 100e3 }
- ${ 0 <= min_bits <= 8192 }
- ${ 0 <= min_confidence <= 1 }
- ${ 0.1 <= report_interval <= 3600 }

templates:
    imports: from gnuradio import fobrx
    make: |-
        fobrx.decoder(
            ${samp_rate}, ${center_freq}, modulation=${modulation}, coding=${coding},
            symbol_us=${symbol_us}, invert=${invert}, each_frame=${each_frame},
            min_bits=${min_bits}, min_confidence=${min_confidence}, no_agc=${no_agc},
            report_interval=${report_interval}, makes=${makes})
    callbacks:
    - set_samp_rate(${samp_rate})
    - set_center_freq(${center_freq})
    - set_modulation(${modulation})
    - set_coding(${coding})
    - set_symbol_us(${symbol_us})
    - set_invert(${invert})
    - set_each_frame(${each_frame})
    - set_min_bits(${min_bits})
    - set_min_confidence(${min_confidence})
    - set_no_agc(${no_agc})
    - set_report_interval(${report_interval})
    - set_makes(${makes})

documentation: |-
    Finds keyfob bursts anywhere in the band and decodes them. Connect it straight to the source, with no filter or AGC in front. Only the sample rate is needed.

    "frames" gives a PDU for each run of frames with the same bits. Its dictionary has the keys of "fobrx decode -F json", and its vector has the bits, one to a byte.

    Sample Rate, Center Freq: rx_rate and rx_freq tags change them. A frequency of 0 is unknown.
    Modulation, Coding, Symbol: overrule what would be inferred. The symbol is the code's shortest element; 0 infers it.
    Invert: flip every bit.
    Each Frame: a PDU for every frame.
    Min Bits, Min Confidence: leave out shorter or less certain records.
    Bypass AGC: to see what the built-in AGC does.
    Report Interval: a held button is reported in parts of about this length.
    Makes: a make file, or a folder of them, beside the built-in makes.

file_format: 1
