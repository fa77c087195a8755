/* The sensors' tracker alone: records out of order, a restart and a reload. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "cli/options/make_filter.h"
#include "events/states.h"

#define SHED "Shed: {on: {code: a}, off: {code: e}, tamper: {code: 7}, battery_low: {code: 6}"

typedef struct {
    document_item *document;
    device_names names;
} sensor_file;

typedef struct {
    sensor_file file;
    state_tracker *tracker;
    char told[256]; /* state, tamper and battery as 1, 0 or ?; in brackets if it is no change */
} bench;

static void on_state(const state_event *event, void *user)
{
    bench *self = user;
    const size_t used = strlen(self->told);
    const sensor_flag *values = event->state.values;
    snprintf(self->told + used, sizeof self->told - used,
             event->is_change ? "%c%c%c " : "(%c%c%c) ", "?01"[values[VALUE_STATE]],
             "?01"[values[VALUE_TAMPER]], "?01"[values[VALUE_BATTERY_LOW]]);
}

static sensor_file read_file(const char *text)
{
    document_error error = {.name = "test"};
    sensor_file file = {.document = document_parse(text, strlen(text), &error)};
    assert_true(sensors_read(file.document, &loaded_vocabulary, &file.names.sensors, &error));
    return file;
}

static void free_file(sensor_file *file)
{
    names_free(&file->names);
    document_free(file->document);
}

static void start(bench *self, const char *sensors)
{
    *self = (bench){.file = read_file(sensors)};
    self->tracker =
        states_create(&self->file.names, (state_hooks){.on_state = on_state, .user = self});
}

static void hear(bench *self, double from_s, double to_s, const char *code, double confidence)
{
    const fobrx_reading *reading = &(fobrx_reading){.protocol = "ev1527", .code = code};
    const fobrx_record record = {.time_s = from_s,
                                 .duration_s = to_s - from_s,
                                 .confidence = confidence,
                                 .reading_count = 1,
                                 .readings = &reading};
    states_take_record(self->tracker, &record, false);
}

static void expect(bench *self, const char *wanted)
{
    assert_string_equal(self->told, wanted);
    states_destroy(self->tracker);
    free_file(&self->file);
}

static void a_late_or_doubtful_record_does_not_reopen_a_door(void **state)
{
    (void)state;
    bench self;
    start(&self, SHED "}");
    hear(&self, 1, 1.2, "a", 1);
    hear(&self, 1.6, 1.8, "e", 1);
    hear(&self, 1, 1.5, "a", 1);
    hear(&self, 3, 3.2, "a", 0.8);
    expect(&self, "100 000 ");
}

static void a_low_battery_clears_after_a_day_without_its_code(void **state)
{
    (void)state;
    bench self;
    start(&self, SHED "}");
    hear(&self, 1, 2, "6", 1);
    hear(&self, 86000, 86001, "a", 1);
    hear(&self, 87000, 87001, "e", 1);
    expect(&self, "??1 101 000 ");
}

static void a_restored_state_fills_in_only_what_is_unknown(void **state)
{
    (void)state;
    const sensor_state earlier = {.values = {FLAG_ON, FLAG_OFF, FLAG_OFF}, .heard_s = -20};
    bench self;
    start(&self, SHED "}");
    hear(&self, 1, 2, "7", 1);
    states_restore(self.tracker, 0, &earlier);
    expect(&self, "?1? (110) ");

    start(&self, SHED ", off_after_s: 30}");
    states_restore(self.tracker, 0, &earlier);
    states_settle(self.tracker, 9.9);
    assert_string_equal(self.told, "");
    states_settle(self.tracker, 10.1);
    expect(&self, "000 ");
}

static void a_reload_keeps_a_state_unless_the_codes_now_mean_something_else(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"Hall: {on: {code: 1}, off: {code: 2}}\n" SHED ", heartbeat: {code: 9}}", "100 (100) "},
        {"Shed: {on: {code: e}, off: {code: a}}", "100 (?\?\?) 0?? "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bench self;
        start(&self, SHED "}");
        hear(&self, 1, 2, "a", 1);
        sensor_file later = read_file(cases[i][0]);
        assert_true(states_rename(self.tracker, &later.names));
        hear(&self, 5, 6, "a", 1);
        expect(&self, cases[i][1]);
        free_file(&later);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_or_doubtful_record_does_not_reopen_a_door),
        cmocka_unit_test(a_low_battery_clears_after_a_day_without_its_code),
        cmocka_unit_test(a_restored_state_fills_in_only_what_is_unknown),
        cmocka_unit_test(a_reload_keeps_a_state_unless_the_codes_now_mean_something_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
