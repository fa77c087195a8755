/* Over random grammars and random damage, no sure record holds bits that were not sent, and most
 * presses are heard. What was sent is taken from the same press decoded undamaged, so conventions
 * for syncs, preambles and polarity play no part.
 *
 *     receiver_damage_property [TRIALS [SEED [FILE.cf32]]]
 *
 * Trial n is made from SEED + n alone, so "1 SEED" reruns one. FILE gets the samples of the first
 * trial that fails, or of the only trial. */
#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "generator/damage.h"
#include "presses.h"
#include "remotes.h"
#include "support/numeric.h"
#include "verdict.h"

static const double LEAST_HEARD_SHARE = 0.9;
/* A trial is void if the undamaged press gives no one sure record. That must stay rare. */
static const double MOST_VOID_SHARE = 0.05;
enum {
    DEFAULT_TRIALS = 120
};

static const struct {
    remote_family family;
    const char *name;
} families[] = {{FAMILY_PWM, "pwm"},
                {FAMILY_PPM, "ppm"},
                {FAMILY_MANCHESTER, "manchester"},
                {FAMILY_NRZ, "nrz"}};

typedef struct {
    const char *program;
    uint64_t trials, seed;
    const char *iq_path; /* null: write none */
} run_options;

typedef struct {
    uint64_t seed, noise_seed;
    const char *family_name;
    double unit_us;
    gen_runs frame;
    gen_press press;
    gen_damage damage;
} damage_trial;

typedef enum {
    OUTCOME_VOID,
    OUTCOME_HEARD,
    OUTCOME_MISSED,
    OUTCOME_SURE_WRONG,
    OUTCOMES
} outcome;

static const char *const outcome_names[OUTCOMES] = {"void", "heard", "missed", "sure and wrong"};

static damage_trial draw_trial(uint64_t seed)
{
    gen_random random = {seed};
    const size_t family = gen_below(&random, COUNT_OF(families));
    remote sender = remote_draw(families[family].family, &random);
    char digits[MOST_DIGITS + 1];
    remote_draw_digits(&sender, &random, digits);
    damage_trial drawn = {.seed = seed,
                          .family_name = families[family].name,
                          .unit_us = sender.unit_us,
                          .press = {.start_s = START_S, .edge_us = 5}};
    /* One frame, without its pause: in that, FSK's carrier is off and not on the lower tone. */
    sender.repeats = 1;
    remote_send(&sender, digits, &random, &drawn.frame);
    gen_press *press = &drawn.press;
    press->gap_us = drawn.frame.items[--drawn.frame.count].us;
    press->repeats = 4 + (unsigned)gen_below(&random, 7);
    press->level_dbfs = NOISE_DBFS + gen_uniform(&random, 12, 22);
    press->offset_hz = gen_uniform(&random, -45e3, 45e3);
    press->jitter_us = gen_uniform(&random, 0, 0.02) * sender.unit_us;
    press->random_phase = gen_below(&random, 2);
    press->deviation_hz = gen_below(&random, 3) == 0 ? gen_uniform(&random, 10e3, 35e3) : 0;
    drawn.damage = (gen_damage)(GEN_UNDAMAGED + 1 + gen_below(&random, GEN_DAMAGE_KINDS - 1));
    drawn.noise_seed = gen_next(&random);
    return drawn;
}

static gen_scene render(const damage_trial *drawn, gen_damage damage, gen_sent *sent)
{
    const double tail_s = damage == GEN_NEIGHBOUR ? GEN_DAMAGE_TAIL_S : 0.1;
    const double seconds = START_S + gen_press_seconds(&drawn->frame, drawn->press) + tail_s;
    gen_scene scene = gen_scene_create(RATE_HZ, seconds, NOISE_DBFS, drawn->noise_seed);
    *sent = gen_scene_add_damaged_press(&scene, &drawn->frame, drawn->press, damage);
    return scene;
}

