/* How soon `press` comes, counted in samples, and that asking for it changes no record. */
#include "unit.h"

#include "cli/options/make_files.h"
#include "generator/generator.h"
#include "output/json.h"
#include "station/press_watch.h"
#include "support/numeric.h"

#define RATE_HZ 250e3
#define START_S 0.2
/* Of the promised 0.35 s, rtl_tcp's buffer may take 64 ms. */
#define MOST_DELAY_S 0.28

typedef struct {
    source base;
    gen_scene scene;
    size_t position;
    pipeline run;
    press_watch watch;
    double press_told_s;
    size_t presses;
    json_t *records;
} trial;

static source_event read_scene(source *base, source_block *block)
{
    trial *self = (trial *)base;
    *block = (source_block){self->scene.iq + 2 * self->position,
                            LESSER(self->scene.count - self->position, 500)};
    self->position += block->count;
    return block->count > 0 ? SOURCE_SAMPLES : SOURCE_END;
}

static void on_record(const fobrx_record *record, void *user)
{
    trial *self = user;
    json_array_append_new(self->records, record_to_json(record, NULL));
    watch_take_record(&self->watch, record);
}

static void on_settled(double settled_s, void *user)
{
    watch_settle(&((trial *)user)->watch, settled_s);
}

static void on_event(const button_event *event, void *user)
{
    trial *self = user;
    if (event->type == EVENT_PRESS) {
        self->presses++;
        self->press_told_s = (double)self->position / RATE_HZ;
    }
}

static void play(trial *self, const gen_scene *scene, bool with_events)
{
    static const device_names no_names;
    static const record_filter every_make;
    *self = (trial){.base = {.read = read_scene, .sample_rate_hz = RATE_HZ},
                    .scene = *scene,
                    .run = {.source = &self->base,
                            .config = FOBRX_CONFIG_INIT,
                            .on_record = on_record,
                            .on_settled = on_settled,
                            .user = self},
                    .records = json_array()};
    self->run.config.report_interval_s = 1;
    if (with_events) {
        watch_attach(&self->watch, presses_create(&no_names, loaded_makes(), on_event, self),
                     &self->run, &every_make);
    }
    while (pipeline_step(&self->run)) {
    }
    assert_true(pipeline_finish(&self->run));
    watch_finish(&self->watch);
}

static void a_held_button_is_told_early_and_its_records_stay_the_same(void **state)
{
    (void)state;
    const gen_fob *fob;
    for (size_t i = 0; (fob = gen_fob_at(i)); i++) {
        gen_scene scene = gen_scene_create(RATE_HZ, 1.4, -40, i + 1);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &scene.random, bits);
        gen_scene_add_fob(
            &scene, fob, bits,
            (gen_press){.start_s = START_S, .repeats = 60, .level_dbfs = -15, .offset_hz = 30e3});
        trial with;
        trial without;
        play(&with, &scene, true);
        play(&without, &scene, false);
        print_message("%s: %.3f s\n", fob->name, with.press_told_s - START_S);
        assert_int_equal(with.presses, 1);
        assert_true(with.press_told_s - START_S <= MOST_DELAY_S);
        assert_true(json_array_size(with.records) > 1);
        assert_true(json_equal(with.records, without.records));
        json_decref(with.records);
        json_decref(without.records);
        gen_scene_free(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_button_is_told_early_and_its_records_stay_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
