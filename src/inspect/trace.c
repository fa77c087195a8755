#include "inspect/trace.h"

#include <stdlib.h>

#include "support/numeric.h"
#include "support/vector.h"

static const double FINEST_COLUMN_S = 1e-8;
/* Around the frame that is shown by default, as a share of its length. */
static const double FRAME_MARGIN_SHARE = 0.05;
/* The burst's start, where the spike is, is shown too if it is no further than this many frames. */
static const double MOST_LEAD_FRAMES = 1.2;
/* A frame this much shorter than the longest was cut off. */
static const double WHOLE_FRAME_SHARE = 0.8;
enum {
    USUAL_MIN_BITS = 8,
    MOST_SHOWN_PULSES = 120 /* of a burst with no frame: their widths can still be told apart */
};

typedef struct {
    const float *values;
    size_t count;
    double start_s, step_s; /* value i stands for the step that starts at start_s + i step_s */
} series;

static void widen(extent *range, float value)
{
    range->low = fminf(range->low, value);
    range->high = fmaxf(range->high, value);
}

static void start_afresh(trace *view, double from_s)
{
    view->shown = (time_range){from_s, from_s};
    view->column_s = FINEST_COLUMN_S;
    view->symbols.count = 0;
    view->flattened = view->symbols.lost = false;
    for (size_t channel = 0; channel < TRACE_CHANNELS; channel++) {
        for (size_t column = 0; column < TRACE_COLUMNS; column++) {
            view->columns[channel][column] = (extent){NAN, NAN};
        }
    }
}

static void halve(extent *columns)
{
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        extent joined = {NAN, NAN};
        if (column < TRACE_COLUMNS / 2) {
            joined = columns[2 * column];
            widen(&joined, columns[2 * column + 1].low);
            widen(&joined, columns[2 * column + 1].high);
        }
        columns[column] = joined;
    }
}

static void extend_to(trace *view, double to_s)
{
    const bool empty = view->shown.to_s == view->shown.from_s;
    view->shown.to_s = to_s;
    while (range_length_s(view->shown) >= TRACE_COLUMNS * view->column_s) {
        for (size_t channel = 0; channel < TRACE_CHANNELS && !empty; channel++) {
            halve(view->columns[channel]);
        }
        view->column_s *= 2;
    }
}

static double column_place(const trace *view, double time_s)
{
    return fmin(fmax((time_s - view->shown.from_s) / view->column_s, 0), TRACE_COLUMNS - 1);
}

/* A straight line between two points, as far as it lies in `range`. */
static void add_line(trace *view, trace_channel channel, time_range range, time_range line,
                     float from, float to)
{
    if (!ranges_overlap(line, range)) {
        return;
    }
    const size_t last = (size_t)column_place(view, fmin(line.to_s, range.to_s));
    for (size_t column = (size_t)column_place(view, fmax(line.from_s, range.from_s));
         column <= last; column++) {
        const double middle_s = view->shown.from_s + ((double)column + 0.5) * view->column_s;
        const double share = fmin(fmax((middle_s - line.from_s) / range_length_s(line), 0), 1);
        widen(&view->columns[channel][column], from + (float)share * (to - from));
    }
}

static void add_series(trace *view, trace_channel channel, time_range range, series added)
{
    for (size_t at = 0; at + 1 < added.count; at++) {
        const double time_s = added.start_s + ((double)at + 0.5) * added.step_s;
        add_line(view, channel, range, (time_range){time_s, time_s + added.step_s},
                 added.values[at], added.values[at + 1]);
    }
}

static series band_series(const baseband *band, const segment *part_of, const float *values)
{
    return (series){values, band->count, segment_time_s(part_of, band->first_sample),
                    1 / band->rate_hz};
}

/* The length of a symbol in the band's samples, or that of the filter where there is no code. */
static double unit_samples(const search_result *stages)
{
    const soft_levels *levels = &stages->demod.levels;
    return search_unit_cells(stages) * levels->cell_samples / stages->band.step_samples;
}