static void write_iq(const damage_trial *drawn, gen_damage damage, const char *path)
{
    gen_sent sent;
    gen_scene scene = render(drawn, damage, &sent);
    FILE *file = fopen(path, "wb");
    const bool written =
        file && fwrite(scene.iq, gen_sample_size(GEN_CF32), scene.count, file) == scene.count;
    gen_scene_free(&scene);
    if (!file || fclose(file) != 0 || !written) {
        fail_msg("cannot write %s", path);
    }
    print_error("  wrote %s: fobrx decode -s %.0f %s\n", path, RATE_HZ, path);
}

static gen_sent hear_trial(const damage_trial *drawn, gen_damage damage, hearing *heard)
{
    gen_sent sent;
    gen_scene scene = render(drawn, damage, &sent);
    hear_scene(&scene, default_config(), heard);
    gen_scene_free(&scene);
    return sent;
}

static outcome run_trial(const damage_trial *drawn, hearing *undamaged, hearing *damaged)
{
    hear_trial(drawn, GEN_UNDAMAGED, undamaged);
    if (undamaged->count != 1 || undamaged->records->measures.confidence < SURE_CONFIDENCE) {
        return OUTCOME_VOID;
    }
    const gen_sent sent = hear_trial(drawn, drawn->damage, damaged);
    const verdict found = judge_records(damaged, undamaged->records->bits, sent.neighbour_bits);
    return found.sure_wrong ? OUTCOME_SURE_WRONG : found.right ? OUTCOME_HEARD : OUTCOME_MISSED;
}

static void print_trial(const run_options *options, const damage_trial *drawn, outcome result,
                        const hearing *undamaged, const hearing *damaged)
{
    print_error("%s: %s, %s %s of %.0f us x%u. Rerun: %s 1 %" PRIu64 " trial.cf32\n",
                outcome_names[result], gen_damage_names[drawn->damage],
                drawn->press.deviation_hz != 0 ? "fsk" : "ook", drawn->family_name, drawn->unit_us,
                drawn->press.repeats, options->program, drawn->seed);
    print_error(" undamaged:\n");
    print_records(undamaged);
    if (result != OUTCOME_VOID) {
        print_error(" damaged:\n");
        print_records(damaged);
    }
}

static void no_sure_record_holds_bits_that_were_not_sent(void **state)
{
    const run_options *options = *state;
    static hearing undamaged;
    static hearing damaged;
    const char *iq_path = options->iq_path;
    unsigned counts[OUTCOMES] = {0};
    for (uint64_t at = 0; at < options->trials; at += SWEEP_STEP) {
        damage_trial drawn = draw_trial(options->seed + at);
        const outcome result = run_trial(&drawn, &undamaged, &damaged);
        counts[result]++;
        if (result != OUTCOME_HEARD || options->trials == 1) {
            print_trial(options, &drawn, result, &undamaged, &damaged);
        }
        if (iq_path && (result == OUTCOME_SURE_WRONG || options->trials == 1)) {
            write_iq(&drawn, result == OUTCOME_VOID ? GEN_UNDAMAGED : drawn.damage, iq_path);
            iq_path = NULL;
        }
        gen_runs_free(&drawn.frame);
    }
    for (size_t result = 0; result < OUTCOMES; result++) {
        print_message("%u %s\n", counts[result], outcome_names[result]);
    }
    const double trials = (double)options->trials;
    assert_int_equal(counts[OUTCOME_SURE_WRONG], 0);
    assert_true(counts[OUTCOME_VOID] <= MOST_VOID_SHARE * trials);
    assert_rate_in_range(counts[OUTCOME_HEARD],
                         (uint64_t)ceil(LEAST_HEARD_SHARE * (trials - counts[OUTCOME_VOID])),
                         options->trials);
}

static bool read_count(const char *text, uint64_t *count)
{
    char *end;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

int main(int argc, char **argv)
{
    run_options options = {argv[0], DEFAULT_TRIALS, 1, argc > 3 ? argv[3] : NULL};
    if (argc > 4 || (argc > 1 && !read_count(argv[1], &options.trials)) ||
        (argc > 2 && !read_count(argv[2], &options.seed)) || options.trials == 0) {
        fprintf(stderr, "Usage: %s [TRIALS [SEED [FILE.cf32]]]\n", argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(no_sure_record_holds_bits_that_were_not_sent, &options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
