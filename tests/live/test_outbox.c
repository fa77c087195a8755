#include "unit.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

#include "station/outbox.h"

enum {
    MANY = 20000 /* of 100 bytes: more than a box holds */
};

typedef struct {
    sem_t gate;
    long first;
    long last;
    long count;
    bool in_order;
} taker;

static bool never(void)
{
    return false;
}

static void take_all(outbox *box, void *worker)
{
    taker *self = worker;
    sem_wait(&self->gate);
    outbox_drop_older_than(box, 1000);
    while (!outbox_is_done(box)) {
        queued_message *next = outbox_take(box, 1);
        if (next) {
            const long number = strtol(next->text, NULL, 10);
            self->in_order &= self->count == 0 || number == self->last + 1;
            self->first = self->count++ ? self->first : number;
            self->last = number;
            outbox_settle(box, next, true);
        }
    }
}

/* The first `old_count` are too old. Returns how many were dropped. */
static uint64_t deliver(taker *taken, bool patient, long count, long old_count)
{
    *taken = (taker){.in_order = true};
    sem_init(&taken->gate, 0, patient);
    outbox *box = outbox_start(
        &(outbox_job){.work = take_all, .worker = taken, .capacity_bytes = OUTBOX_BYTES},
        &(queue_policy){.patient = patient, .stop_requested = never});
    assert_non_null(box);
    for (long number = 0; number < count; number++) {
        char text[100];
        snprintf(text, sizeof text, "%099ld", number);
        outbox_put(box, "topic", text, number < old_count ? 2000 : 0);
    }
    sem_post(&taken->gate);
    const uint64_t dropped = outbox_finish(box, INFINITY, NULL);
    assert_true(taken->in_order);
    assert_int_equal(taken->last, count - 1);
    assert_int_equal(taken->first, dropped);
    sem_destroy(&taken->gate);
    return dropped;
}

static void a_stuck_output_costs_the_oldest_and_counts_them(void **state)
{
    (void)state;
    taker taken;
    assert_true(deliver(&taken, false, MANY, 0) > 0);
    assert_in_range(taken.count, OUTBOX_BYTES / 200, OUTBOX_BYTES / 100);
}

static void a_patient_input_loses_nothing(void **state)
{
    (void)state;
    taker taken;
    assert_int_equal(deliver(&taken, true, MANY, 0), 0);
}

static void what_is_too_old_is_dropped_and_counted(void **state)
{
    (void)state;
    taker taken;
    assert_int_equal(deliver(&taken, false, 10, 3), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_output_costs_the_oldest_and_counts_them),
        cmocka_unit_test(a_patient_input_loses_nothing),
        cmocka_unit_test(what_is_too_old_is_dropped_and_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
