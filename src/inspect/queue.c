#include "inspect/queue.h"

#include <stdlib.h>

/* The edges of a burst and of its frames are found apart, and differ by less than this. */
static const double EDGE_SLACK_S = 0.005;

static burst_summary *find_burst(const burst_queue *queue, uint64_t id)
{
    for (size_t at = 0; at < queue->count; at++) {
        if (queue->waiting[at]->id == id) {
            return queue->waiting[at];
        }
    }
    return NULL;
}

burst_summary *queue_burst_of(burst_queue *queue, uint64_t id)
{
    burst_summary *burst = find_burst(queue, id);
    if (!burst && (burst = calloc(1, sizeof *burst))) {
        burst->id = id;
        queue->waiting[queue->count++] = burst;
    }
    return burst;
}

bool queue_add_record(burst_queue *queue, const json_t *record, const record_origins *origins)
{
    bool added = true;
    for (burst_summary **burst = queue->waiting; burst < queue->waiting + queue->count; burst++) {
        bool carried = false;
        bool copied = false;
        for (size_t at = 0; at < origins->repeat_count; at++) {
            carried |= origins->repeats[at].burst_id == (*burst)->id;
        }
        for (size_t at = 0; at < origins->copy_count; at++) {
            copied |= origins->copy_burst_ids[at] == (*burst)->id;
        }
        if (carried || copied) {
            added &= burst_add_record(*burst, record, origins->repeats[0].burst_id == (*burst)->id);
            (*burst)->second_look |= !carried;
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
