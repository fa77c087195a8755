/* Joins the parts of each burst, and works out what became of it once its records are out. */
#ifndef FOBRX_STATION_FATES_H
#define FOBRX_STATION_FATES_H

#include "receiver/tap.h"

/* Of quiet either side of a burst that is kept: enough to measure the noise again. */
#define BURST_MARGIN_S 0.15

/* A burst has the highest that any of its frames met. */
typedef enum {
    FATE_UNDECODED, /* it gave no frame, and the verdict says why */
    FATE_MERGED,    /* its frames are damaged repeats, or images, of another burst's */
    FATE_WITHHELD,  /* its message is too short or too doubtful */
    FATE_LEFT_OUT,  /* by the station's filter */
    FATE_RECORDED
} burst_fate;

/* A measure that the input cannot give is NaN. */
typedef struct {
    uint64_t id; /* no other burst of the station has it, on any band */
    double start_s, end_s;
    bool goes_on; /* told of before its end: it has long given no record, or a gap has cut it */
    double freq_hz, offset_hz, bandwidth_hz;
    double level_dbfs, snr_db; /* of its strongest part */
    bool is_from_spectra;      /* an unkeyed carrier: no part of it came from the receiver */
    size_t pulse_count;
    burst_verdict verdict; /* of the part that came nearest to a frame */
    burst_fate fate;
    const char *reason; /* for FATE_WITHHELD: a phrase that lasts for ever */
} heard_burst;

/* What became of it, as a phrase that lasts for ever. */
const char *burst_outcome_text(const heard_burst *burst);

enum {
    MOST_PENDING_BURSTS = 128 /* beyond that the oldest is told of early */
};

/* Set the first two members and zero the rest. */
typedef struct {
    void (*on_burst)(const heard_burst *burst, void *user);
    void *user;
    size_t count;
    struct pending_burst {
        heard_burst burst;
        bool is_dealt_with; /* told of already, or only another view of one that is */
    } pending[MOST_PENDING_BURSTS];
} burst_fates;

/* `part` is a burst, or the next stretch of one, with no fate yet. */
void fates_take_part(burst_fates *self, const heard_burst *part);
void fates_take_outcome(burst_fates *self, uint64_t id, burst_fate fate, const char *reason);

/* No later burst or record starts before `settled_s`. */
void fates_settle(burst_fates *self, double settled_s);

/* The input breaks off or ends here: tells of all that are pending. */
void fates_cut(burst_fates *self, double cut_s);

#endif
