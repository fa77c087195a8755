/* An open radio, as the decoding thread sees it. Private to radio.c and retune.c. */
#ifndef FOBRX_SOURCES_RADIO_STATE_H
#define FOBRX_SOURCES_RADIO_STATE_H

#include "sources/radio/reader.h"

typedef struct {
    source base;
    radio_settings settings;
    radio_tuning tuning;
    sample_ring *ring;
    double ring_s;
    radio_reader reader;
    uint64_t position;   /* samples and gaps handed out */
    uint64_t end_sample; /* where the duration is over */
    uint64_t lost_samples;
    uint64_t noticed_lost_samples;
    double next_loss_notice_s;
    double next_attempt_s;
    double first_sample_due_s; /* until one comes, the duration runs on the computer's clock */
    bool outage_gap_due;       /* the next gap is the time spent reconnecting or retuning */
    double silent_s;           /* spent waiting, less the length of what has arrived since */
    uint64_t arrived;          /* the ring's position when that was worked out */
    bool hopping;
    bool hop_was_asked;      /* since the last read */
    double first_hop_s;      /* the earliest on this connection */
    uint64_t hop_due_sample; /* since when the caller has asked for a hop after every read; or 0 */
    uint64_t leave_sample;   /* the first that may be from after the retune */
    uint64_t hop_samples;    /* discarded so far */
    bool retune_gap_due;     /* the next read tells of a retune, in which `hop_samples` were lost */
    struct {
        uint64_t first_sample, end_sample;
        uint64_t first_index; /* in the ring */
    } unbroken;               /* the latest samples with no gap between them */
    char noticed_fault[SOURCE_ERROR_SIZE];
} radio;

/* Goes on capturing with a driver that was opened again. SOURCE_LOST if it cannot. */
source_event radio_resume(radio *self, radio_driver *driver);

#endif