/* NaN where no carrier is on. `work` holds four arrays as long as the band. */
static const float *measure_frequency(const search_result *stages, float *work)
{
    const baseband *band = &stages->band;
    const size_t count = band->count;
    const double unit = fmax(unit_samples(stages), 1);
    baseband mixed = *band;
    float *re = mixed.re = work;
    float *im = mixed.im = work + count;
    float *smooth_re = work + 2 * count;
    float *smooth_im = work + 3 * count;
    float cycles = (float)((stages->demod.center_hz - band->center_hz) / band->rate_hz);
    baseband_mix(band, &(frequency_path){&cycles, 1, count}, 0, &mixed);
    /* A mean over a quarter of a cycle passes both tones and the keying, and less noise. */
    const double widest_cycles = fmax(stages->demod.deviation_hz / band->rate_hz, 0) + 0.5 / unit;
    const size_t reach = (size_t)(0.125 / widest_cycles);
    const size_t lag = 2 * reach + 1;
    vector_smooth(re, count, reach, smooth_re);
    vector_smooth(im, count, reach, smooth_im);
    for (size_t at = 0; at < count; at++) {
        const size_t early = at > reach ? at - reach : 0;
        const size_t late = LESSER(early + lag, count - 1);
        re[at] = smooth_re[late] * smooth_re[early] + smooth_im[late] * smooth_im[early];
        im[at] = smooth_im[late] * smooth_re[early] - smooth_re[late] * smooth_im[early];
    }
    vector_smooth(re, count, (size_t)(unit / 5), smooth_re);
    vector_smooth(im, count, (size_t)(unit / 5), smooth_im);
    const soft_levels *levels = &stages->demod.levels;
    const span *on = levels->carrier.spans;
    const span *end = on + levels->carrier.count;
    const float hz_per_radian = (float)(band->rate_hz / (2 * M_PI * (double)lag));
    for (size_t at = 0; at < count; at++) {
        const double sample = band->first_sample + (double)at * band->step_samples;
        while (on < end && levels_sample(levels, on->end) < sample) {
            on++;
        }
        const bool heard = on < end && levels_sample(levels, on->start) <= sample;
        work[at] = heard ? atan2f(smooth_im[at], smooth_re[at]) * hz_per_radian : NAN;
    }
    return work;
}

static bool add_band(trace *view, const search_result *stages, const segment *part_of,
                     time_range range)
{
    const baseband *band = &stages->band;
    const soft_levels *levels = &stages->demod.levels;
    float *work = calloc(4 * GREATER(band->count, levels->count), sizeof *work);
    if (!work) {
        return false;
    }
    /* Light smoothing, since single samples of noise reach down without limit in decibels. */
    vector_smooth(stages->agc.envelope, band->count, (size_t)(unit_samples(stages) / 8), work);
    add_series(view, TRACE_ENVELOPE, range, band_series(band, part_of, work));
    add_series(view, TRACE_LEVEL, range, band_series(band, part_of, stages->agc.level));
    const bool fsk = stages->modulation == FOBRX_MODULATION_FSK;
    if (fsk && view->has_frequency) {
        add_series(view, TRACE_SIGNAL, range,
                   band_series(band, part_of, measure_frequency(stages, work)));
    } else if (!fsk && !view->has_frequency) {
        for (size_t cell = 0; cell < levels->count; cell++) {
            work[cell] = levels_height(levels, cell);
        }
        add_series(view, TRACE_SIGNAL, range,
                   (series){work, levels->count, segment_time_s(part_of, levels->first_sample),
                            levels->cell_samples / part_of->config->sample_rate_hz});
    }
    view->flattened |= stages->flattened;

    free(work);
    return true;
}

static void add_pulses(trace *view, const tap_burst *part, const segment *part_of, time_range range)
{
    double low_from_s = range.from_s;
    for (size_t at = 0; at < part->pulse_count; at++) {
        const tap_pulse *next = &part->pulses[at];
        const time_range pulse = {segment_time_s(part_of, next->start_sample),
                                  segment_time_s(part_of, next->end_sample)};
        add_line(view, TRACE_SIGNAL, range, (time_range){low_from_s, pulse.from_s}, 0, 0);
        add_line(view, TRACE_SIGNAL, range, pulse, 1, 1);
        low_from_s = pulse.to_s;
    }
    add_line(view, TRACE_SIGNAL, range, (time_range){low_from_s, range.to_s}, 0, 0);
}

