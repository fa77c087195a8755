/* What is always there, of whatever shape: noise, and clutter such as a wandering carrier. */
#ifndef FOBRX_DETECT_FLOOR_H
#define FOBRX_DETECT_FLOOR_H

#include "detect/spectrum.h"

typedef enum {
    BIN_FREE,
    BIN_BUSY,   /* a burst may be in it, which the floor must not learn */
    BIN_NOISE,  /* what has lasted in it is noise, or too faint to tell from noise */
    BIN_CLUTTER /* what has lasted in it is a signal, but no fob */
} bin_use;

/* What the later stages know of each bin. */
typedef struct {
    unsigned char *uses; /* each a bin_use */
    float *excess;       /* of what has lasted, over the floor */
    bool has_background; /* some bin holds noise or clutter */
} floor_lesson;

typedef struct {
    size_t bins;
    /* A bin's noise is its `shape` times the tile's `gain`, which all bins share. */
    float *shape;
    float gain;
    float *ceiling; /* the power that clutter stays under; 0 where there is none */
    bool has_clutter;
    float converter_noise;
    size_t noisy_tiles; /* seen so far */
    size_t learned_tiles;
    bool noiseless; /* the last tile was silence, or samples stuck at a rail */
} noise_floor;

/* Its arrays stay taken from `pool`. */
bool floor_init(noise_floor *noise, size_t bins, fobrx_input input, scratch *pool);

/* Sets `gain`, and gives each bin's power over its noise, less 1. Clutter reads 0. */
void floor_compare(noise_floor *noise, const spectrum *tile, float *excess);

/* Takes in the background that the lesson names. With `excess`, the free bins also move towards the
 * tile. */
void floor_learn(noise_floor *noise, const spectrum *tile, const float *excess,
                 const floor_lesson *lesson);

static inline float floor_at(const noise_floor *noise, long bin)
{
    return noise->shape[fft_bin(bin, noise->bins)] * noise->gain;
}

#endif
