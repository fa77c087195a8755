/* The streaming receiver: push samples in, and records come back through a callback.
 *
 * It starts no threads, does no I/O and holds bounded memory. Its records do not depend on how the
 * input is chunked. Each receiver belongs to one thread at a time; several may run side by side.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef FOBRX_RECEIVER_H
#define FOBRX_RECEIVER_H

#include <fobrx/makes.h>
#include <fobrx/record.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FOBRX_MIN_SYMBOL_US 1.0
#define FOBRX_MAX_SYMBOL_US 100e3
#define FOBRX_MAX_FRAME_BITS 8192

/* What one pushed element is. Numbers are in the machine's byte order. */
typedef enum fobrx_input {
    FOBRX_INPUT_CF32 = 0,     /* float I, Q; any scale */
    FOBRX_INPUT_CU8 = 1,      /* uint8_t I, Q; zero at 127.5 */
    FOBRX_INPUT_CS8 = 2,      /* int8_t I, Q */
    FOBRX_INPUT_CS16 = 3,     /* int16_t I, Q */
    FOBRX_INPUT_ENVELOPE = 4, /* one float: an AM-demodulated level, which enters at the AGC */
    FOBRX_INPUT_PULSES = 5    /* one int32_t: that many samples high if positive, low if negative */
} fobrx_input;

/* Start from FOBRX_CONFIG_INIT. Zero is the default for every other member, now and later. */
typedef struct fobrx_config {
    size_t struct_size;
    double sample_rate_hz; /* required; 1e6 for pulses in microseconds */
    double center_freq_hz; /* 0: unknown */
    fobrx_input input;
    fobrx_modulation modulation; /* for an envelope or pulses, only the label on the records */
    fobrx_coding coding;
    bool invert;     /* flip every reported bit */
    bool each_frame; /* a record for every frame */
    bool no_agc;
    double symbol_us;         /* 0: inferred */
    size_t min_bits;          /* 0: 8 */
    double min_confidence;    /* 0: 0.5; negative: report every guess */
    double report_interval_s; /* a held button is reported in parts of about this length; 0: 10 */
    const fobrx_makes *makes; /* must outlive the receiver; null: the built-in ones */
} fobrx_config;

#ifdef __cplusplus
#define FOBRX_CONFIG_INIT                                                                          \
    [] {                                                                                           \
        fobrx_config blank{};                                                                      \
        blank.struct_size = sizeof blank;                                                          \
        return blank;                                                                              \
    }()
#else
#define FOBRX_CONFIG_INIT                                                                          \
    {                                                                                              \
        .struct_size = sizeof(fobrx_config)                                                        \
    }
#endif

/* Counts since the receiver was created, and the state of the air just now. */
typedef struct fobrx_stats {
    uint64_t samples;         /* pushed or skipped by a gap */
    uint64_t invalid_samples; /* NaN, infinite or absurdly large, and taken as zero */
    uint64_t clipped_samples; /* at full scale; estimated from a sample of the input */
    uint64_t bursts;
    uint64_t records;
    uint64_t withheld;        /* messages under min_bits or min_confidence */
    uint64_t settled_sample;  /* no later record starts before this sample */
    double noise_dbfs;        /* over the whole band; NaN until known */
    double signal_dbfs;       /* the strongest burst of the last 100 ms; NaN if there is none */
    uint64_t overlong_frames; /* over FOBRX_MAX_FRAME_BITS, and so reported in pieces */
    uint64_t swapped_frames;  /* of no make, in levels or pulses, with long pulses for pauses */
} fobrx_stats;

typedef struct fobrx_receiver fobrx_receiver;

/* Runs inside push, gap and flush. It may read the stats, and call nothing else on the receiver. */
typedef void (*fobrx_record_callback)(const fobrx_record *record, void *user);

FOBRX_API fobrx_status fobrx_receiver_create(const fobrx_config *config,
                                             fobrx_record_callback on_record, void *user,
                                             fobrx_receiver **receiver);

/* Takes `count` elements of the configured input. After FOBRX_ERROR_MEMORY a burst may have been
 * lost, and the receiver is still usable. */
FOBRX_API fobrx_status fobrx_receiver_push(fobrx_receiver *receiver, const void *elements,
                                           size_t count);

/* Tells of lost samples: reports what is pending, keeps time, and joins no frame across the gap. */
FOBRX_API fobrx_status fobrx_receiver_gap(fobrx_receiver *receiver, uint64_t lost_samples);

/* Reports what is pending, as at the end of the input. Pushing may go on afterwards. */
FOBRX_API fobrx_status fobrx_receiver_flush(fobrx_receiver *receiver);

/* Valid until the receiver is destroyed, and kept up to date. */
FOBRX_API const fobrx_stats *fobrx_receiver_stats(const fobrx_receiver *receiver);

/* Drops what is pending: flush first. Accepts null. */
FOBRX_API void fobrx_receiver_destroy(fobrx_receiver *receiver);

/* Bytes in one element; 0 for an unknown input. */
FOBRX_API size_t fobrx_input_size(fobrx_input input);

#ifdef __cplusplus
}
#endif

#endif
