#include "learn/frame_format.h"

#include "support/numeric.h"

/* Clocks that differ by less lie well within what a make's lone `unit_us` allows. */
static const float STEADY_CLOCK_RATIO = 1.1F;
static const float CLOCK_MARGIN_RATIO = 1.2F;
enum {
    NEAR_LENGTH_SYMBOLS = 2
};

fobrx_coding format_coding(const frame_format *format)
{
    const fobrx_coding heard = format->model->code.coding;
    return heard == FOBRX_CODING_MANCHESTER && format->view & VIEW_DIFFERENTIAL
               ? FOBRX_CODING_DIFF_MANCHESTER
               : heard;
}

size_t format_shortest_length(const frame_format *format)
{
    size_t shortest = format->lengths[0];
    for (size_t i = 1; i < MOST_LENGTHS && format->lengths[i]; i++) {
        shortest = LESSER(shortest, format->lengths[i]);
    }
    return shortest;
}

void format_allow_near_lengths(frame_format *format, size_t least_bits)
{
    /* A differential frame's last half cell merges with the pause in one polarity only, and a few
     * presses may not have shown that a Manchester code is differential. */
    if (format->sync_word[0] || format->source != BITS_ARE_SYMBOLS ||
        (!format->lengths[1] && format->model->code.coding != FOBRX_CODING_MANCHESTER)) {
        return;
    }
    const size_t symbol_bits = code_symbol_bits(&format->model->code);
    const frame_format heard = *format;
    for (size_t step = 1; step <= NEAR_LENGTH_SYMBOLS; step++) {
        for (size_t i = 0; i / 2 < MOST_LENGTHS && heard.lengths[i / 2]; i++) {
            const size_t near = i % 2 ? heard.lengths[i / 2] - step : heard.lengths[i / 2] + step;
            size_t slot = 0;
            while (slot < MOST_LENGTHS && format->lengths[slot] && format->lengths[slot] != near) {
                slot++;
            }
            if (slot < MOST_LENGTHS && near * symbol_bits >= least_bits &&
                near <= MOST_MAKE_BITS / symbol_bits) {
                format->lengths[slot] = near;
            }
        }
    }
}

static void write_timing(FILE *stream, const frame_format *format)
{
    const line_code *code = &format->model->code;
    const float unit_us = code_unit(code);
    fprintf(stream, "coding: %s\n", fobrx_coding_name(format_coding(format)));
    if (within_ratio(format->unit_us.least, format->unit_us.most, STEADY_CLOCK_RATIO)) {
        fprintf(stream, "unit_us: %.0f\n", unit_us);
    } else {
        fprintf(stream, "unit_us: %.0f..%.0f\n", format->unit_us.least / CLOCK_MARGIN_RATIO,
                format->unit_us.most * CLOCK_MARGIN_RATIO);
    }
    if (code->coding != FOBRX_CODING_PWM && code->coding != FOBRX_CODING_PPM &&
        code->coding != FOBRX_CODING_SLOT) {
        return;
    }
    for (size_t symbol = 0; symbol < code->symbol_count; symbol++) {
        const symbol_shape shape = code_shape(code, symbol);
        fputs(symbol ? ", [" : "symbols: [[", stream);
        if (shape.lead > 0) {
            fprintf(stream, "gap %.2f, ", shape.lead / unit_us);
        }
        fprintf(stream, "pulse %.2f", shape.pulse / unit_us);
        if (shape.trail > 0) {
            fprintf(stream, ", gap %.2f", shape.trail / unit_us);
        }
        fputc(']', stream);
    }
    fputs("]\n", stream);
}

static void write_sync_word(FILE *stream, const frame_format *format)
{
    /* diff-manchester's word is in its own bits, which have no polarity. */
    if (!(format->view & (VIEW_INVERTED | VIEW_DIFFERENTIAL)) ||
        format_coding(format) == FOBRX_CODING_DIFF_MANCHESTER) {
        fprintf(stream, "sync_word: %s\n", format->sync_word);
        return;
    }
    fprintf(stream, "sync_word: [%s, ", format->sync_word);
    for (const char *bit = format->sync_word; *bit; bit++) {
        fputc(*bit == '0' ? '1' : '0', stream);
    }
    fputs("]\n", stream);
}

static void write_framing(FILE *stream, const frame_format *format)
{
    const bool several = format->lengths[1] > 0;
    fprintf(stream, "length: %s%zu", several ? "[" : "", format->lengths[0]);
    for (size_t i = 1; i < MOST_LENGTHS && format->lengths[i]; i++) {
        fprintf(stream, ", %zu", format->lengths[i]);
    }
    fputs(several ? "]\n" : "\n", stream);
    fputs(format->source == BITS_ARE_LEVELS ? "runs_as_levels: true\n" : "", stream);
    fputs(format->source == BITS_ARE_SQUARE_PERIODS ? "square_periods: true\n" : "", stream);
    fputs(format->is_cyclic ? "cyclic: true\n" : "", stream);
    if (format->sync_word[0]) {
        write_sync_word(stream, format);
    }
    if (format->has_start || format->has_stop) {
        fputs(format->has_start ? "start: zero\n" : "stop: zero\n", stream);
        fputs(format->model->printed_bits == format->lengths[0] ? "trim_bits: true\n" : "", stream);
    }
}

static void write_transform(FILE *stream, const frame_format *format)
{
    const bool differential =
        format->view & VIEW_DIFFERENTIAL && format_coding(format) != FOBRX_CODING_DIFF_MANCHESTER;
    if (differential || format->view & (VIEW_XOR_CHAIN | VIEW_INVERTED) || format->inverts_all) {
        fputs("transform:\n", stream);
    }
    fputs(differential ? "  - differential\n" : "", stream);
    fputs(format->view & VIEW_XOR_CHAIN ? "  - xor-chain\n" : "", stream);
    if (format->view & VIEW_INVERTED) {
        fprintf(stream, "  - {set: 0-%zu, invert: true, when: {%zu: %c}}\n",
                format_shortest_length(format) - 1, format->polarity_column, format->flipped_bit);
    }
    fputs(format->inverts_all ? "  - invert\n" : "", stream);
}

void format_write(FILE *stream, const frame_format *format)
{
    write_timing(stream, format);
    write_framing(stream, format);
    write_transform(stream, format);
}
