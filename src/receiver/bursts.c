#include "receiver/bursts.h"

#include <stdlib.h>

#include "receiver/search.h"
#include "receiver/splice.h"

/* A burst that goes on is given in parts, as its records are, but in none much longer than this. */
static const double LONGEST_PART_S = 10;
/* Beyond this the oldest burst is given without waiting for its records. A window takes at most
 * some 2 MB for each second, so it needs a report interval far over the default. */
static const size_t MOST_BYTES = (size_t)128 << 20;

typedef struct waiting_burst {
    struct waiting_burst *next;
    kept_window *windows; /* in order of their starts; never none */
    uint64_t id;          /* 0 until its first part is given */
    bool has_record;
    bool is_copy; /* it has held the frames of another burst over again */
    splice_point given;
} waiting_burst;

typedef struct burst_keeper {
    receiver_state *state;
    fobrx_burst_callback on_burst;
    void *user;
    waiting_burst *waiting; /* in order of arrival */
    uint64_t last_id;
    size_t bytes;
} burst_keeper;

/* The link to the burst that has a window of this id of the tap, or the null link at the end. */
static waiting_burst **link_to(burst_keeper *self, uint64_t tap_id)
{
    waiting_burst **link = &self->waiting;
    for (; *link; link = &(*link)->next) {
        for (const kept_window *window = (*link)->windows; window; window = window->next) {
            if (window->own.burst_id == tap_id) {
                return link;
            }
        }
    }
    return link;
}

static void insert_window(waiting_burst *burst, kept_window *window)
{
    kept_window **link = &burst->windows;
    while (*link && (*link)->own.start_sample <= window->own.start_sample) {
        link = &(*link)->next;
    }
    window->next = *link;
    *link = window;
}

static void free_windows(burst_keeper *self, kept_window *windows)
{
    while (windows) {
        kept_window *gone = windows;
        windows = gone->next;
        self->bytes -= gone->bytes;
        kept_window_destroy(gone);
    }
}

static void remove_burst(burst_keeper *self, waiting_burst **link)
{
    waiting_burst *gone = *link;
    *link = gone->next;
    free_windows(self, gone->windows);
    free(gone);
}

/* Gives the burst's windows up to `last` as one part, and frees them. */
static void give_part(burst_keeper *self, waiting_burst *burst, kept_window *last)
{
    receiver_state *state = self->state;
    kept_window *windows = burst->windows;
    burst->windows = last->next;
    last->next = NULL;
    const scratch_mark mark = state->pool.top;
    fobrx_burst part;
    if ((burst->has_record || !burst->is_copy) &&
        splice_windows(windows, state->config.sample_rate_hz, &burst->given, &part, &state->pool)) {
        /* The track of FSK's other tone may outlast the press, with nothing of its own. */
        if (part.continued || part.pulse_count > 0 || part.frame_count > 0) {
            part.id = burst->id = part.continued ? burst->id : ++self->last_id;
            self->on_burst(&part, self->user);
        } else {
            burst->given = (splice_point){0};
        }
    }
    receiver_release(state, mark);
    free_windows(self, windows);
}

/* The last window of the next part that is due, or null. */
static kept_window *end_of_part(const burst_keeper *self, const waiting_burst *burst,
                                double settled_sample)
{
    const fobrx_config *config = &self->state->config;
    kept_window *last = NULL;
    double length_s = 0;
    for (kept_window *next = burst->windows;
         next && next->settles_sample < settled_sample && length_s < LONGEST_PART_S;
         next = next->next) {
        last = next;
        length_s =
            (last->own.end_sample - burst->windows->own.start_sample) / config->sample_rate_hz;
    }
    /* A record's part settles a little short of its interval. */
    const bool is_long = length_s > fmin(config->report_interval_s, LONGEST_PART_S) / 2;
    return last && (!last->next || is_long) ? last : NULL;
}

/* Returns whether that was all of the burst, which is then gone. */
static bool give_settled(burst_keeper *self, waiting_burst **link, double settled_sample)
{
    for (kept_window *last; (last = end_of_part(self, *link, settled_sample));) {
        give_part(self, *link, last);
    }
    const bool is_over = !(*link)->windows;
    if (is_over) {
        remove_burst(self, link);
    }
    return is_over;
}

