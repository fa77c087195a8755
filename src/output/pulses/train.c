#include "output/pulses/train.h"

#include <stdlib.h>

#include "support/numeric.h"

enum {
    FIRST_ROOM = 64
};

void train_add(pulse_train *train, interval pulse)
{
    if (train->count == train->room) {
        const size_t room = GREATER(2 * train->room, (size_t)FIRST_ROOM);
        interval *grown = reallocarray(train->at, room, sizeof *grown);
        if (!grown) {
            train->failed = true;
            return;
        }
        train->at = grown;
        train->room = room;
    }
    train->at[train->count++] = pulse;
}

static int by_start(const void *one, const void *other)
{
    const double difference = ((const interval *)one)->start_s - ((const interval *)other)->start_s;
    return (difference > 0) - (difference < 0);
}

void train_join(pulse_train *train, double shortest_gap_s)
{
    if (train->count == 0) {
        return;
    }
    qsort(train->at, train->count, sizeof *train->at, by_start);
    interval *last = train->at;
    for (const interval *next = last + 1; next < train->at + train->count; next++) {
        if (next->start_s - last->end_s < shortest_gap_s) {
            last->end_s = fmax(last->end_s, next->end_s);
        } else {
            *++last = *next;
        }
    }
    train->count = (size_t)(last - train->at) + 1;
}

void train_drop_narrow(pulse_train *train, double shortest_pulse_s)
{
    size_t kept = 0;
    for (size_t at = 0; at < train->count; at++) {
        if (interval_s(train->at[at]) >= shortest_pulse_s) {
            train->at[kept++] = train->at[at];
        }
    }
    train->count = kept;
}

void train_drop_before(pulse_train *train, double time_s)
{
    size_t kept = 0;
    for (size_t at = 0; at < train->count; at++) {
        if (train->at[at].start_s >= time_s) {
            train->at[kept++] = train->at[at];
        }
    }
    train->count = kept;
}

void train_free(pulse_train *train)
{
    free(train->at);
    *train = (pulse_train){0};
}
