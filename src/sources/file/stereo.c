/* Plot the left channel against the right. I and Q fill a circle, since a carrier rotates and noise
 * has no direction. One real signal stays on a line, whatever share of it each channel gets.
 *
 * The measure is the circularity coefficient of z = left + j right, |E[z^2]| / E[|z|^2], which is 0
 * for a circle and 1 for a line. It is averaged over the blocks that stand above the noise, since
 * the channels' own noise is circular in either case. Each such block has one vote, so that a click
 * cannot outweigh a press. */
#include "sources/file/stereo.h"

#include <complex.h>

#include "support/numeric.h"

#define LINE_COEFFICIENT 0.6 /* the IQ imbalance of a poor receiver gives 0.2 */
#define FLOOR_QUANTILE 0.1
#define LOUDER_RATIO 2       /* of powers; between twins, the left is taken */
#define ONE_SIDED_SHARE 0.05 /* of the energy, at most, lies on the other side of zero */
#define LONGEST_PIPE_WAIT_S 10

enum {
    BLOCK_SAMPLES = 256,
    MOST_BLOCKS = 32768, /* three minutes at 48 kHz; a longer file is sampled evenly */
    PIPE_STEP_BYTES = 64 * 1024,
    MOST_PIPE_BYTES = 16 * 1024 * 1024,
    OCTAVES = 128,    /* of power, centred on full scale */
    LOUD_OCTAVES = 3, /* above the floor */
    FEWEST_LOUD_BLOCKS = 4
};

/* Sums over blocks. */
typedef struct {
    size_t count;
    double complex coefficient;
    double power[2];           /* by channel, about each block's mean */
    double energy[2];          /* about zero */
    double positive_energy[2]; /* the part above zero */
} block_sums;

static void add_sums(block_sums *total, const block_sums *part)
{
    total->count += part->count;
    total->coefficient += part->coefficient;
    for (size_t channel = 0; channel < 2; channel++) {
        total->power[channel] += part->power[channel];
        total->energy[channel] += part->energy[channel];
        total->positive_energy[channel] += part->positive_energy[channel];
    }
}

static void add_block(block_sums by_octave[OCTAVES], const float *pairs, size_t count)
{
    block_sums block = {.count = 1};
    double mean[2] = {0, 0};
    for (size_t i = 0; i < 2 * count; i++) {
        const double value = pairs[i];
        mean[i % 2] += value;
        block.energy[i % 2] += value * value;
        block.positive_energy[i % 2] += value > 0 ? value * value : 0;
    }
    double cross = 0;
    for (size_t i = 0; i < count; i++) {
        const double left = pairs[2 * i] - mean[0] / (double)count;
        const double right = pairs[2 * i + 1] - mean[1] / (double)count;
        block.power[0] += left * left;
        block.power[1] += right * right;
        cross += left * right;
    }
    const double power = block.power[0] + block.power[1];
    if (isnormal(power)) {
        block.coefficient = (block.power[0] - block.power[1] + 2 * cross * I) / power;
        const int octave = ilogb(power) + OCTAVES / 2;
        add_sums(&by_octave[CLAMPED(octave, 0, OCTAVES - 1)], &block);
    }
}

static block_sums sum_from(const block_sums by_octave[OCTAVES], size_t first_octave)
{
    block_sums total = {0};
    for (size_t octave = first_octave; octave < OCTAVES; octave++) {
        add_sums(&total, &by_octave[octave]);
    }
    return total;
}

static block_sums sum_loud(const block_sums by_octave[OCTAVES])
{
    const double quiet_count = FLOOR_QUANTILE * (double)sum_from(by_octave, 0).count;
    size_t floor_octave = 0;
    for (size_t seen = by_octave[0].count; (double)seen < quiet_count;) {
        seen += by_octave[++floor_octave].count;
    }
    return sum_from(by_octave, floor_octave + LOUD_OCTAVES);
}

static bool is_on_a_line(const block_sums *sums)
{
    return cabs(sums->coefficient) > LINE_COEFFICIENT * (double)sums->count;
}

/* Adds the blocks from `first` up to `end`. */
static void scan(const byte_stream *stream, uint64_t first, uint64_t end, sample_format format,
                 conversion_buffer *room, block_sums by_octave[OCTAVES])
{
    const size_t block_bytes = BLOCK_SAMPLES * sample_bytes(format);
    const uint64_t step = (end - first) / MOST_BLOCKS + 1;
    format.layout = LAYOUT_LEVEL; /* so that both channels become floats */
    for (uint64_t block = first; block < end; block += step) {
        uint8_t bytes[BLOCK_SAMPLES * MAX_SAMPLE_BYTES];
        size_t count = stream_peek(stream, block * block_bytes, bytes, block_bytes);
        count /= sample_bytes(format);
        const float *pairs = convert_samples(format, false, bytes, &count, room);
        add_block(by_octave, pairs, count / 2);
    }
}

stereo_verdict judge_stereo(byte_stream *stream, uint64_t most_bytes, sample_format format,
                            double rate_hz, conversion_buffer *room)
{
    const size_t block_bytes = BLOCK_SAMPLES * sample_bytes(format);
    const double most_pipe_bytes =
        fmin(LONGEST_PIPE_WAIT_S * rate_hz * (double)sample_bytes(format), MOST_PIPE_BYTES);
    block_sums by_octave[OCTAVES] = {0};
    block_sums heard;
    /* A pipe is read ahead until something is heard. No record is late for that. */
    for (uint64_t scanned = 0, wanted = PIPE_STEP_BYTES;; wanted += PIPE_STEP_BYTES) {
        const bool may_go_on = !stream->seekable &&
                               stream_fill_while_flowing(stream, wanted) >= wanted &&
                               (double)wanted < most_pipe_bytes;
        const uint64_t visible = LESSER(stream_visible(stream), most_bytes) / block_bytes;
        scan(stream, scanned, visible, format, room, by_octave);
        scanned = visible;
        heard = sum_loud(by_octave);
        if (heard.count >= FEWEST_LOUD_BLOCKS) {
            break;
        }
        heard = sum_from(by_octave, 0);
        if (is_on_a_line(&heard) || !may_go_on) {
            break;
        }
    }
    const size_t louder = heard.power[1] > LOUDER_RATIO * heard.power[0];
    /* A synthetic carrier at 0 Hz also lies on a line, and may point downwards from zero. Audio
     * does not: it swings both ways, or upwards. */
    const bool points_down = heard.positive_energy[louder] < ONE_SIDED_SHARE * heard.energy[louder];
    return (stereo_verdict){.is_audio = is_on_a_line(&heard) && !points_down,
                            .louder = louder ? LAYOUT_RIGHT : LAYOUT_LEFT};
}
