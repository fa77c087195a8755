/* The bursts of the public API: every repeat of every record has its bit clock, whatever the code,
 * the damage and the chunking. */
#include "unit.h"

#include <fobrx/burst.h>
#include <stdlib.h>
#include <string.h>

#include "generator/damage.h"
#include "presses.h"
#include "remotes.h"
#include "support/numeric.h"

enum {
    MOST_RECORDS = 256
};

typedef struct {
    size_t record_count, burst_count, frame_count;
    uint64_t record_bits[MOST_RECORDS]; /* hashes, as are the next two */
    uint64_t records, bursts;
    unsigned unclocked[MOST_RECORDS]; /* repeats */
    size_t symbol_bits[MOST_RECORDS];
    double unit_s; /* of the last record */
    size_t most_levels;
    size_t off_edge; /* frames with a symbol that starts at no edge of a pulse */
} tally;

/* FNV-1a, without its offset. */
static uint64_t hashed(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++) {
        hash = (hash ^ ((const uint8_t *)data)[at]) * 0x100000001b3U + 1;
    }
    return hash;
}

static void take_record(const fobrx_record *record, void *user)
{
    tally *seen = user;
    const size_t index = seen->record_count++;
    assert_true(index < MOST_RECORDS);
    seen->record_bits[index] = hashed(0, record->bits, record->bit_count);
    seen->unclocked[index] = record->repeats;
    seen->symbol_bits[index] = record->symbol_count ? record->bit_count / record->symbol_count : 1;
    seen->unit_s = 1e-6 * record->symbol_us;
    seen->records = hashed(seen->records + seen->record_bits[index], &record->confidence,
                           sizeof record->confidence);
}

static bool is_at_edge(const fobrx_burst *burst, double time_s, double within_s)
{
    bool near = false;
    for (size_t at = 0; at < 2 * burst->pulse_count; at++) {
        near |= fabs(burst->pulse_edges_s[at] - time_s) < within_s;
    }
    return near;
}

static void take_frame(tally *seen, const fobrx_burst *burst, const fobrx_frame *clocked)
{
    const size_t index = clocked->record_index;
    assert_true(index < seen->record_count && seen->unclocked[index]-- > 0);
    assert_int_equal(hashed(0, clocked->bits, clocked->bit_count), seen->record_bits[index]);
    const double *times_s = clocked->bit_times_s;
    bool on_edges = true;
    for (size_t at = 1; at < clocked->bit_count; at++) {
        assert_true(times_s[at] > times_s[at - 1]);
        on_edges &=
            at % seen->symbol_bits[index] != 0 || is_at_edge(burst, times_s[at], seen->unit_s / 4);
    }
    assert_true(burst->continued || times_s[0] >= burst->start_s);
    assert_true(times_s[clocked->bit_count - 1] <
                burst->start_s + (double)burst->level_count / burst->level_rate_hz);
    seen->off_edge += !on_edges;
    seen->frame_count++;
    seen->bursts = hashed(seen->bursts, times_s, clocked->bit_count * sizeof *times_s);
}

static void take_burst(const fobrx_burst *burst, void *user)
{
    tally *seen = user;
    seen->burst_count += !burst->continued;
    assert_in_range(burst->id, 1, seen->burst_count);
    for (size_t at = 0; at < burst->level_count; at++) {
        assert_true(fabsf(burst->levels[at] - 0.5F) <= 1);
    }
    for (size_t at = 1; at < 2 * burst->pulse_count; at++) {
        assert_true(burst->pulse_edges_s[at] > burst->pulse_edges_s[at - 1]);
    }
    for (size_t at = 0; at < burst->frame_count; at++) {
        take_frame(seen, burst, burst->frames[at]);
    }
    seen->most_levels = GREATER(seen->most_levels, burst->level_count);
    seen->bursts = hashed(seen->bursts, burst->levels, burst->level_count * sizeof(float));
}

static tally listen_to(fobrx_config config, const void *elements, size_t count, size_t chunk,
                       bool wants_bursts)
{
    tally seen = {0};
    fobrx_receiver *receiver = NULL;
    config.makes = shared_makes();
    assert_int_equal(fobrx_receiver_create(&config, take_record, &seen, &receiver), FOBRX_OK);
    if (wants_bursts) {
        assert_int_equal(fobrx_receiver_on_burst(receiver, take_burst, &seen), FOBRX_OK);
    }
    for (size_t at = 0; at < count; at += chunk) {
        const char *next = (const char *)elements + at * fobrx_input_size(config.input);
        assert_int_equal(fobrx_receiver_push(receiver, next, LESSER(chunk, count - at)), FOBRX_OK);
    }
    assert_int_equal(fobrx_receiver_flush(receiver), FOBRX_OK);
    fobrx_receiver_destroy(receiver);
    for (size_t at = 0; wants_bursts && at < seen.record_count; at++) {
        assert_int_equal(seen.unclocked[at], 0);
    }
    return seen;
}

