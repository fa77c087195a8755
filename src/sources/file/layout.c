/* A level that resembles the next but one also resembles the next. On a carrier, each pair of I and
 * Q predicts the next pair, and yet I says nothing of the Q beside it. */
#include "sources/file/layout.h"

#include <complex.h>

#include "support/numeric.h"

#define LEAST_COHERENCE 0.5 /* noise gives about 0.1 */
/* Of the likeness of pairs, how much may show between the two numbers of one. Levels give 1. */
#define MOST_LIKENESS_IN_PAIRS 0.3

static const float *window_at(const sample_probe *probe, size_t offset, sample_format levels,
                              conversion_buffer *room)
{
    size_t count = PROBE_WINDOW_BYTES / sample_bytes(levels);
    return convert_samples(levels, false, probe->bytes + offset, &count, room);
}

bool levels_are_iq(const sample_probe *probe, sample_format levels, conversion_buffer *room)
{
    const size_t window_pairs = PROBE_WINDOW_BYTES / sample_bytes(levels) / 2;
    const size_t window_count = probe->count / PROBE_WINDOW_BYTES;
    double complex mean = 0;
    for (size_t window = 0; window < window_count; window++) {
        const float *numbers = window_at(probe, window * PROBE_WINDOW_BYTES, levels, room);
        for (size_t i = 0; i < window_pairs; i++) {
            mean +=
                (numbers[2 * i] + numbers[2 * i + 1] * I) / (double)(window_count * window_pairs);
        }
    }
    double power = 0, between_pairs = 0, within_pairs = 0;
    for (size_t window = 0; window < window_count; window++) {
        const float *numbers = window_at(probe, window * PROBE_WINDOW_BYTES, levels, room);
        double complex previous = 0, correlation = 0;
        for (size_t i = 0; i < window_pairs; i++) {
            double complex pair = numbers[2 * i] + numbers[2 * i + 1] * I - mean;
            power += creal(pair * conj(pair));
            within_pairs += 2 * creal(pair) * cimag(pair);
            correlation += pair * conj(previous);
            previous = pair;
        }
        between_pairs += cabs(correlation);
    }
    return between_pairs > LEAST_COHERENCE * power &&
           fabs(within_pairs) < MOST_LIKENESS_IN_PAIRS * between_pairs;
}
