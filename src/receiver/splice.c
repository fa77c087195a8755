#include "receiver/splice.h"

#include <stdlib.h>
#include <string.h>

#include "support/numeric.h"

/* Edges lie at least this far apart, so that no run rounds to 0 microseconds. */
static const double SHORTEST_RUN_S = 2e-6;
/* A click, or a lone pulse, may stand 30 times over the level that the slicer expects. */
static const float MOST_OVERSHOOT = 0.5F;

typedef struct {
    double rate_hz;
    double level_samples; /* of the input, from one level to the next */
    splice_point *point;
    int64_t first_level, end_level;
    float *levels;
    double *edges_s;
    size_t pulse_count;
} splicer;

static int64_t level_at(const splicer *self, double sample)
{
    return (int64_t)ceil(fmax(sample, 0) / self->level_samples);
}

/* Linear interpolation between the middles of the cells. */
static float height_at(const soft_levels *levels, double sample)
{
    const double cell = levels_cell(levels, sample);
    if (levels->count == 0) { /* pulse input that was too irregular to search */
        const size_t next = spans_ending_after(&levels->pulses, (float)cell);
        return next < levels->pulses.count && levels->pulses.spans[next].start <= cell;
    }
    if (cell < 0 || cell > (double)levels->count) {
        return 0;
    }
    const double place = fmax(cell - 0.5, 0);
    const size_t before = (size_t)place;
    const float early = levels_height(levels, before);
    const float late = levels_height(levels, LESSER(before + 1, levels->count - 1));
    const float height = early + (float)(place - (double)before) * (late - early);
    return CLAMPED(height, -MOST_OVERSHOOT, 1 + MOST_OVERSHOOT);
}

/* Two windows may each see a piece of one pulse. */
static void add_pulse(splicer *self, double rise_s, double fall_s)
{
    double *next = self->edges_s + 2 * self->pulse_count;
    if (rise_s >= self->point->last_fall_s + SHORTEST_RUN_S && fall_s >= rise_s + SHORTEST_RUN_S) {
        next[0] = rise_s;
        next[1] = self->point->last_fall_s = fall_s;
        self->pulse_count++;
    } else if (self->pulse_count > 0 && rise_s < next[-1] + SHORTEST_RUN_S) {
        next[-1] = self->point->last_fall_s = fmax(next[-1], fall_s);
    }
}

/* Copies the levels and the pulses of a stretch, as far as it lies after what is there already. */
static void copy_stretch(splicer *self, const soft_levels *levels, double from_sample,
                         double to_sample)
{
    const int64_t from = GREATER(level_at(self, from_sample), self->point->next_level);
    const int64_t to = LESSER(level_at(self, to_sample), self->end_level);
    if (from >= to) {
        return;
    }
    for (int64_t at = from; at < to; at++) {
        self->levels[at - self->first_level] = height_at(levels, (double)at * self->level_samples);
    }
    const double from_cell = levels_cell(levels, (double)from * self->level_samples);
    const double to_cell = levels_cell(levels, (double)to * self->level_samples);
    const span_list *pulses = &levels->pulses;
    for (size_t at = spans_ending_after(pulses, (float)from_cell);
         at < pulses->count && pulses->spans[at].start < to_cell; at++) {
        const double rise = levels_sample(levels, pulses->spans[at].start);
        add_pulse(self, fmax(rise, (double)self->first_level * self->level_samples) / self->rate_hz,
                  levels_sample(levels, pulses->spans[at].end) / self->rate_hz);
    }
    self->point->next_level = to;
}

static void copy_windows_until(splicer *self, const kept_window *windows, double sample)
{
    for (const kept_window *next = windows; next; next = next->next) {
        copy_stretch(self, &next->levels, next->own.start_sample,
                     fmin(next->own.end_sample, sample));
    }
}

static int by_start(const void *one, const void *other)
{
    const double difference = (*(const clocked_frame *const *)one)->on_air.start_sample -
                              (*(const clocked_frame *const *)other)->on_air.start_sample;
    return (difference > 0) - (difference < 0);
}

/* In order of time. Null without memory. */
static const clocked_frame **list_frames(const kept_window *windows, size_t *count, scratch *pool)
{
    *count = 0;
    for (const kept_window *window = windows; window; window = window->next) {
        for (const clocked_frame *next = window->clocked; next; next = next->next) {
            ++*count;
        }
    }
    const clocked_frame **list = TAKE(pool, const clocked_frame *, *count);
    if (!list) {
        return NULL;
    }
    size_t at = 0;
    for (const kept_window *window = windows; window; window = window->next) {
        for (const clocked_frame *next = window->clocked; next; next = next->next) {
            list[at++] = next;
        }
    }
    qsort(list, *count, sizeof(const clocked_frame *), by_start);
    return list;
}

/* The measures are those of the first window that gave a record, if one did. */
static void describe(const kept_window *windows, fobrx_burst *burst)
{
    const kept_window *best = windows;
    for (const kept_window *next = windows; next; next = next->next) {
        best = next->clocked && !best->clocked ? next : best;
        burst->folded |= next->is_folded;
    }
    burst->modulation = best->modulation;
    burst->offset_hz = best->offset_hz;
}

bool splice_windows(const kept_window *windows, double rate_hz, splice_point *point,
                    fobrx_burst *burst, scratch *pool)
{
    sample_span whole = windows->own;
    size_t most_pulses = 0;
    for (const kept_window *next = windows; next; next = next->next) {
        whole = spans_joined(whole, next->own);
        most_pulses += next->levels.pulses.count;
    }
    const double level_rate_hz = fmin(rate_hz, FOBRX_MAX_LEVEL_RATE_HZ);
    splicer self = {.rate_hz = rate_hz, .level_samples = rate_hz / level_rate_hz, .point = point};
    self.first_level = point->has_begun ? point->next_level : level_at(&self, whole.start_sample);
    self.end_level = GREATER(level_at(&self, whole.end_sample), self.first_level + 1);
    const size_t level_count = (size_t)(self.end_level - self.first_level);
    size_t frame_count = 0;
    const clocked_frame **clocked = list_frames(windows, &frame_count, pool);
    const fobrx_frame **frames = TAKE(pool, const fobrx_frame *, frame_count);
    self.levels = TAKE(pool, float, level_count);
    self.edges_s = TAKE(pool, double, 2 * most_pulses);
    if (!clocked || !frames || !self.levels || !self.edges_s) {
        return false;
    }
    const bool continued = point->has_begun;
    *point = (splice_point){true, self.first_level, continued ? point->last_fall_s : -INFINITY};
    memset(self.levels, 0, level_count * sizeof *self.levels);
    /* Where windows overlap, a frame comes from the one that read it. */
    for (size_t at = 0; at < frame_count; at++) {
        const sample_span on_air = clocked[at]->on_air;
        copy_windows_until(&self, windows, on_air.start_sample);
        copy_stretch(&self, clocked[at]->levels, on_air.start_sample, on_air.end_sample);
        frames[at] = &clocked[at]->shown;
    }
    copy_windows_until(&self, windows, INFINITY);
    point->next_level = self.end_level;
    *burst = (fobrx_burst){.continued = continued,
                           .start_s = (double)self.first_level / level_rate_hz,
                           .level_rate_hz = level_rate_hz,
                           .level_count = level_count,
                           .levels = self.levels,
                           .pulse_count = self.pulse_count,
                           .pulse_edges_s = self.edges_s,
                           .frame_count = frame_count,
                           .frames = frames};
    describe(windows, burst);
    return true;
}
