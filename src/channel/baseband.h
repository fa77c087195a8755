/* One burst's band, moved to zero and decimated, and the plain operations on it. */
#ifndef FOBRX_CHANNEL_BASEBAND_H
#define FOBRX_CHANNEL_BASEBAND_H

#include <stdint.h>

#include "support/scratch.h"

typedef struct {
    float *re, *im; /* apart, so that loops over them vectorise */
    size_t count;
    double rate_hz;
    double center_hz;    /* from the input's centre */
    double first_sample; /* the input sample at which sample 0 begins */
    double step_samples; /* input samples in each of these */
    float noise_power;   /* of one sample, if the noise were white over all of rate_hz */
} baseband;

/* A frequency that changes in steps, in cycles for each sample. */
typedef struct {
    float *cycles;
    size_t count;
    size_t row_samples;
} frequency_path;

/* Where an input sample lies, counted in the band's samples. It may be outside the band. */
static inline double baseband_position(const baseband *band, double input_sample)
{
    return (input_sample - band->first_sample) / band->step_samples;
}

/* Gives `copy` the shape of `model` and fresh arrays. */
bool baseband_like(const baseband *model, baseband *copy, scratch *pool);

/* Moves the frequency `path` plus `offset_cycles` to zero. `out` has the shape of `in`. */
void baseband_mix(const baseband *in, const frequency_path *path, float offset_cycles,
                  baseband *out);

/* Differential detection: turns each sample back by the phase of the one before. A strong carrier's
 * frequency becomes a mere phase, and noise stays as it was. `out` has the shape of `in`. */
void baseband_difference(const baseband *in, baseband *out);

/* A moving mean over about `length` samples, decimated to some six values for each length.
 * `out` brings arrays as long as those of `in`. Returns the length in output samples. */
size_t baseband_box(const baseband *in, size_t length, baseband *out);

/* The same, but gives only the magnitudes. The arrays of `out` are left with nothing of use. */
size_t baseband_box_envelope(const baseband *in, size_t length, baseband *out, float *envelope);

void baseband_magnitude(const baseband *in, float *magnitude);

/* Multiplies by `gain` over each sample's `level`. `out` has the shape of `in`. */
void baseband_flatten(const baseband *in, const float *level, float gain, baseband *out);

#endif
