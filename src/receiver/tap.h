/* A view into the receiver's stages, for the program. Not part of the public API. */
#ifndef FOBRX_RECEIVER_TAP_H
#define FOBRX_RECEIVER_TAP_H

#include <fobrx/receiver.h>

typedef enum {
    VERDICT_DECODED,
    VERDICT_NOT_KEYED, /* a steady carrier, or too few pulses */
    VERDICT_TOO_WEAK,
    VERDICT_NO_LINE_CODE, /* clear pulses that follow no code */
    VERDICT_TOO_SHORT,    /* no frame reaches min_bits */
    VERDICT_INTERFERENCE  /* triage found noise, a sweep or many tones; it was not searched */
} burst_verdict;

typedef struct {
    double start_sample; /* in input samples, counting gaps */
    double end_sample;
} tap_pulse;

/* How long after a frame each of its repeats starts, itself first. At most MOST_REPEATS. */
typedef struct {
    double *delays_samples;
    size_t count;
} repeat_times;

/* A burst, or a part of a long one. Parts follow each other without overlap. Bursts on different
 * carriers may overlap and come out of order, but none starts before the `settled_sample` of the
 * stats. A burst comes before its records. */
typedef struct {
    uint64_t id; /* from 1 in each receiver; the parts of a burst share it */
    uint64_t start_sample;
    uint64_t end_sample;
    bool continued; /* an earlier part came before */
    bool continues; /* a further part follows */
    bool is_folded; /* its levels and pulses are those of all its repeats, laid on the first */
    repeat_times repeats; /* more than one only if it is folded; none for interference */
    burst_verdict verdict;
    fobrx_modulation modulation;
    double offset_hz; /* NaN where the input cannot give a measure */
    double bandwidth_hz;
    double deviation_hz;
    double snr_db;
    double spike_db;
    const tap_pulse *pulses;
    size_t pulse_count;
    const struct search_result *stages; /* every stage's output: see receiver/search.h */
} tap_burst;

typedef void (*tap_burst_callback)(const tap_burst *burst, void *user);

/* fobrx_receiver_on_burst uses this tap, so a receiver has one or the other. */
void receiver_tap_bursts(fobrx_receiver *receiver, tap_burst_callback on_burst, void *user);

/* One look at the whole band, of some 8 ms. Tiles come in order; pulse input has none. */
typedef struct {
    int64_t start_sample; /* the last tile before a gap reaches back over the one before it */
    size_t sample_count;
    size_t bins;
    const float *power; /* in the FFT's order, without DC; a tone of amplitude 1 reads 1 */
    const float *dc;    /* I and Q */
    double noise_power; /* over the whole band */
    bool quiet;         /* no burst shows in it */
} tap_tile;

typedef void (*tap_tile_callback)(const tap_tile *tile, void *user);

void receiver_tap_tiles(fobrx_receiver *receiver, tap_tile_callback on_tile, void *user);

/* Frames that give no record. */
typedef struct {
    uint64_t burst_id; /* of the first */
    double start_sample;
    size_t frame_count, bit_count;
    const char *reason; /* a phrase that lasts for ever */
    bool is_copy;       /* a damaged repeat, a scrap or an image of another message */
} tap_drop;

/* Either may be null. They change no record. */
typedef struct {
    /* What is known so far of a message whose button may still be down. After each window of
     * samples, all such come in order of time, until this returns false. A final record follows. */
    bool (*on_provisional)(const fobrx_record *record, void *user);
    void (*on_drop)(const tap_drop *drop, void *user);
    void *user;
} tap_press_hooks;

void receiver_tap_presses(fobrx_receiver *receiver, tap_press_hooks hooks);

/* How a live program has less work done. Without it, records depend on the samples alone. */
typedef struct {
    double lag_share;     /* set by the program: how far it is behind, over the most it may be */
    uint64_t shed_bursts; /* the receiver adds each burst, or window of one, that it leaves out */
} tap_load;

/* `load` must outlive the receiver. Receivers that take turns may share one. */
void receiver_tap_load(fobrx_receiver *receiver, tap_load *load);

/* Changes the set of makes, and no longer needs the old one. A message holds indexes into the set,
 * so while one is open this does nothing and returns false. */
bool receiver_swap_makes(fobrx_receiver *receiver, const fobrx_makes *makes);

#endif
