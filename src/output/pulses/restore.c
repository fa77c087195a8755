#include "output/pulses/restore.h"

#include <stdlib.h>

#include "demod/slice.h"
#include "output/pulses/placing.h"
#include "support/numeric.h"

/* Of the code's shortest pulse and gap. No sync or stop pulse is narrower. */
#define GLITCH_SHARE 0.45
#define NICK_SHARE 0.3
/* The price of an edge outside the frames: noise pays for both of a pulse once in some 400 tries.
 */
#define EDGE_NATS 3.0F
/* In favour of silence, for the time of one short pulse. It ends a pulse where nothing was seen. */
#define SILENCE_NATS 0.3
/* The evidence for a pulse at either end that the pauses have too. */
#define EXPECTED_NATS (-1.5)
/* A preamble's pulses keep their period to this share. Each must pay for being the best of several
 * places, and the search ends once the sum has fallen far. */
#define PERIOD_SLACK 0.15
#define BEAT_NATS 1.5
#define LOST_BEAT_NATS 15.0
/* Beyond the outermost frames, a gap of this length ends the transmission.
 */
#define ENDING_GAP_S 0.01
/* rtl_433's own slicer ends each pulse about this late, and its decoders' limits were set by that:
 * a Honeywell sensor's true 294 us gap is past the 292 us at which the decoder gives up. */
#define STRETCH_S 12e-6
/* A sync or a preamble lies within this time of the frames. */
#define MARGIN_S 0.25

enum {
    CELLS_IN_SHORTEST = 8,
    FEWEST_DATA_PULSES = 3
};

typedef struct {
    level_grid grid;
    frame_layout layout;
    slice_quality quality; /* of its worst piece */
    double shortest_pulse_s, shortest_gap_s;
    float *nats; /* room for the whole grid, as has `found` */
    span *found;
    pulse_train pulses;
} restorer;

static interval pause_after(const restorer *self, size_t index)
{
    return (interval){self->layout.frames[index].when.end_s,
                      self->layout.frames[index + 1].when.start_s};
}

static size_t cells_in(const restorer *self, interval when)
{
    return (size_t)CLAMPED(interval_s(when) / self->grid.cell_s, 0, (double)self->grid.count);
}

/* Adds the levels of `when` to the first `count` of `nats`. */
static void add_levels(restorer *self, interval when, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        const double cell_s = interval_s(when) / (double)count;
        const double start_s = when.start_s + (double)at * cell_s;
        self->nats[at] += (float)grid_nats(&self->grid, (interval){start_s, start_s + cell_s});
    }
}

/* Slices `count` of `nats`, which stand for `when`, and clears them. */
static pulse_train slice(restorer *self, interval when, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        self->nats[at] -= (float)(SILENCE_NATS * self->grid.cell_s / self->shortest_pulse_s);
    }
    span_list found = {self->found, 0};
    slice_levels(self->nats, count, INFINITY, EDGE_NATS, &found);
    pulse_train pulses = {0};
    for (size_t at = 0; at < found.count; at++) {
        const double cell_s = interval_s(when) / (double)count;
        train_add(&pulses, (interval){when.start_s + found.spans[at].start * cell_s,
                                      when.start_s + found.spans[at].end * cell_s});
    }
    train_drop_narrow(&pulses, GLITCH_SHARE * self->shortest_pulse_s);
    for (size_t at = 0; at < count; at++) {
        self->nats[at] = 0;
    }
    return pulses;
}

/* Pauses of one length are taken to hold the same sync, so their levels add up. */
static pulse_train slice_pause(restorer *self, size_t index)
{
    const interval pause = pause_after(self, index);
    const size_t count = cells_in(self, pause);
    size_t peers = 0;
    for (size_t other = 0; count > 0 && other + 1 < self->layout.count; other++) {
        if (fabs(interval_s(pause_after(self, other)) - interval_s(pause)) <
            self->shortest_pulse_s) {
            add_levels(self, pause_after(self, other), count);
            peers++;
        }
    }
    pulse_train pulses = slice(self, pause, count);
    /* What is as long as half a frame, and does not recur, is a frame that could not be read. */
    if (peers == 1 && self->quality == SLICED_FAINT &&
        2 * pulses.count > self->layout.frames[index].shape->pulses.count) {
        pulses.count = 0;
    }
    return pulses;
}

static interval shifted(interval pulse, double by_s)
{
    return (interval){pulse.start_s + by_s, pulse.end_s + by_s};
}

/* Several pulses right after a frame are bits that the decoder did not take. Sliced this faint,
 * they would give a wrong reading, where their absence gives none. */