static tally listen_to_runs(fobrx_config config, gen_runs *runs)
{
    int32_t *pulses = encode_pulses(runs);
    config.input = FOBRX_INPUT_PULSES;
    config.sample_rate_hz = 1e6;
    const tally seen = listen_to(config, pulses, runs->count, runs->count, true);
    free(pulses);
    gen_runs_free(runs);
    return seen;
}

static void every_family_of_codes_has_a_time_for_each_bit(void **state)
{
    (void)state;
    gen_random random = {1};
    for (size_t at = 0; at < 4 * (size_t)FAMILIES; at++) {
        const remote sender = remote_draw((remote_family)(at % FAMILIES), &random);
        char digits[MOST_DIGITS + 1];
        remote_draw_digits(&sender, &random, digits);
        gen_runs runs = {0};
        gen_runs_add(&runs, false, 50e3);
        remote_send(&sender, digits, &random, &runs);
        fobrx_config config = default_config();
        config.each_frame = at / FAMILIES % 2;
        const tally seen = listen_to_runs(config, &runs);
        assert_true(seen.frame_count > 1);
        if (sender.coding == FOBRX_CODING_PWM || sender.coding == FOBRX_CODING_PPM) {
            assert_int_equal(seen.off_edge, 0);
        }
    }
}

static void damaged_presses_give_the_same_bursts_in_any_chunks_and_the_same_records(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.sample_rate_hz = RATE_HZ;
    gen_random random = {2};
    size_t frame_count = 0;
    for (size_t at = 0; at < GEN_DAMAGE_KINDS; at++) {
        const gen_fob *fob = gen_fob_at(at % PRESETS);
        gen_scene scene = gen_scene_create(RATE_HZ, 1, NOISE_DBFS, at);
        char bits[GEN_MAX_FOB_BITS + 1];
        gen_fob_bits(fob, &random, bits);
        gen_runs frame = {0};
        gen_runs_add_frame(&frame, fob, bits);
        const gen_press press = {.start_s = START_S,
                                 .repeats = 4,
                                 .gap_us = fob->gap_us,
                                 .level_dbfs = NOISE_DBFS + 15,
                                 .offset_hz = 30e3,
                                 .deviation_hz = fob->deviation_hz};
        gen_scene_add_damaged_press(&scene, &frame, press, (gen_damage)at);
        gen_runs_free(&frame);
        const tally whole = listen_to(config, scene.iq, scene.count, scene.count, true);
        const size_t chunk = 1 + gen_below(&random, 5000);
        assert_int_equal(listen_to(config, scene.iq, scene.count, chunk, true).bursts,
                         whole.bursts);
        assert_int_equal(listen_to(config, scene.iq, scene.count, chunk, false).records,
                         whole.records);
        frame_count += whole.frame_count;
        gen_scene_free(&scene);
    }
    assert_true(frame_count > 2 * (size_t)GEN_DAMAGE_KINDS);
}

static void a_button_held_for_a_minute_comes_in_parts_whatever_the_report_interval(void **state)
{
    (void)state;
    enum {
        REPEATS = 300
    };
    gen_runs runs = {0};
    for (size_t at = 0; at < REPEATS; at++) {
        gen_runs_add_pwm(&runs, "1011001110001010010100110", 1500, 4500);
        gen_runs_add(&runs, false, 45e3);
    }
    fobrx_config config = default_config();
    config.report_interval_s = 3600;
    const tally seen = listen_to_runs(config, &runs);
    assert_int_equal(seen.burst_count, 1);
    assert_int_equal(seen.frame_count, REPEATS);
    assert_in_range(seen.most_levels, 5e6, 12e6);
}

static void null_is_refused_and_a_burst_that_is_kept_goes_with_its_receiver(void **state)
{
    (void)state;
    fobrx_config config = default_config();
    config.sample_rate_hz = RATE_HZ;
    tally seen = {0};
    fobrx_receiver *receiver = NULL;
    assert_int_equal(fobrx_receiver_create(&config, take_record, &seen, &receiver), FOBRX_OK);
    assert_int_equal(fobrx_receiver_on_burst(NULL, take_burst, NULL), FOBRX_ERROR_ARGUMENT);
    assert_int_equal(fobrx_receiver_on_burst(receiver, NULL, NULL), FOBRX_ERROR_ARGUMENT);
    assert_int_equal(fobrx_receiver_on_burst(receiver, take_burst, &seen), FOBRX_OK);
    trial sent = trial_of(gen_fob_named("pwm"), (gen_press){.repeats = 25}, 20, 1);
    assert_int_equal(fobrx_receiver_push(receiver, sent.scene.iq, (size_t)(1.2 * RATE_HZ)),
                     FOBRX_OK);
    assert_int_equal(fobrx_receiver_stats(receiver)->bursts, 1);
    fobrx_receiver_destroy(receiver);
    gen_scene_free(&sent.scene);
    assert_int_equal(seen.burst_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_of_codes_has_a_time_for_each_bit),
        cmocka_unit_test(damaged_presses_give_the_same_bursts_in_any_chunks_and_the_same_records),
        cmocka_unit_test(a_button_held_for_a_minute_comes_in_parts_whatever_the_report_interval),
        cmocka_unit_test(null_is_refused_and_a_burst_that_is_kept_goes_with_its_receiver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
