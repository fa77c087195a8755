/* Decides what band to cut out for a track: wide enough for its keying and drift and for an FSK
 * signal's other tone, or none if the track is the ghost of a stronger signal. */
#ifndef FOBRX_DETECT_SURVEY_H
#define FOBRX_DETECT_SURVEY_H

#include "channel/extract.h"
#include "detect/track.h"

typedef struct {
    const detector *detection;
    const tracker *tracking;
    extractor *extraction;
    scratch *pool;
} surveyor;

typedef struct {
    bool ghost;
    bool paired;
    long partner_bin;
    double low_hz, high_hz;         /* all that the signal fills */
    double own_low_hz, own_high_hz; /* where the track's own carrier may be */
    double room_hz;                 /* from the track to the nearest stranger that is as strong */
    float noise_per_hz;
} survey;

bool survey_track(const surveyor *context, const track *subject, int64_t start, int64_t end,
                  survey *found);

#endif