static bool holds_unread_data(const pulse_train *trailer, const placed_frame *last)
{
    const double period_s = interval_s(last->when) / (double)last->shape->pulses.count;
    return trailer->count >= FEWEST_DATA_PULSES &&
           trailer->at[FEWEST_DATA_PULSES - 1].start_s <
               last->when.end_s + 2 * FEWEST_DATA_PULSES * period_s;
}

/* What comes before the first frame or after the last. It is likely to hold what the nearest pause
 * does, so those pulses need less evidence. */
static pulse_train slice_end(restorer *self, bool is_lead_in)
{
    const frame_layout *layout = &self->layout;
    const placed_frame *outer = &layout->frames[is_lead_in ? 0 : layout->count - 1];
    const interval when = is_lead_in ? (interval){self->grid.when.start_s, outer->when.start_s}
                                     : (interval){outer->when.end_s, self->grid.when.end_s};
    add_levels(self, when, cells_in(self, when));
    pulse_train pulses = slice(self, when, cells_in(self, when));
    if (!is_lead_in && self->quality == SLICED_FAINT && holds_unread_data(&pulses, outer)) {
        pulses.count = 0;
    }
    if (layout->count == 1) {
        return pulses;
    }
    const size_t index = is_lead_in ? 0 : layout->count - 2;
    const interval pause = pause_after(self, index);
    const double shift_s = is_lead_in ? when.end_s - pause.end_s : when.start_s - pause.start_s;
    pulse_train sync = slice_pause(self, index);
    if (is_lead_in) { /* a stop pulse and its gap may be the next frame's sync */
        train_add(&sync, shape_pulse_in(outer->shape, outer->shape->pulses.count - 1, outer->when));
    }
    for (size_t at = 0; at < sync.count; at++) {
        if (grid_nats(&self->grid, shifted(sync.at[at], shift_s)) > EXPECTED_NATS) {
            train_add(&pulses, shifted(sync.at[at], shift_s));
        }
    }
    train_free(&sync);
    return pulses;
}

/* Takes over `more`. */
static void append(pulse_train *pulses, pulse_train more)
{
    for (size_t at = 0; at < more.count; at++) {
        train_add(pulses, more.at[at]);
    }
    pulses->failed |= more.failed;
    train_free(&more);
}

/* Keeps the pulses that hang together with `body`. */
static void trim_strays(pulse_train *pulses, interval body)
{
    size_t first = 0;
    size_t end = pulses->count;
    for (size_t at = 1; at < end; at++) {
        const interval gap = {pulses->at[at - 1].end_s, pulses->at[at].start_s};
        if (interval_s(gap) > ENDING_GAP_S) {
            first = gap.start_s < body.start_s ? at : first;
            end = gap.end_s > body.end_s ? at : end;
        }
    }
    pulses->count = end;
    if (first < end) {
        train_drop_before(pulses, pulses->at[first].start_s);
    }
}

/* The strongest place for a pulse like `model`, about one period before it. */
static interval best_earlier_pulse(const restorer *self, interval model, double period_s)
{
    interval best = shifted(model, -period_s);
    const long reach = lround(PERIOD_SLACK * period_s / self->grid.cell_s);
    double most_nats = fmax(grid_nats(&self->grid, best), 0);
    for (long step = -reach; step <= reach; step++) {
        const interval tried = shifted(model, (double)step * self->grid.cell_s - period_s);
        if (grid_nats(&self->grid, tried) > most_nats) {
            most_nats = grid_nats(&self->grid, tried);
            best = tried;
        }
    }
    return best;
}

/* A preamble is one pulse over and over, and slicing loses it at the first that it misses. So its
 * beat is followed backwards, as far as the summed evidence is greatest. */
static void extend_preamble(restorer *self)
{
    pulse_train *pulses = &self->pulses;
    if (pulses->count < 3 || pulses->at[1].start_s >= self->layout.frames[0].when.start_s) {
        return;
    }
    const double period_s = fmin(pulses->at[1].start_s - pulses->at[0].start_s,
                                 pulses->at[2].start_s - pulses->at[1].start_s);
    interval pulse = {pulses->at[0].start_s,
                      pulses->at[0].start_s +
                          fmin(interval_s(pulses->at[0]), interval_s(pulses->at[1]))};
    size_t kept = pulses->count;
    double nats = -2 * EDGE_NATS;
    for (double most_nats = 0;
         nats > most_nats - LOST_BEAT_NATS && pulse.start_s > self->grid.when.start_s;) {
        pulse = best_earlier_pulse(self, pulse, period_s);
        train_add(pulses, pulse);
        nats += grid_nats(&self->grid, pulse) - BEAT_NATS;
        if (nats > most_nats) {
            most_nats = nats;
            kept = pulses->count;
        }
    }
    pulses->count = kept;
    train_join(pulses, 0);
}

