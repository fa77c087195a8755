/* What an inspection keeps for the picture, fed by a real receiver; and its bounded stores. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "generator/generator.h"
#include "inspect/inspection.h"
#include "inspect/values.h"
#include "output/json.h"
#include "support/numeric.h"

static const double RATE_HZ = 250e3;
static const char BITS[] = "101100111000101001010010";
static const selection DEFAULT_VIEW = {{0, INFINITY}, .picture = true};

typedef struct {
    fobrx_config config;
    inspection *seen;
    fobrx_receiver *receiver;
} bench;

static void on_part(const tap_burst *part, void *user)
{
    bench *self = user;
    inspection_add_part(self->seen, part, &(segment){&self->config, 0});
}

static void on_record(const fobrx_record *record, void *user)
{
    json_t *object = record_to_json(record, NULL);
    const bench *self = user;
    inspection_add_record(self->seen, object, receiver_record_origins(self->receiver));
    json_decref(object);
}

static void on_burst(const json_t *burst, void *user)
{
    const inspection *seen = user;
    assert_true(number_at(burst, "burst") == (double)seen->queue.given_out);
}

static inspection *new_inspection(selection wanted)
{
    inspection *seen = calloc(1, sizeof *seen);
    if (!seen) {
        abort();
    }
    seen->wanted = wanted;
    seen->file = "test";
    seen->on_burst = on_burst;
    seen->user = seen;
    return seen;
}

/* One press at 0.1 s, with noise at -40 dBFS. */
static inspection *inspect_press(const char *fob, gen_press press, double seconds, selection wanted)
{
    gen_scene scene = gen_scene_create(RATE_HZ, seconds, -40, 1);
    press.start_s = 0.1;
    press.offset_hz = 30e3;
    gen_scene_add_fob(&scene, gen_fob_named(fob), BITS, press);
    void *samples = gen_scene_encode(&scene, GEN_CF32);
    bench self = {FOBRX_CONFIG_INIT, new_inspection(wanted), NULL};
    self.config.sample_rate_hz = RATE_HZ;
    fobrx_receiver *receiver;
    assert_int_equal(fobrx_receiver_create(&self.config, on_record, &self, &receiver), FOBRX_OK);
    self.receiver = receiver;
    receiver_tap_bursts(receiver, on_part, &self);
    fobrx_receiver_push(receiver, samples, scene.count);
    fobrx_receiver_flush(receiver);
    fobrx_receiver_destroy(receiver);
    inspection_settle(self.seen, INFINITY);
    free(samples);
    gen_scene_free(&scene);
    assert_non_null(self.seen->shown);
    return self.seen;
}

static float value_at(const trace *view, trace_channel channel, double time_s)
{
    return trace_extent(view, channel, (time_range){time_s, time_s}).high;
}

static void a_spiked_frame_is_traced_before_and_after_the_agc(void **state)
{
    (void)state;
    const gen_press press = {.repeats = 3, .level_dbfs = -20, .spike_db = 18, .spike_ms = 5};
    inspection *seen = inspect_press("pwm", press, 0.4, DEFAULT_VIEW);
    const trace *view = seen->shown->view;
    assert_int_equal(view->symbols.count, 25);
    assert_int_equal(view->symbols.at[24].number, NOT_A_BIT);
    for (int at = 0; at < 24; at++) {
        const trace_symbol *symbol = &view->symbols.at[at];
        const double start_s = 0.1 + 1400e-6 * at;
        assert_int_equal(symbol->number, at);
        assert_int_equal(symbol->bit, BITS[at] - '0');
        assert_false(symbol->doubtful);
        assert_true(fabs(symbol->whole.from_s - start_s) < 80e-6);
        assert_float_equal(value_at(view, TRACE_SIGNAL, start_s + 175e-6), 1, 0.35);
        assert_float_equal(value_at(view, TRACE_SIGNAL, start_s + 1225e-6), 0, 0.3);
    }
    for (trace_channel channel = TRACE_ENVELOPE; channel <= TRACE_LEVEL; channel++) {
        assert_float_equal(amplitude_db(value_at(view, channel, 0.1002)), -2, 2);
        assert_float_equal(amplitude_db(value_at(view, channel, 0.1338)), -20, 2);
    }
    inspection_free(seen);
}

static void the_frequency_of_fsk_follows_its_bits(void **state)
{
    (void)state;
    inspection *seen = inspect_press("fsk-manchester", (gen_press){.repeats = 3, .level_dbfs = -15},
                                     0.3, DEFAULT_VIEW);
    const trace *view = seen->shown->view;
    for (int at = 0; at < 24; at++) {
        const float first_half_hz = BITS[at] == '1' ? 30e3F : -30e3F;
        const double start_s = 0.1 + 500e-6 * at;
        assert_float_equal(value_at(view, TRACE_SIGNAL, start_s + 125e-6), first_half_hz, 3e3);
        assert_float_equal(value_at(view, TRACE_SIGNAL, start_s + 375e-6), -first_half_hz, 3e3);
    }
    assert_true(isnan(value_at(view, TRACE_SIGNAL, view->shown.from_s)));
    inspection_free(seen);
}

static void a_zoom_runs_across_the_parts_of_a_long_burst(void **state)
{
    (void)state;
    inspection *seen = inspect_press("pwm", (gen_press){.repeats = 50, .level_dbfs = -15}, 2.6,
                                     (selection){{0.5, 2.0}, .picture = true});
    const trace *view = seen->shown->view;
    assert_int_equal(seen->listed, 1);
    assert_int_equal(seen->shown->pulses.count, 50 * 25);
    assert_int_equal(seen->shown->frame_count, 50);
    assert_true(view->shown.from_s == 0.5 && view->shown.to_s == 2.0);
    assert_in_range(view->symbols.count, 34 * 25, 35 * 25);
    for (const trace_symbol *symbol = view->symbols.at;
         symbol < view->symbols.at + view->symbols.count; symbol++) {
        const double time_s = symbol->whole.from_s + 175e-6;
        if (time_s > 0.5 && time_s < 2.0) {
            assert_true(value_at(view, TRACE_SIGNAL, time_s) > 0.5);
        }
    }
    inspection_free(seen);
}

