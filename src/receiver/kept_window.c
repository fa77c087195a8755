#include "receiver/kept_window.h"

#include <stdlib.h>
#include <string.h>

#include "receiver/search.h"
#include "receiver/symbol_match.h"
#include "support/numeric.h"

/* Levels start this long before a burst and end this long after it, to show its outer edges. */
static const double MARGIN_S = 1e-3;

/* Null without memory, and never for a size of 0. */
static void *allocate(kept_window *window, size_t count, size_t element_bytes)
{
    window->bytes += count * element_bytes;
    return calloc(count + 1, element_bytes);
}

static bool keep_levels(kept_window *window, const soft_levels *levels, double delay_samples)
{
    soft_levels *kept = &window->levels;
    *kept = (soft_levels){
        .nats = allocate(window, levels->count, sizeof(float)),
        .count = levels->count,
        .clean_nats = levels->clean_nats,
        .first_sample = levels->first_sample + delay_samples,
        .cell_samples = levels->cell_samples,
        .pulses = {allocate(window, levels->pulses.count, sizeof(span)), levels->pulses.count}};
    if (!kept->nats || !kept->pulses.spans) {
        return false;
    }
    if (kept->count > 0) {
        memcpy(kept->nats, levels->nats, kept->count * sizeof(float));
    }
    if (kept->pulses.count > 0) {
        memcpy(kept->pulses.spans, levels->pulses.spans, kept->pulses.count * sizeof(span));
    }
    return true;
}

static bool keep_frame(kept_window *window, const frame *heard, double delay_samples)
{
    kept_frame *kept = &window->frames[window->frame_count++];
    *kept = (kept_frame){.on_air = {heard->start_sample + delay_samples,
                                    heard->end_sample + delay_samples, window->own.burst_id},
                         .count = heard->count,
                         .symbols = allocate(window, heard->count, sizeof(uint8_t)),
                         .edges = allocate(window, heard->count + 1, sizeof(double))};
    if (!kept->symbols || !kept->edges) {
        return false;
    }
    for (size_t at = 0; at < heard->count; at++) {
        kept->symbols[at] = (uint8_t)odds_value(&heard->odds[at]);
    }
    for (size_t at = 0; at <= heard->count; at++) {
        kept->edges[at] = heard->edges[at] + delay_samples;
    }
    /* A faint frame may lie beyond the last pulse that the slicer found. */
    window->settles_sample = fmax(window->settles_sample, kept->on_air.end_sample);
    return true;
}

kept_window *kept_window_create(const tap_burst *part, double delay_samples, double rate_hz)
{
    kept_window *window = calloc(1, sizeof *window);
    if (!window) {
        return NULL;
    }
    const double margin = MARGIN_S * rate_hz;
    const double last_delay = part->repeats.delays_samples[part->repeats.count - 1];
    const double start = (double)part->start_sample - (part->continued ? 0 : margin);
    const double end = (double)part->end_sample - last_delay + (part->continues ? 0 : margin);
    *window = (kept_window){.own = {start + delay_samples, end + delay_samples, part->id},
                            .settles_sample = end + delay_samples,
                            .is_folded = part->is_folded,
                            .modulation = part->modulation,
                            .offset_hz = part->offset_hz,
                            .bytes = sizeof *window};
    const frame_list *found = &part->stages->frames;
    window->frames = allocate(window, found->count, sizeof *window->frames);
    bool kept = window->frames && keep_levels(window, &part->stages->demod.levels, delay_samples);
    for (size_t at = 0; kept && at < found->count; at++) {
        kept = keep_frame(window, &found->frames[at], delay_samples);
    }
    if (!kept) {
        kept_window_destroy(window);
        return NULL;
    }
    return window;
}

kept_frame *kept_window_frame_of(const kept_window *window, sample_span repeat, double *shared)
{
    kept_frame *best = NULL;
    *shared = 0;
    for (kept_frame *next = window->frames; next < window->frames + window->frame_count; next++) {
        const double samples = fmin(next->on_air.end_sample, repeat.end_sample) -
                               fmax(next->on_air.start_sample, repeat.start_sample);
        if (next->on_air.burst_id == repeat.burst_id && samples > *shared) {
            *shared = samples;
            best = next;
        }
    }
    return best;
}

/* Where the message's symbol `at` starts, if the frame's first is the message's `shift`. Beyond the
 * frame's ends the clock runs on, at the widths of the code. */
static double symbol_start_sample(const kept_frame *heard, long shift, const clocked_record *of,
                                  long at)
{
    const long nearest = CLAMPED(at, shift, shift + (long)heard->count);
    double beyond_us = 0;
    for (long next = LESSER(at, nearest); next < GREATER(at, nearest); next++) {
        beyond_us += shape_length(code_shape(&of->sent->code, of->made->symbols[next]));
    }
    return heard->edges[nearest - shift] + (at < nearest ? -1e-6 : 1e-6) * beyond_us * of->rate_hz;
}

/* Takes the first symbols that no earlier repeat has, and returns the shift of the whole frame. */
static long take_symbols(kept_frame *heard, const clocked_record *of)
{
    const long taken = (long)heard->clocked_count;
    const long count = (long)of->sent->count;
    const symbol_string rest = {heard->symbols + taken, (long)heard->count - taken};
    const long shift = symbols_match(rest, (symbol_string){of->made->symbols, count}).shift - taken;
    heard->clocked_count = (size_t)CLAMPED(count - shift, taken, (long)heard->count);
    return shift;
}

bool kept_window_clock(kept_window *window, kept_frame *heard, const clocked_record *of)
{
    const fobrx_record *record = &of->made->record;
    const size_t bit_count = record->bit_count;
    clocked_frame *made = malloc(sizeof *made + bit_count * (sizeof(double) + sizeof(uint8_t)));
    if (!made) {
        return false;
    }
    const long shift = take_symbols(heard, of);
    const long first = (long)of->made->named.first_bit;
    const size_t symbol_bits = code_symbol_bits(&of->sent->code);
    const double start = symbol_start_sample(heard, shift, of, first);
    double from = start;
    for (size_t symbol = 0; symbol < bit_count / symbol_bits; symbol++) {
        const double to = symbol_start_sample(heard, shift, of, first + (long)symbol + 1);
        for (size_t bit = 0; bit < symbol_bits; bit++) {
            const double sample = from + (to - from) * (double)bit / (double)symbol_bits;
            made->bit_times_s[symbol * symbol_bits + bit] = fmax(sample, 0) / of->rate_hz;
        }
        from = to;
    }
    const double margin = MARGIN_S * of->rate_hz;
    made->next = window->clocked;
    made->levels = &window->levels;
    made->on_air = (sample_span){start, from, window->own.burst_id};
    made->shown = (fobrx_frame){of->record_index, bit_count,
                                memcpy(made->bit_times_s + bit_count, record->bits, bit_count),
                                made->bit_times_s};
    window->clocked = made;
    window->own = spans_joined(window->own, (sample_span){start - margin, from + margin, 0});
    return true;
}

void kept_window_destroy(kept_window *window)
{
    while (window->clocked) {
        clocked_frame *gone = window->clocked;
        window->clocked = gone->next;
        free(gone);
    }
    for (size_t at = 0; at < window->frame_count; at++) {
        free(window->frames[at].symbols);
        free(window->frames[at].edges);
    }
    free(window->frames);
    free(window->levels.nats);
    free(window->levels.pulses.spans);
    free(window);
}
