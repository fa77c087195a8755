/* FFTW plans for power-of-two sizes, made on first use and kept. */
#ifndef FOBRX_SUPPORT_FFT_H
#define FOBRX_SUPPORT_FFT_H

#include <fftw3.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    FFT_MOST_PLANS = 48
};

/* Zero-initialise. */
typedef struct {
    struct {
        size_t size;
        size_t batch;
        int sign;
        fftwf_plan plan;
    } entries[FFT_MOST_PLANS];
    size_t count;
} fft_plans;

/* `batch` transforms of interleaved I and Q, unscaled. `in` and `out` are distinct and aligned to
 * 64 bytes. `sign` is FFTW_FORWARD or FFTW_BACKWARD. */
bool fft_transform(fft_plans *plans, size_t size, size_t batch, int sign, float *in, float *out);
void fft_plans_free(fft_plans *plans);

/* The bin that holds a signed frequency index. */
static inline size_t fft_bin(long index, size_t size)
{
    return (size_t)index & (size - 1);
}

/* The signed index, from -size/2, that `index` wraps to. */
static inline long fft_signed(long index, size_t size)
{
    return (long)fft_bin(index + (long)size / 2, size) - (long)size / 2;
}

#endif
