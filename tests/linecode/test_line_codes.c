/* From soft levels to frames: clusters, the clock, the choice of a line code, and its frames. */
#include "unit.h"

#include "demod/slice.h"
#include "generator/generator.h"
#include "linecode/choose.h"
#include "linecode/clock.h"
#include "linecode/frames.h"
#include "support/numeric.h"

static const double CELL_US = 20;
static const double QUIET_US = 20e3;
static const float CLEAN_NATS = 40;
static const float FAINT_NATS = 4;
enum {
    BITS = 40
};

static scratch pool;

static int free_pool(void **state)
{
    (void)state;
    scratch_free(&pool);
    return 0;
}

static void slice(soft_levels *levels)
{
    slice_levels(levels->nats, levels->count, 3, 2, &levels->pulses);
}

/* Pulses are `bias_us` too long, and the clock slows by `drift` over the runs, which are freed. */
static soft_levels levels_of(gen_runs *runs, double bias_us, double drift)
{
    const double total_us = gen_runs_us(runs);
    const size_t count = (size_t)((total_us * (1 + drift) + 2 * QUIET_US) / CELL_US);
    soft_levels levels = {.nats = TAKE(&pool, float, count),
                          .count = count,
                          .blur_cells = 1,
                          .clean_nats = CLEAN_NATS,
                          .cell_samples = CELL_US,
                          .pulses.spans = TAKE(&pool, span, count / 2 + 1)};
    for (size_t cell = 0; cell < count; cell++) {
        levels.nats[cell] = -CLEAN_NATS;
    }
    double now_us = QUIET_US;
    for (size_t at = 0; at < runs->count; at++) {
        const double end_us =
            now_us + runs->items[at].us * (1 + drift * (now_us - QUIET_US) / total_us);
        for (long cell = lround(now_us / CELL_US);
             runs->items[at].high && cell < lround((end_us + bias_us) / CELL_US); cell++) {
            levels.nats[cell] = CLEAN_NATS;
        }
        now_us = end_us;
    }
    slice(&levels);
    gen_runs_free(runs);
    return levels;
}

static frame_list frames_of(const soft_levels *levels)
{
    frame_list list;
    const code_choice choice = choose_codes(
        levels, &levels->pulses, (code_constraints){.least_bits = 8}, &(size_t){0}, &pool);
    assert_true(frames_read(&choice, 1e6, &list, &pool));
    return list;
}

static void assert_frame(const frame_list *list, size_t index, fobrx_coding coding,
                         const char *bits)
{
    char read[4 * BITS] = "";
    for (size_t at = 0;
         index < list->count && at < list->frames[index].count && at + 1 < sizeof read; at++) {
        assert_int_equal(list->frames[index].code.coding, coding);
        read[at] = "01234567?"[odds_label(&list->frames[index].odds[at])];
    }
    assert_string_equal(read, bits);
}

static void add_coded(gen_runs *runs, fobrx_coding coding, const char *bits, double unit_us)
{
    if (coding == FOBRX_CODING_PWM) {
        gen_runs_add_pwm(runs, bits, unit_us, 3 * unit_us);
    } else if (coding == FOBRX_CODING_PPM) {
        gen_runs_add_ppm(runs, bits, unit_us, 2 * unit_us, 4 * unit_us);
    } else if (coding == FOBRX_CODING_MANCHESTER) {
        gen_runs_add_manchester(runs, bits, unit_us);
    } else {
        gen_runs_add_nrz(runs, bits, unit_us);
    }
}

static void clusters_come_largest_first_and_leave_out_the_sync(void **state)
{
    (void)state;
    gen_runs runs = {0};
    gen_runs_add_pulses(&runs, 1, 300, 9000);
    gen_runs_add_pwm(&runs, "1101110110111011", 300, 900);
    const soft_levels levels = levels_of(&runs, 0, 0);
    pair_set pairs;
    clusters_find(&levels.pulses, 1, &pairs, &(pair_set){0});
    assert_int_equal(pairs.cluster_count, 2);
    assert_int_equal(pairs.clusters[0].members, 11);
    assert_near(pairs.clusters[0].pulse * CELL_US, 900, 1);
    assert_near(pairs.clusters[1].gap * CELL_US, 900, 1);
}

static void the_clock_is_found_apart_from_the_bias(void **state)
{
    (void)state;
    gen_random random = {1};
    for (int trial = 0; trial < 100; trial++) {
        const double unit_us = gen_uniform(&random, 300, 900);
        const double bias_us = unit_us * gen_uniform(&random, -0.3, 0.3);
        char bits[2 * BITS + 1];
        gen_bits(&random, sizeof bits - 1, bits);
        gen_runs runs = {0};
        add_coded(&runs, trial % 2 ? FOBRX_CODING_NRZ : FOBRX_CODING_MANCHESTER, bits, unit_us);
        const soft_levels levels = levels_of(&runs, bias_us, 0);
        pair_set pairs;
        clusters_find(&levels.pulses, 1, &pairs, &(pair_set){0});
        const chip_clock clock = clock_recover(&pairs, 0);
        assert_near(clock.unit * CELL_US, unit_us, 0.01 * unit_us);
        assert_near(clock.bias * CELL_US, bias_us, CELL_US / 2);
    }
}