static void every_wrong_bit_of_a_weak_press_is_marked_doubtful(void **state)
{
    (void)state;
    /* Too short to be folded, so each frame is read by itself. */
    inspection *seen = inspect_press("pwm", (gen_press){.repeats = 3, .level_dbfs = -50.5}, 0.8,
                                     (selection){{0.05, 0.7}, .picture = true});
    const trace *view = seen->shown->view;
    size_t counts[2] = {0, 0};
    assert_string_equal(text_at(view->symbols.record, "bits"), BITS);
    for (const trace_symbol *symbol = view->symbols.at;
         symbol < view->symbols.at + view->symbols.count; symbol++) {
        if (symbol->number != NOT_A_BIT) {
            assert_true(symbol->doubtful || symbol->bit == BITS[symbol->number] - '0');
            counts[symbol->doubtful]++;
        }
    }
    assert_in_range(counts[true], 1, counts[false]);
    assert_float_equal(seen->shown->lasting.from_s, 0.1, 0.05);
    inspection_free(seen);
}

static void a_folded_press_shows_the_bits_of_its_sum(void **state)
{
    (void)state;
    inspection *seen = inspect_press("pwm", (gen_press){.repeats = 12, .level_dbfs = -50.5}, 0.8,
                                     (selection){{0.05, 0.7}, .picture = true});
    const trace_symbols *symbols = &seen->shown->view->symbols;
    assert_string_equal(text_at(symbols->record, "bits"), BITS);
    size_t bit_count = 0;
    for (const trace_symbol *symbol = symbols->at; symbol < symbols->at + symbols->count;
         symbol++) {
        if (symbol->number != NOT_A_BIT) {
            assert_int_equal(symbol->bit, BITS[symbol->number] - '0');
            bit_count++;
        }
    }
    assert_int_equal(bit_count, strlen(BITS));
    inspection_free(seen);
}

static void a_burst_that_goes_on_holds_up_no_others(void **state)
{
    (void)state;
    const fobrx_config config = {.sample_rate_hz = RATE_HZ};
    const search_result stages = {0};
    inspection *seen = new_inspection((selection){.range = {0, INFINITY}});
    for (uint64_t at = 0; at < 500; at++) {
        const tap_burst part = {.id = at + 1,
                                .start_sample = 100 * at,
                                .end_sample = 100 * at + 50,
                                .continues = at == 0,
                                .verdict = VERDICT_TOO_WEAK,
                                .modulation = FOBRX_MODULATION_OOK,
                                .stages = &stages};
        inspection_add_part(seen, &part, &(segment){&config, 0});
        assert_in_range(seen->queue.count, 1, QUEUE_LENGTH - 1);
    }
    assert_true(seen->queue.waiting[0]->open);
    inspection_settle(seen, INFINITY);
    assert_int_equal(seen->listed, 500);
    inspection_free(seen);
}

static void one_loud_tile_shows_in_an_hour_of_spectrogram(void **state)
{
    (void)state;
    enum {
        BINS = 16,
        TILES = 450000,
        LOUD_TILE = 123456
    };
    const fobrx_config config = {.sample_rate_hz = 64e3};
    static spectrogram grid;
    float power[BINS] = {0};
    for (int64_t at = 0; at < TILES; at++) {
        power[BINS - 3] = at == LOUD_TILE ? 1 : 0;
        const tap_tile tile = {
            .start_sample = 512 * at, .sample_count = 512, .bins = BINS, .power = power};
        spectrogram_add(&grid, &tile, &(segment){&config, 0});
    }
    assert_in_range(grid.columns, SPECTROGRAM_COLUMNS / 2, SPECTROGRAM_COLUMNS);
    const size_t loud_column = (size_t)(LOUD_TILE * 0.008 / grid.column_s);
    const size_t loud_row = (size_t)((-12e3 - grid.low_hz) / grid.row_hz);
    for (size_t column = 0; column < grid.columns; column++) {
        for (size_t row = 0; row < BINS; row++) {
            assert_int_equal(grid.power[column][row] > 0.5,
                             column == loud_column && row == loud_row);
        }
    }
}

static void widths_fall_into_groups(void **state)
{
    (void)state;
    static histogram widths;
    for (int at = 0; at < 700; at++) {
        histogram_add(&widths, 200 * (at % 7 + 1) + at % 11 - 5);
    }
    histogram_add(&widths, 1e12);
    width_group groups[MOST_WIDTH_GROUPS];
    assert_int_equal(histogram_groups(&widths, groups), 8);
    for (int at = 0; at < 7; at++) {
        assert_int_equal(groups[at].count, 100);
        assert_float_equal(groups[at].sum_us / 100, 200 * (at + 1), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spiked_frame_is_traced_before_and_after_the_agc),
        cmocka_unit_test(the_frequency_of_fsk_follows_its_bits),
        cmocka_unit_test(a_zoom_runs_across_the_parts_of_a_long_burst),
        cmocka_unit_test(every_wrong_bit_of_a_weak_press_is_marked_doubtful),
        cmocka_unit_test(a_folded_press_shows_the_bits_of_its_sum),
        cmocka_unit_test(a_burst_that_goes_on_holds_up_no_others),
        cmocka_unit_test(one_loud_tile_shows_in_an_hour_of_spectrogram),
        cmocka_unit_test(widths_fall_into_groups)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
