/* The tracker alone, on records that are written here. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "cli/options/make_filter.h"
#include "events/presses.h"

typedef struct {
    document_item *document;
    device_names names;
    press_tracker *tracker;
    char told[8192]; /* such as "p:on r:on ", or "p " without a name */
    double held_s;
    char code[16]; /* of the last event */
} bench;

static void on_event(const button_event *event, void *user)
{
    bench *self = user;
    const size_t used = strlen(self->told);
    snprintf(self->told + used, sizeof self->told - used, "%c%s%s ",
             event_type_name(event->type)[0], event->named ? ":" : "",
             event->named ? event->named->button : "");
    self->held_s = event->held_s;
    const char *code = json_string_value(json_object_get(event->match, "code"));
    snprintf(self->code, sizeof self->code, "%s", code ? code : "");
}

static void start(bench *self, const char *remotes)
{
    *self = (bench){0};
    document_error error = {.name = "test"};
    self->document = document_parse(remotes, strlen(remotes), &error);
    assert_true(remotes_read(self->document, &loaded_vocabulary, &self->names.remotes, &error));
    self->tracker = presses_create(&self->names, loaded_makes(), on_event, self);
}

/* How a record differs from a clear EV1527's. Zero is no difference. */
typedef struct {
    bool provisional;
    bool has_no_make;
    double shift_hz, loss_db, doubt;
    fobrx_check check;
    int rolling_button;
} oddities;

static record_fate hear_as(bench *self, double from_s, double to_s, const char *code, oddities odd)
{
    const fobrx_field *fields[] = {
        &(fobrx_field){"serial", FOBRX_FIELD_TEXT, "b4465a2", 0},
        &(fobrx_field){"button", FOBRX_FIELD_NUMBER, NULL, odd.rolling_button}};
    const bool rolling = odd.rolling_button > 0;
    const fobrx_reading *reading =
        &(fobrx_reading){"ev1527", code, rolling, odd.check, rolling ? 2 : 0, fields};
    const fobrx_record record = {.time_s = from_s,
                                 .duration_s = to_s - from_s,
                                 .offset_hz = 30e3 + odd.shift_hz,
                                 .bit_count = 4,
                                 .bits = (const uint8_t[]){1, 0, 1, 0},
                                 .snr_db = 30 - odd.loss_db,
                                 .level_dbfs = -20 - odd.loss_db,
                                 .confidence = 1 - odd.doubt,
                                 .reading_count = !odd.has_no_make,
                                 .readings = &reading};
    const record_fate fate = presses_take_record(self->tracker, &record, odd.provisional);
    assert_int_not_equal(fate, RECORD_NO_MEMORY);
    return fate;
}

static void hear(bench *self, double from_s, double to_s, const char *code)
{
    hear_as(self, from_s, to_s, code, (oddities){0});
}

static void expect(bench *self, const char *wanted)
{
    presses_settle(self->tracker, INFINITY);
    assert_string_equal(self->told, wanted);
    presses_destroy(self->tracker);
    names_free(&self->names);
    document_free(self->document);
}

static void codes_in_turn_are_one_press_whichever_has_the_name(void **state)
{
    (void)state;
    const char *const names[][2] = {
        {"", "p r "},
        {"s: {on: {code: a1}}", "p:on r:on "},
        {"s: {on: {code: c3}}", "p:on r:on "},
        {"s: {on: [{code: a1}, {code: c3}]}", "p:on r:on "},
        {"s: {on: {code: a1}, off: {code: c3}}", "p:on p:off r:on r:off "}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        bench self;
        start(&self, names[i][0]);
        hear(&self, 0.16, 0.32, "a1");
        hear(&self, 0.33, 0.36, "b2");
        hear(&self, 0.37, 0.48, "c3");
        expect(&self, names[i][1]);
    }
}

static void another_carrier_or_level_is_another_remote(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    hear(&self, 0.1, 0.4, "a1");
    hear_as(&self, 0.2, 0.5, "b2", (oddities){.shift_hz = 30e3});
    hear_as(&self, 0.4, 0.6, "c3", (oddities){.loss_db = 20});
    hear_as(&self, 0.4, 0.7, "a1", (oddities){.shift_hz = 270e3}); /* the first has drifted */
    expect(&self, "p p p r r r ");
}

static void a_misreading_within_a_press_is_part_of_it(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    hear_as(&self, 0.1, 0.2, "a1", (oddities){.provisional = true, .loss_db = 14});
    hear(&self, 0.1, 0.5, "a1");
    hear_as(&self, 0.3, 0.4, "", (oddities){.has_no_make = true, .shift_hz = -30e3});
    expect(&self, "p r ");
}

static void a_rolling_code_may_change_but_not_its_button(void **state)
{
    (void)state;
    bench self;
    start(&self, "gate: {open: {serial: B4465A2, button: 2}}");
    hear_as(&self, 0.1, 0.6, "01", (oddities){.rolling_button = 2});
    hear_as(&self, 0.75, 1.2, "02", (oddities){.rolling_button = 2});
    hear_as(&self, 1.25, 1.5, "03", (oddities){.rolling_button = 4});
    expect(&self, "p:open h:open r:open p r ");
}

