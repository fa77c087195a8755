#include "channel/history.h"

#include <string.h>

#include "support/aligned.h"
#include "support/numeric.h"
#include "support/vector.h"

/* Larger values would overflow a float once squared and summed. */
static const float LARGEST_VALID = 1e15F;
/* Float recordings of an 8-bit converter reach 127/128 or so, and go no further than 1. */
static const float RAIL_LOW = 0.99F;
static const float RAIL_HIGH = 1.005F;

enum {
    SHRINKING_RATIO = 4, /* after a burst, a ring that is small again stays in the cache */
    CONVERT_LANES = 64
};

static unsigned char *slot(const history *stored, int64_t sample)
{
    return stored->ring + ((size_t)sample & (stored->capacity - 1)) * stored->element_bytes;
}

static size_t before_wrap(const history *stored, int64_t sample, size_t count)
{
    const size_t room = stored->capacity - ((size_t)sample & (stored->capacity - 1));
    return LESSER(count, room);
}

bool history_init(history *stored, fobrx_input input, size_t least_samples)
{
    *stored = (history){.input = input, .element_bytes = fobrx_input_size(input)};
    return history_reserve(stored, least_samples);
}

void history_free(history *stored)
{
    free(stored->ring);
    stored->ring = NULL;
}

void history_restart(history *stored, int64_t sample)
{
    stored->first = stored->end = sample;
}

bool history_reserve(history *stored, size_t samples)
{
    if (samples <= stored->capacity && samples * SHRINKING_RATIO > stored->capacity) {
        return true;
    }
    history fitted = *stored;
    fitted.capacity = power_of_two_from((double)samples);
    if (fitted.capacity > stored->allocated) {
        fitted.allocated = fitted.capacity;
        fitted.ring = cache_aligned_alloc(fitted.capacity * stored->element_bytes);
        if (!fitted.ring) {
            return false;
        }
        if (stored->ring) {
            memcpy(fitted.ring, stored->ring, stored->capacity * stored->element_bytes);
        }
        free(stored->ring);
        stored->ring = fitted.ring;
    }
    /* A sample keeps its slot or moves to one that is not in use, so nothing is overwritten. */
    fitted.first = GREATER(stored->first, stored->end - (int64_t)fitted.capacity);
    const history *smaller = fitted.capacity < stored->capacity ? &fitted : stored;
    for (int64_t at = fitted.first; at < stored->end;) {
        const size_t count = before_wrap(smaller, at, (size_t)(stored->end - at));
        memmove(slot(&fitted, at), slot(stored, at), count * stored->element_bytes);
        at += (int64_t)count;
    }
    *stored = fitted;
    return true;
}

VECTORISED static unsigned count_invalid(const float *values, size_t count)
{
    unsigned invalid = 0;
    for (size_t at = 0; at < count; at++) {
        invalid += !(fabsf(values[at]) <= LARGEST_VALID);
    }
    return invalid;
}

static size_t zero_invalid(float *values, size_t count, size_t floats_each)
{
    size_t zeroed = 0;
    if (count_invalid(values, count * floats_each) == 0) {
        return 0;
    }
    for (float *sample = values; sample < values + count * floats_each; sample += floats_each) {
        if (count_invalid(sample, floats_each) > 0) {
            memset(sample, 0, floats_each * sizeof *sample);
            zeroed++;
        }
    }
    return zeroed;
}

size_t history_append(history *stored, const void *elements, size_t count)
{
    const unsigned char *bytes = elements;
    size_t invalid = 0;
    while (count > 0) {
        const size_t piece = before_wrap(stored, stored->end, count);
        void *place = slot(stored, stored->end);
        memcpy(place, bytes, piece * stored->element_bytes);
        if (stored->input == FOBRX_INPUT_CF32 || stored->input == FOBRX_INPUT_ENVELOPE) {
            invalid += zero_invalid(place, piece, stored->element_bytes / sizeof(float));
        }
        bytes += piece * stored->element_bytes;
        count -= piece;
        stored->end += (int64_t)piece;
    }
    stored->first = GREATER(stored->first, stored->end - (int64_t)stored->capacity);
    return invalid;
}

/* In whole vectors, with I and Q alike. */
#define CONVERT(type, zero, full_scale)                                                            \
    for (; at + CONVERT_LANES <= 2 * count; at += CONVERT_LANES) {                                 \
        for (size_t lane = 0; lane < CONVERT_LANES; lane++) {                                      \
            iq[at + lane] =                                                                        \
                ((float)((const type *)stored)[at + lane] - (zero)) * (1 / (full_scale)) -         \
                dc[lane];                                                                          \
        }                                                                                          \
    }                                                                                              \
    for (; at < 2 * count; at++) {                                                                 \
        iq[at] = ((float)((const type *)stored)[at] - (zero)) * (1 / (full_scale)) - dc[at % 2];   \
    }

VECTORISED static void convert(fobrx_input input, const void *restrict stored, size_t count,
                               float dc_i, float dc_q, float *restrict iq)
{
    float dc[CONVERT_LANES];
    for (size_t lane = 0; lane < CONVERT_LANES; lane += 2) {
        dc[lane] = dc_i;
        dc[lane + 1] = dc_q;
    }
    size_t at = 0;
    if (input == FOBRX_INPUT_CU8) {
        CONVERT(uint8_t, 127.5F, 127.5F)
    } else if (input == FOBRX_INPUT_CS8) {
        CONVERT(int8_t, 0.0F, 128.0F)
    } else if (input == FOBRX_INPUT_CS16) {
        CONVERT(int16_t, 0.0F, 32768.0F)
    } else if (input == FOBRX_INPUT_CF32) {
        CONVERT(float, 0.0F, 1.0F)
    } else {
        for (; at < count; at++) {
            iq[2 * at] = ((const float *)stored)[at] - dc_i;
            iq[2 * at + 1] = 0;
        }
    }
}

void history_read(const history *stored, int64_t start, size_t count, const float dc[2], float *iq)
{
    while (count > 0) {
        size_t piece = count;
        if (start >= stored->first && start < stored->end) {
            piece = before_wrap(stored, start, LESSER(count, (size_t)(stored->end - start)));
            convert(stored->input, slot(stored, start), piece, dc[0], dc[1], iq);
        } else {
            if (start < stored->first) {
                piece = LESSER(count, (size_t)(stored->first - start));
            }
            memset(iq, 0, 2 * piece * sizeof *iq);
        }
        start += (int64_t)piece;
        count -= piece;
        iq += 2 * piece;
    }
}

double history_clipped_share(const history *stored, int64_t start, int64_t end, size_t probes)
{
    enum {
        CLUMP = 8
    };
    const float no_dc[2] = {0, 0};
    const int64_t clumps = (int64_t)(probes / CLUMP) + 1;
    size_t clipped = 0;
    for (int64_t clump = 0; clump < clumps; clump++) {
        float iq[2 * CLUMP] = {0};
        history_read(stored, start + (end - start) * clump / clumps, CLUMP, no_dc, iq);
        for (size_t at = 0; at < CLUMP; at++) {
            const float reach = GREATER(fabsf(iq[2 * at]), fabsf(iq[2 * at + 1]));
            if (reach > RAIL_HIGH) {
                return 0; /* a float scale with no rail at 1 */
            }
            clipped += reach >= RAIL_LOW;
        }
    }
    return (double)clipped / (double)(clumps * CLUMP);
}
