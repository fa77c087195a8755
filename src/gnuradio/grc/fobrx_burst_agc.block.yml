id: fobrx_burst_agc
label: Burst AGC
category: '[fobrx]'
flags: [python]

parameters:
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: aligned
    label: Aligned
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']

inputs:
-   domain: stream
    dtype: complex

outputs:
-   domain: stream
    dtype: complex

asserts:
- ${ 8e3 <= samp_rate <= 64e6 }

templates:
    imports: from gnuradio import fobrx
    make: fobrx.burst_agc(${samp_rate}, aligned=${aligned})

documentation: |-
    Use it where AGC2 was. It brings the pulses of a burst to amplitude 1, from the first one on, even after a leading spike of 40 dB. It finds the burst anywhere in the band and filters nothing out. Idle noise stays low, so a threshold of 0.5 on the magnitude slices every burst; filter a faint one to its own band first.

    It looks ahead, so samples and their tags come out late by a fixed delay, which delay() gives. With Aligned they keep their offsets, and a finite file comes out to its last sample. The sample rate is fixed when the flowgraph starts.

    The Keyfob Decoder has this AGC built in.

file_format: 1