static void a_doubtful_record_fires_nothing(void **state)
{
    (void)state;
    bench self;
    start(&self, "s: {on: {code: a1}, odd: {code: b2, check: failed}}");
    hear_as(&self, 1, 1.2, "a1", (oddities){.doubt = 0.15});
    hear_as(&self, 2, 2.2, "a1", (oddities){.check = FOBRX_CHECK_FAILED});
    hear_as(&self, 3, 3.2, "a1", (oddities){.provisional = true, .loss_db = 21});
    hear_as(&self, 4, 4.2, "a1", (oddities){.provisional = true, .doubt = 0.05});
    hear_as(&self, 5, 5.2, "b2", (oddities){.check = FOBRX_CHECK_FAILED});
    expect(&self, "p:odd r:odd ");
}

static void a_carrier_bridges_damaged_frames_and_only_for_a_while(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    hear(&self, 0.1, 0.2, "a1");
    presses_take_carrier(self.tracker, 0.2, 9, 31000);
    presses_settle(self.tracker, 0.8);
    hear(&self, 0.8, 0.9, "a1");
    presses_settle(self.tracker, 3);
    assert_near(self.held_s, 0.8, 1e-9);
    expect(&self, "p r ");
}

static void a_carrier_that_is_told_before_its_records_bridges_too(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    presses_take_carrier(self.tracker, 0.1, 0.9, 31000);
    hear(&self, 0.1, 0.2, "a1");
    hear(&self, 0.8, 0.9, "a1");
    expect(&self, "p r ");
}

static void a_carrier_bridges_from_where_it_has_moved_to(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    hear(&self, 0.1, 0.3, "a1");
    presses_take_carrier(self.tracker, 0.34, 0.8, 4000);
    hear_as(&self, 0.6, 0.8, "a1", (oddities){.shift_hz = -26e3});
    expect(&self, "p r ");
}

static void a_late_frame_that_is_read_early_starts_no_second_press(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    hear_as(&self, 0.05, 0.28, "a1", (oddities){.provisional = true});
    assert_int_equal(hear_as(&self, 0.54, 0.57, "a1", (oddities){.provisional = true}),
                     RECORD_PUT_OFF);
    hear(&self, 0.05, 0.57, "a1");
    expect(&self, "p r ");
}

static void a_first_code_in_some_doubt_makes_the_closing_code_wait(void **state)
{
    (void)state;
    bench self;
    start(&self, "");
    assert_int_equal(
        hear_as(&self, 0.91, 1.04, "4055cc", (oddities){.provisional = true, .doubt = 0.05}),
        RECORD_PUT_OFF);
    hear(&self, 0.91, 1.04, "4055cc");
    hear(&self, 1.05, 1.07, "405500");
    assert_string_equal(self.code, "4055cc");
    expect(&self, "p r ");
}

static void a_press_fires_once_whatever_a_reload_calls_it(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"s: {on: {code: a1}}", "s: {on: {code: a1}}", "p:on h:on r:on p:on r:on "},
        {"s: {on: {code: a1}}", "s: {up: {code: a1}}", "p:on r:on p:up r:up "},
        {"", "s: {up: {code: a1}}", "p h r p:up r:up "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bench self;
        bench later;
        start(&self, cases[i][0]);
        start(&later, cases[i][1]);
        hear(&self, 0.1, 0.5, "a1");
        presses_rename(self.tracker, &later.names, loaded_makes());
        names_free(&self.names);
        hear(&self, 0.1, 1.5, "a1");
        hear(&self, 3, 3.2, "a1");
        expect(&self, cases[i][2]);
        expect(&later, "");
    }
}

static double next_random(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (double)*seed / 0x1p32;
}

/* Each frame comes as a provisional record and once more later; up to three in a row are lost. */
static void any_run_of_presses_gives_each_its_events_in_order(void **state)
{
    (void)state;
    const double frame_s = 0.045;
    for (uint32_t trial = 1; trial <= 20; trial++) {
        uint32_t seed = trial;
        bench self;
        start(&self, "");
        char wanted[sizeof self.told] = "";
        double now_s = 0;
        for (int count = 0; count < 150; count++) {
            const double start_s = now_s;
            for (int frames = 1 + (int)(16 * next_random(&seed)); frames > 0; frames--) {
                hear_as(&self, now_s, now_s + frame_s, "a1", (oddities){.provisional = true});
                now_s += frame_s * (frames > 1 ? 1 + floor(4 * next_random(&seed)) : 1);
                presses_settle(self.tracker, start_s);
            }
            hear(&self, start_s, now_s, "a1");
            const size_t used = strlen(wanted);
            snprintf(wanted + used, sizeof wanted - used, now_s - start_s >= 1 ? "p h r " : "p r ");
            now_s += (now_s - start_s > 0.6 ? 0.41 : 0.26) + next_random(&seed);
            presses_settle(self.tracker, now_s - 0.05);
        }
        expect(&self, wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_in_turn_are_one_press_whichever_has_the_name),
        cmocka_unit_test(another_carrier_or_level_is_another_remote),
        cmocka_unit_test(a_misreading_within_a_press_is_part_of_it),
        cmocka_unit_test(a_rolling_code_may_change_but_not_its_button),
        cmocka_unit_test(a_doubtful_record_fires_nothing),
        cmocka_unit_test(a_carrier_bridges_damaged_frames_and_only_for_a_while),
        cmocka_unit_test(a_carrier_that_is_told_before_its_records_bridges_too),
        cmocka_unit_test(a_first_code_in_some_doubt_makes_the_closing_code_wait),
        cmocka_unit_test(a_press_fires_once_whatever_a_reload_calls_it),
        cmocka_unit_test(a_carrier_bridges_from_where_it_has_moved_to),
        cmocka_unit_test(a_late_frame_that_is_read_early_starts_no_second_press),
        cmocka_unit_test(any_run_of_presses_gives_each_its_events_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
