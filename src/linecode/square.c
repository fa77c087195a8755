#include "linecode/square.h"

#include "linecode/code.h"
#include "support/numeric.h"
#include "support/vector.h"

enum {
    BLOCK_PULSES = 32
};
/* Jitter spreads widths as much as periods. Data spreads the widths further. */
static const float JITTER_SPREAD_RATIO = 1.6F;
static const float MOST_JITTER_PERIODS = 0.1F;
static const float GLITCH_PERIODS = 0.17F;
static const float MOST_DUTY_ERROR = 0.1F;

bool in_square_wave(const span_list *pulses, size_t at)
{
    const size_t first = LESSER(at - LESSER(at, 2), pulses->count - PREAMBLE_PULSES + 1);
    bool square = pulses->count >= PREAMBLE_PULSES;
    for (size_t next = first; square && next < first + PREAMBLE_PULSES - 2; next++) {
        const span *two = pulses->spans + next;
        const float period = pulses->spans[first + 1].start - pulses->spans[first].start;
        square = shape_is_square(
                     (symbol_shape){0, two[0].end - two[0].start, two[1].start - two[0].end}) &&
                 fabsf(two[1].start - two[0].start - period) < 0.15F * period;
    }
    return square;
}

/* The mean distance from `middle`. A glitch counts for no more than a bit of data would. */
static float spread_around(const float *lengths, float middle, float period)
{
    float sum = 0;
    for (size_t at = 0; at < BLOCK_PULSES; at++) {
        sum += LESSER(fabsf(lengths[at] - middle), GLITCH_PERIODS * period);
    }
    return sum / BLOCK_PULSES;
}

/* Reads one pulse more than the block, for the last period. */
static bool is_square_block(const span *pulses)
{
    float widths[BLOCK_PULSES];
    float rises[BLOCK_PULSES];
    float falls[BLOCK_PULSES];
    float width = 0;
    for (size_t at = 0; at < BLOCK_PULSES; at++) {
        widths[at] = pulses[at].end - pulses[at].start;
        rises[at] = pulses[at + 1].start - pulses[at].start;
        falls[at] = pulses[at + 1].end - pulses[at].end;
        width += widths[at] / BLOCK_PULSES;
    }
    const float period = vector_quantile(rises, BLOCK_PULSES, 0.5);
    const float jitter =
        fminf(spread_around(rises, period, period), spread_around(falls, period, period));
    return fabsf(width - period / 2) < MOST_DUTY_ERROR * period &&
           spread_around(widths, width, period) <=
               fminf(JITTER_SPREAD_RATIO * jitter, MOST_JITTER_PERIODS * period);
}

float square_wave_share(const span *pulses, size_t count)
{
    size_t blocks = 0;
    size_t square_blocks = 0;
    for (size_t at = 0; at + BLOCK_PULSES < count; at += BLOCK_PULSES / 2) {
        blocks++;
        square_blocks += is_square_block(pulses + at);
    }
    return (float)square_blocks / (float)GREATER(blocks, 1);
}
