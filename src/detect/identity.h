/* Gives each transmitter an id that lasts from one burst to the next. Later stages ask only whether
 * two ids are equal. */
#ifndef FOBRX_DETECT_IDENTITY_H
#define FOBRX_DETECT_IDENTITY_H

#include "detect/track.h"

enum {
    ROSTER_EMITTERS = 32
};

typedef struct {
    uint64_t id;
    double tones_hz[2]; /* both the same for a single carrier */
    int64_t last_sample;
} known_emitter;

/* The emitters that were heard last. Zero-initialise. */
typedef struct {
    known_emitter known[ROSTER_EMITTERS];
    uint64_t last_id;
} emitter_roster;

/* The id of the emitter that was last on one of these tones, or a new one. From 1. */
uint64_t roster_identify(emitter_roster *roster, const double tones_hz[2], sample_range on_air,
                         double sample_rate_hz);

#endif
