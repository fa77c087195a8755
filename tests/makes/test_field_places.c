/* The marks that the page puts under a frame's bits. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "file_sender.h"
#include "inspect/field_places.h"
#include "inspect/values.h"
#include "makes/registry.h"
#include "support/numeric.h"

typedef struct {
    fobrx_config config;
    fobrx_receiver *receiver;
    char marks[TEXT_SIZE];
} marker;

static void on_record(const fobrx_record *record, void *user)
{
    (void)record;
    marker *self = user;
    json_t *places =
        field_places_to_json(receiver_record_origins(self->receiver)->sent, &self->config);
    size_t used = 0;
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        used += (size_t)snprintf(self->marks + used, sizeof self->marks - used, "%s %.0f+%.0f ",
                                 text_at(place, "name"), number_at(place, "first"),
                                 number_at(place, "count"));
    }
    json_decref(places);
}

static void push_run(const marker *self, bool is_high, double length_us)
{
    const int32_t run = (int32_t)(is_high ? length_us : -length_us);
    assert_int_equal(fobrx_receiver_push(self->receiver, &run, 1), FOBRX_OK);
}

static void hear(marker *self, const remote *fob)
{
    assert_int_equal(fobrx_receiver_create(&self->config, on_record, self, &self->receiver),
                     FOBRX_OK);
    push_run(self, false, 80e3);
    for (int repeat = 0; repeat < 4; repeat++) {
        for (size_t i = 0; i < fob->frame.count; i++) {
            push_run(self, fob->frame.items[i].high, fob->frame.items[i].us);
        }
        push_run(self, false, fob->gap_us);
    }
    assert_int_equal(fobrx_receiver_flush(self->receiver), FOBRX_OK);
    fobrx_receiver_destroy(self->receiver);
}

static void fields_are_found_through_each_kind_of_step(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"ev1527", "serial 0+20 button 20+4 "},
        /* Inverted, and each field from its lowest bit. */
        {"keeloq", "encrypted 0+32 serial 32+28 button 60+4 battery_low 64+1 "},
        /* Two symbols to a bit. */
        {"intertechno", "serial 0+52 group 52+2 "},
        /* Each byte is chained to the one before. */
        {"somfy-rts", "button 8+4 check 12+4 counter 16+16 serial 32+24 "},
        /* A changed bit of the preamble would make a sync word there. */
        {"honeywell-5800", "channel 16+4 serial 20+20 open 40+1 "}};
    fobrx_makes *makes;
    assert_int_equal(fobrx_makes_create(&makes), FOBRX_OK);
    for (size_t trial = 0; trial < 4 * COUNT_OF(cases); trial++) {
        const char *const *wanted = cases[trial % COUNT_OF(cases)];
        gen_random random = {trial};
        remote fob = {.random = &random};
        const make *kind = makes_find(makes, wanted[0], strlen(wanted[0]));
        send_from_file(kind, kind->lengths[0], &fob);
        marker self = {.config = {.struct_size = sizeof(fobrx_config),
                                  .sample_rate_hz = 1e6,
                                  .input = FOBRX_INPUT_PULSES,
                                  .makes = makes}};
        hear(&self, &fob);
        gen_runs_free(&fob.frame);
        self.marks[strlen(wanted[1])] = '\0';
        assert_string_equal(self.marks, wanted[1]);
    }
    fobrx_makes_destroy(makes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_found_through_each_kind_of_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