static const frame *first_whole_frame(const tap_burst *part, size_t min_bits)
{
    const frame_list *list = &part->stages->frames;
    size_t longest = 0;
    for (size_t index = 0; index < list->count; index++) {
        const frame *next = &list->frames[index];
        if (part_owns_frame(part, next)) {
            longest = GREATER(longest, next->count);
        }
    }
    for (size_t index = 0; index < list->count; index++) {
        const frame *next = &list->frames[index];
        if (part_owns_frame(part, next) &&
            next->count * code_symbol_bits(&next->code) >= min_bits &&
            (double)next->count >= WHOLE_FRAME_SHARE * (double)longest) {
            return next;
        }
    }
    return NULL;
}

/* `whole` may be null. */
static time_range default_range(const tap_burst *part, const frame *whole, const segment *part_of)
{
    double from = (double)part->start_sample;
    double to = (double)part->end_sample;
    if (whole) {
        to = whole->edges[whole->count];
        const double start = whole->edges[0];
        from = start - from > MOST_LEAD_FRAMES * (to - start) ? start : fmin(from, start);
    } else if (part->pulse_count > MOST_SHOWN_PULSES) {
        to = part->pulses[MOST_SHOWN_PULSES].start_sample;
    } else {
        /* What the slicer missed may be the very reason for the failure. */
        const baseband *band = &part->stages->band;
        to = fmax(to, band->first_sample + (double)band->count * band->step_samples);
    }
    const double margin = FRAME_MARGIN_SHARE * (to - from);
    return (time_range){segment_time_s(part_of, from - margin),
                        segment_time_s(part_of, to + margin)};
}

/* What the part's stages cover, less what the next part will. */
static time_range covered_range(const tap_burst *part, const segment *part_of, time_range wanted)
{
    const baseband *band = &part->stages->band;
    const double margin = FRAME_MARGIN_SHARE * (double)(part->end_sample - part->start_sample);
    const double first = band->count ? band->first_sample : (double)part->start_sample - margin;
    const double last = part->continues ? (double)part->end_sample
                        : band->count   ? first + (double)band->count * band->step_samples
                                        : (double)part->end_sample + margin;
    return (time_range){fmax(wanted.from_s, segment_time_s(part_of, fmax(first, 0))),
                        fmin(wanted.to_s, segment_time_s(part_of, last))};
}

bool trace_add_part(trace *view, const tap_burst *part, const segment *part_of,
                    const time_range *zoom)
{
    const search_result *stages = part->stages;
    const frame *whole = first_whole_frame(
        part, part_of->config->min_bits ? part_of->config->min_bits : USUAL_MIN_BITS);
    const bool empty = view->column_s == 0;
    if (!zoom && !empty && (view->has_frame || !whole)) {
        return true;
    }
    time_range range =
        covered_range(part, part_of, zoom ? *zoom : default_range(part, whole, part_of));
    const bool afresh = empty || !zoom;
    range.from_s = afresh ? range.from_s : fmax(range.from_s, view->shown.to_s);
    if (!(range_length_s(range) > 0)) {
        return true;
    }
    if (afresh) {
        start_afresh(view, range.from_s);
        view->has_envelope = stages->band.count > 0 && stages->agc.level;
        view->has_frequency = view->has_envelope && stages->modulation == FOBRX_MODULATION_FSK;
    }
    view->has_frame |= whole != NULL;
    extend_to(view, range.to_s);
    trace_add_symbols(&view->symbols, view->shown, part, part_of);
    if (stages->band.count > 0 && stages->agc.level) {
        return add_band(view, stages, part_of, range);
    }
    add_pulses(view, part, part_of, range);
    return true;
}

extent trace_extent(const trace *view, trace_channel channel, time_range range)
{
    extent seen = {NAN, NAN};
    const size_t last = (size_t)column_place(view, range.to_s);
    for (size_t column = (size_t)column_place(view, range.from_s); column <= last; column++) {
        widen(&seen, view->columns[channel][column].low);
        widen(&seen, view->columns[channel][column].high);
    }
    return seen;
}
