/* Decides which tracks are one emitter: an FSK signal's tones, and the images, harmonics and
 * splatter that a receiver adds to any strong signal. */
#ifndef FOBRX_DETECT_EMITTER_H
#define FOBRX_DETECT_EMITTER_H

#include "channel/extract.h"
#include "detect/tracker.h"

typedef struct {
    const detector *detection;
    const tracker *tracking;
    extractor *extraction;
    scratch *pool;
} emitter_context;

typedef struct {
    const track *lead;
    bool is_product;     /* of a stronger emitter; nothing below `parent` is then set */
    const track *parent; /* that emitter's track, if it has one */
    long tone_bins[2];   /* the lead's and the other's; the same for a single carrier */
    bool plainly_fsk;
    long low_lobe_bin, high_lobe_bin; /* fast keying parts a spectrum into lobes: the outermost */
    long low_bin, high_bin;           /* all that it fills */
    float spread_bins;                /* its equivalent width at any one time */
    float excess;                     /* at its peak, in the mean */
    double room_hz;                   /* from the lead to the nearest stranger that is as strong */
    float noise_per_hz;
} emitter;

/* Finds the emitter that `subject` belongs to during `window`. */
bool emitter_find(const emitter_context *context, const track *subject, excerpt window,
                  emitter *found);

/* Whether `other` follows the emitter's other tone. */
bool emitter_has_tone(const emitter *source, const track *other, const detector *detection);

/* Whether `other` lies on a tone or a lobe, or on the spectrum that spreads from one. */
bool emitter_covers(const emitter *source, const track *other, const detector *detection);

#endif
