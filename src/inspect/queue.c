#include "inspect/queue.h"

#include <stdlib.h>

#include "inspect/values.h"

/* The edges of a burst and of its frames are found apart, and differ by less than this. */
static const double EDGE_SLACK_S = 0.005;
/* Among bursts that overlap, a millisecond of misfit in time weighs as much as 10 kHz. */
static const double SECONDS_PER_HZ = 1e-7;

static double carrier_misfit_s(const burst_summary *burst, double offset_hz)
{
    return fmax(fabs(burst->measures.offset_hz - offset_hz), 0) * SECONDS_PER_HZ;
}

burst_summary *queue_burst_of(burst_queue *queue, const tap_burst *part, const segment *part_of)
{
    const double start_s = segment_time_s(part_of, (double)part->start_sample);
    burst_summary *best = NULL;
    double least_misfit_s = INFINITY;
    for (size_t at = 0; part->continued && at < queue->count; at++) {
        burst_summary *next = queue->waiting[at];
        const double misfit_s =
            fabs(next->lasting.to_s - start_s) + carrier_misfit_s(next, part->offset_hz);
        if (next->open && misfit_s < least_misfit_s) {
            least_misfit_s = misfit_s;
            best = next;
        }
    }
    if (!best && (best = calloc(1, sizeof *best))) {
        queue->waiting[queue->count++] = best;
    }
    return best;
}

static burst_summary *owner_of(const burst_queue *queue, const json_t *record)
{
    const double start_s = number_at(record, "time");
    burst_summary *best = NULL;
    double least_misfit_s = INFINITY;
    for (size_t at = 0; at < queue->count; at++) {
        burst_summary *next = queue->waiting[at];
        const double outside_s = fmax(
            fmax(next->lasting.from_s - EDGE_SLACK_S - start_s, start_s - next->lasting.to_s), 0);
        /* A burst without such a frame is the last resort. */
        const double misfit_s = outside_s + carrier_misfit_s(next, number_at(record, "offset_hz")) +
                                (burst_frame_of(next, record) ? 0 : 1);
        if (misfit_s < least_misfit_s) {
            least_misfit_s = misfit_s;
            best = next;
        }
    }
    return best;
}

static bool lies_within(const burst_summary *burst, const burst_summary *other)
{
    return burst->lasting.from_s > other->lasting.from_s - EDGE_SLACK_S &&
           burst->lasting.to_s < other->lasting.to_s + EDGE_SLACK_S &&
           fabs(burst->measures.offset_hz - other->measures.offset_hz) <
               other->measures.bandwidth_hz / 2;
}

bool queue_add_record(burst_queue *queue, const json_t *record)
{
    burst_summary *owner = owner_of(queue, record);
    if (!owner) {
        return true;
    }
    const double start_s = number_at(record, "time");
    const time_range lasting = {start_s, start_s + number_at(record, "duration")};
    bool added = burst_add_record(owner, record, true);
    for (size_t at = 0; at < queue->count; at++) {
        burst_summary *next = queue->waiting[at];
        if (next != owner && ranges_overlap(next->lasting, lasting) &&
            burst_frame_of(next, record)) {
            added &= burst_add_record(next, record, false);
            next->second_look |= lies_within(next, owner);
        }
    }
    return added;
}

/* In a full queue the earliest may be a button held for minutes: then the others pass it. */
static size_t earliest(const burst_queue *queue, bool ended_first)
{
    size_t best = 0;
    for (size_t at = 1; at < queue->count; at++) {
        const burst_summary *next = queue->waiting[at];
        const burst_summary *so_far = queue->waiting[best];
        if (ended_first && next->open != so_far->open
                ? so_far->open
                : next->lasting.from_s < so_far->lasting.from_s) {
            best = at;
        }
    }
    return best;
}

static burst_summary *take_next(burst_queue *queue, double settled_s)
{
    if (queue->count == 0) {
        return NULL;
    }
    const bool full = queue->count == QUEUE_LENGTH;
    size_t at = earliest(queue, full);
    burst_summary *taken = queue->waiting[at];
    if (!full && taken->lasting.to_s + EDGE_SLACK_S >= settled_s) {
        return NULL;
    }
    for (queue->count--; at < queue->count; at++) {
        queue->waiting[at] = queue->waiting[at + 1];
    }
    return taken;
}

/* The receiver may follow one signal on two tracks, and a track may leave an empty last part. */
static bool is_news(const burst_summary *burst)
{
    return burst->records || (!burst->second_look && range_length_s(burst->lasting) > 0);
}

burst_summary *queue_take(burst_queue *queue, double settled_s)
{
    burst_summary *taken;
    while ((taken = take_next(queue, settled_s)) && !is_news(taken)) {
        burst_free(taken);
    }
    if (taken) {
        taken->number = ++queue->given_out;
    }
    return taken;
}