static bool keep_window(burst_keeper *self, const tap_burst *part, double delay_samples)
{
    kept_window *window =
        kept_window_create(part, delay_samples, self->state->config.sample_rate_hz);
    if (!window) {
        return false;
    }
    waiting_burst **link = link_to(self, part->id);
    *link = *link ? *link : calloc(1, sizeof **link);
    if (!*link) {
        kept_window_destroy(window);
        return false;
    }
    insert_window(*link, window);
    self->bytes += window->bytes;
    return true;
}

static void take_part(const tap_burst *part, void *user)
{
    burst_keeper *self = user;
    /* Such as interference, which is not demodulated. */
    const bool is_empty = part->pulse_count == 0 && part->stages->frames.count == 0;
    for (size_t at = 0; !is_empty && at < part->repeats.count; at++) {
        self->state->out_of_memory |= !keep_window(self, part, part->repeats.delays_samples[at]);
    }
}

/* Moves the other burst's windows into the one of the two that came first, and returns that. */
static waiting_burst *merge(burst_keeper *self, waiting_burst *one, waiting_burst *other)
{
    waiting_burst *kept = NULL;
    for (waiting_burst **link = &self->waiting; one != other && *link; link = &(*link)->next) {
        waiting_burst *next = *link;
        if (next != one && next != other) {
            continue;
        }
        if (!kept) {
            kept = next;
            continue;
        }
        while (next->windows) {
            kept_window *moved = next->windows;
            next->windows = moved->next;
            insert_window(kept, moved);
        }
        remove_burst(self, link);
        return kept;
    }
    return one;
}

static bool clock_repeat(waiting_burst *burst, sample_span repeat, const clocked_record *of)
{
    kept_window *best_window = NULL;
    kept_frame *best = NULL;
    double most_shared = 0;
    for (kept_window *window = burst->windows; window; window = window->next) {
        double shared = 0;
        kept_frame *heard = kept_window_frame_of(window, repeat, &shared);
        if (shared > most_shared) {
            most_shared = shared;
            best_window = window;
            best = heard;
        }
    }
    return !best || kept_window_clock(best_window, best, of);
}

static void take_report(const report *made, const record_origins *origins, void *user)
{
    burst_keeper *self = user;
    receiver_state *state = self->state;
    const clocked_record record = {made, origins->sent, state->stats.records - 1,
                                   state->config.sample_rate_hz};
    waiting_burst *whole = NULL;
    for (size_t at = 0; at < origins->repeat_count; at++) {
        waiting_burst *burst = *link_to(self, origins->repeats[at].burst_id);
        if (burst) {
            whole = whole ? merge(self, whole, burst) : burst;
            whole->has_record = true;
            state->out_of_memory |= !clock_repeat(whole, origins->repeats[at], &record);
        }
    }
    for (size_t at = 0; at < origins->copy_count; at++) {
        waiting_burst *copy = *link_to(self, origins->copy_burst_ids[at]);
        if (copy) {
            copy->is_copy = true;
        }
    }
}

bool bursts_start(receiver_state *state, fobrx_burst_callback on_burst, void *user)
{
    burst_keeper *self = state->bursts ? state->bursts : calloc(1, sizeof *self);
    if (self) {
        self->state = state;
        self->on_burst = on_burst;
        self->user = user;
        state->burst_user = state->messages.report_user = state->bursts = self;
        state->on_burst = take_part;
        state->messages.on_report = take_report;
    }
    return self != NULL;
}

void bursts_settle(receiver_state *state, double settled_sample)
{
    burst_keeper *self = state->bursts;
    if (!self) {
        return;
    }
    for (waiting_burst **link = &self->waiting; *link;) {
        if (!give_settled(self, link, self->bytes > MOST_BYTES ? INFINITY : settled_sample)) {
            link = &(*link)->next;
        }
    }
}

void bursts_free(receiver_state *state)
{
    while (state->bursts && state->bursts->waiting) {
        remove_burst(state->bursts, &state->bursts->waiting);
    }
    free(state->bursts);
}