static void spell_out(restorer *self)
{
    const frame_layout *layout = &self->layout;
    append(&self->pulses, slice_end(self, true));
    for (size_t index = 0; index < layout->count; index++) {
        const placed_frame *each = &layout->frames[index];
        for (size_t at = 0; at < each->shape->pulses.count; at++) {
            train_add(&self->pulses, shape_pulse_in(each->shape, at, each->when));
        }
        append(&self->pulses,
               index + 1 < layout->count ? slice_pause(self, index) : slice_end(self, false));
    }
    train_join(&self->pulses, NICK_SHARE * self->shortest_gap_s);
    trim_strays(&self->pulses, (interval){layout->frames[0].when.start_s,
                                          layout->frames[layout->count - 1].when.end_s});
    extend_preamble(self);
}

static void restore_faint(restorer *self, const transmission *whole)
{
    const interval extent = transmission_extent(whole);
    const double cell_s = fmin(self->shortest_pulse_s, self->shortest_gap_s) / CELLS_IN_SHORTEST;
    if (grid_gather(&self->grid, whole,
                    (interval){extent.start_s - MARGIN_S, extent.end_s + MARGIN_S}, cell_s)) {
        self->nats = calloc(self->grid.count, sizeof *self->nats);
        self->found = calloc(self->grid.count / 2 + 1, sizeof *self->found);
    }
    if (self->nats && self->found) {
        place_frames(whole, &self->grid, extent, &self->layout);
        if (self->layout.count > 0) {
            spell_out(self);
        }
    } else {
        self->pulses.failed = true;
    }
    free(self->grid.running_nats);
    free(self->nats);
    free(self->found);
}

static void gather_sliced(const transmission *whole, pulse_train *pulses)
{
    for (const burst_piece *piece = whole->pieces; piece; piece = piece->next) {
        /* Frames that gave neither a record nor a doubt are copies of another burst's. */
        const bool is_copy = !whole->frames && piece->has_frames && !piece->is_withheld;
        const bool is_recorded_fsk = whole->frames && piece->modulation == FOBRX_MODULATION_FSK;
        const bool is_wanted = !is_copy && (piece->quality > SLICED_FAINT || is_recorded_fsk);
        for (size_t at = 0; is_wanted && at < piece->sliced.count; at++) {
            train_add(pulses, piece->sliced.at[at]);
        }
    }
}

static void stretch(pulse_train *pulses)
{
    for (size_t at = 0; at < pulses->count; at++) {
        const double room_s =
            at + 1 < pulses->count ? pulses->at[at + 1].start_s - pulses->at[at].end_s : INFINITY;
        pulses->at[at].end_s += fmin(STRETCH_S, room_s / 4);
    }
}

pulse_train restore_pulses(const transmission *whole)
{
    restorer self = {.quality = SLICED_CLEAR,
                     .shortest_pulse_s = whole->frames ? INFINITY : 0,
                     .shortest_gap_s = whole->frames ? INFINITY : 0};
    for (const repeated_frame *sent = whole->frames; sent; sent = sent->next) {
        self.shortest_pulse_s = fmin(self.shortest_pulse_s, sent->shape.shortest_pulse_s);
        self.shortest_gap_s = fmin(self.shortest_gap_s, sent->shape.shortest_gap_s);
    }
    bool is_sampled_ook = false;
    for (const burst_piece *piece = whole->pieces; piece; piece = piece->next) {
        is_sampled_ook |= piece->is_sampled && piece->modulation == FOBRX_MODULATION_OOK;
        if (piece->has_frames && piece->modulation == FOBRX_MODULATION_OOK) {
            self.quality = LESSER(self.quality, piece->quality);
        }
    }
    if (whole->frames && self.quality < SLICED_CLEAR) {
        restore_faint(&self, whole);
    }
    if (self.layout.count == 0) {
        gather_sliced(whole, &self.pulses);
        train_drop_narrow(&self.pulses, GLITCH_SHARE * self.shortest_pulse_s);
        train_join(&self.pulses, NICK_SHARE * self.shortest_gap_s);
    }
    if (is_sampled_ook) {
        stretch(&self.pulses);
    }
    return self.pulses;
}
