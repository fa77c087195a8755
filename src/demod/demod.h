/* Demodulators. Each gives soft levels for a filter length that the caller chooses. */
#ifndef FOBRX_DEMOD_DEMOD_H
#define FOBRX_DEMOD_DEMOD_H

#include "channel/carrier.h"
#include "support/levels.h"

typedef enum {
    DEMOD_AMPLITUDE,
    DEMOD_DIFFERENTIAL, /* OOK too; for a carrier that chirps out of the filter within a pulse */
    DEMOD_TWO_TONES,    /* FSK by the tones' energies; the more sensitive */
    DEMOD_DISCRIMINATOR /* FSK by the frequency; for tones too close to tell apart */
} demod_kind;

static inline bool demod_is_ook(demod_kind kind)
{
    return kind == DEMOD_AMPLITUDE || kind == DEMOD_DIFFERENTIAL;
}

typedef struct {
    demod_kind kind;
    baseband heard;           /* as it was given */
    baseband tones[2];        /* moved to zero: the carrier, or the upper and the lower tone */
    size_t shortest, longest; /* sensible filter lengths */
    bool relevels;            /* for the owner to set: the AGC's second stage is on */
    bool follows;             /* or the decision-directed AGC */
    double center_hz;
    double deviation_hz;
} demodulator;

typedef struct {
    soft_levels levels;
    float on_power;  /* of the carrier, after the filter */
    float snr;       /* after the filter */
    bool relevelled; /* by the AGC's second stage */
    float raw_snr;   /* before that */
    float *gains;    /* that it gave to each level */
    double center_hz;
    double deviation_hz;
} demodulation;

bool demod_prepare(demodulator *demod, demod_kind kind, const baseband *band,
                   const carrier *followed, scratch *pool);

/* Whether a filter that is short for any fob already loses much of the carrier. */
bool demod_meets_chirp(const baseband *band, const carrier *followed, scratch *pool);

/* Takes room for the longest result. */
bool demod_reserve(const demodulator *demod, demodulation *result, scratch *pool);

typedef struct {
    size_t length;
    float symbol_samples; /* corrects the level for the filter's blur; 0 if it is not known yet */
    float least_snr;      /* under this only the SNR is measured, and there are no levels */
} demod_filter;

bool demod_run(const demodulator *demod, demod_filter filter, demodulation *result, scratch *pool);

/* The width of one of the longer pulses. */
float demod_long_pulse_cells(const demodulation *result, scratch *pool);

/* Averages the levels until they reach `snr`, if that takes fewer than `most_cells`. Unlike a
 * longer filter, it loses nothing of a carrier that chirps. */
void demod_smooth(demodulation *result, float snr, float most_cells, scratch *pool);

/* Whether the signal is of the demodulator's kind. One tone of FSK is keyed on and off too, but the
 * band's power stays; and OOK pulses that chirp change their frequency, but the carrier is keyed.
 */
bool demod_is_genuine(const demodulator *demod, const demodulation *result);

#endif