static void each_code_is_inferred_and_split_at_its_gaps(void **state)
{
    (void)state;
    gen_random random = {2};
    for (int trial = 0; trial < 120; trial++) {
        const scratch_mark mark = pool.top;
        const fobrx_coding coding = FOBRX_CODING_PWM + trial % 4;
        const double unit_us = gen_uniform(&random, 200, 600);
        char bits[2][BITS + 1];
        gen_runs runs = {0};
        for (size_t sent = 0; sent < 2; sent++) {
            gen_bits(&random, BITS, bits[sent]);
            if (coding == FOBRX_CODING_NRZ) {
                bits[sent][0] = bits[sent][BITS - 1] = '1'; /* a 0 there is part of the gap */
            }
            add_coded(&runs, coding, bits[sent], unit_us);
            gen_runs_add(&runs, false, 60 * unit_us);
        }
        const soft_levels levels =
            levels_of(&runs, unit_us * gen_uniform(&random, -0.2, 0.2), 0.03);
        const frame_list list = frames_of(&levels);
        assert_frame(&list, 0, coding, bits[0]);
        assert_frame(&list, 1, coding, bits[1]);
        assert_int_equal(list.count, 2);
        pool.top = mark;
    }
}

static void the_clock_drifts_through_runs_of_30_equal_bits(void **state)
{
    (void)state;
    const char *bits = "1010101010111010110001101000000000000000000000000000000101110000101110"
                       "111111111111111111111111111111010010110100101";
    gen_runs runs = {0};
    gen_runs_add_nrz(&runs, bits, 300);
    const soft_levels levels = levels_of(&runs, 40, 0.04);
    const frame_list list = frames_of(&levels);
    assert_frame(&list, 0, FOBRX_CODING_NRZ, bits);
}

static void a_sync_and_a_separate_preamble_are_no_bits(void **state)
{
    (void)state;
    const char *bits = "011010011100010110100110";
    gen_runs runs = {0};
    gen_runs_add_pulses(&runs, 1, 2600, 400);
    gen_runs_add_pwm(&runs, bits, 400, 800);
    gen_runs_add(&runs, false, 10e3);
    gen_runs_add_pulses(&runs, 12, 400, 400);
    gen_runs_add(&runs, false, 3600);
    gen_runs_add_pwm(&runs, bits, 400, 800);
    const soft_levels levels = levels_of(&runs, 0, 0);
    const frame_list list = frames_of(&levels);
    assert_frame(&list, 0, FOBRX_CODING_PWM, bits);
    assert_frame(&list, list.count - 1, FOBRX_CODING_PWM, bits);
}

/* The slicer has missed most pulses of one chip, so its runs suggest only NRZ. */
static void manchester_is_tried_wherever_nrz_leads(void **state)
{
    (void)state;
    const char *bits = "1111110100101110001011010000110101110011";
    gen_runs runs = {0};
    for (int repeat = 0; repeat < 3; repeat++) {
        gen_runs_add_manchester(&runs, bits, 400);
        gen_runs_add(&runs, false, QUIET_US);
    }
    soft_levels levels = levels_of(&runs, 0, 0);
    for (size_t at = 0; at < levels.count; at++) {
        levels.nats[at] *= FAINT_NATS / CLEAN_NATS;
    }
    levels.clean_nats = FAINT_NATS;
    levels.blur_cells = 4;
    size_t kept = 0;
    for (size_t at = 0; at < levels.pulses.count; at++) {
        const span pulse = levels.pulses.spans[at];
        levels.pulses.spans[kept] = pulse;
        kept += (pulse.end - pulse.start) * CELL_US > 600 || at % 3 == 0;
    }
    levels.pulses.count = kept;
    const frame_list list = frames_of(&levels);
    assert_frame(&list, 0, FOBRX_CODING_MANCHESTER, bits);
}

static void soft_levels_overrule_a_pulse_that_the_slicer_missed(void **state)
{
    (void)state;
    const char *bits = "101100111000101001010010";
    gen_runs runs = {0};
    gen_runs_add_pwm(&runs, bits, 400, 1200);
    soft_levels levels = levels_of(&runs, 0, 0);
    levels.clean_nats = FAINT_NATS;
    for (size_t cell = 0; cell < levels.count; cell++) {
        levels.nats[cell] *= FAINT_NATS / CLEAN_NATS;
    }
    const span faded = levels.pulses.spans[9];
    for (long cell = lroundf(faded.start); cell < lroundf(faded.end); cell++) {
        levels.nats[cell] = -0.02F;
    }
    slice(&levels);
    assert_int_equal(levels.pulses.count, 23);
    const frame_list list = frames_of(&levels);
    assert_frame(&list, 0, FOBRX_CODING_PWM, bits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(manchester_is_tried_wherever_nrz_leads),
        cmocka_unit_test(clusters_come_largest_first_and_leave_out_the_sync),
        cmocka_unit_test(the_clock_is_found_apart_from_the_bias),
        cmocka_unit_test(each_code_is_inferred_and_split_at_its_gaps),
        cmocka_unit_test(the_clock_drifts_through_runs_of_30_equal_bits),
        cmocka_unit_test(a_sync_and_a_separate_preamble_are_no_bits),
        cmocka_unit_test(soft_levels_overrule_a_pulse_that_the_slicer_missed)};
    return cmocka_run_group_tests(tests, NULL, free_pool);
}
