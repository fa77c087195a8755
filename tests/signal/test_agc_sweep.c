/* The streaming AGC on seeded presses of every rate, offset and spike, down to an SNR of 20 dB. */
#include "flattened.h"

#include <stdio.h>

#include "support/vector.h"

enum {
    USUAL_CASES = 40, /* FOBRX_SWEEP_CASES asks for more, and FOBRX_SWEEP_SEED for others */
    MOST_CODES = 16,
    MOST_BITS = 512
};

typedef struct {
    const gen_fob *fob;
    gen_press press;
    double snr_db;
    gen_scene noisy, clean;
} trial;

typedef struct {
    size_t count;
    char bits[MOST_CODES][MOST_BITS + 1];
} code_list;

static double symbol_s(const gen_fob *fob)
{
    return 1e-6 * (fob->coding == GEN_PPM ? fob->pulse_us : fob->short_us);
}

static trial make_trial(uint64_t seed)
{
    static const double rates_hz[] = {48e3, 250e3, 250e3, 1e6, 1.024e6, 2e6, 2.4e6};
    gen_random random = {seed};
    trial made = {.fob = gen_fob_at(seed % 6), .snr_db = seed % 5 < 2 ? 20 : 20 + (seed * 7) % 31};
    const size_t least_rate = made.fob->deviation_hz > 0;
    const double rate_hz =
        rates_hz[least_rate + gen_below(&random, COUNT_OF(rates_hz) - least_rate)];
    gen_press *press = &made.press;
    press->repeats = 3;
    press->level_dbfs = NOISE_DBFS + made.snr_db - power_db(rate_hz * symbol_s(made.fob));
    press->start_s = gen_uniform(&random, 0.06, 0.08);
    press->offset_hz = gen_uniform(&random, -0.3, 0.3) * rate_hz;
    press->spike = gen_below(&random, 2) ? GEN_SPIKE_DECAY : GEN_SPIKE_STEP;
    press->spike_db = gen_uniform(&random, 0, 40);
    press->spike_ms = gen_uniform(&random, 4, 12);
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_fob_bits(made.fob, &random, bits);
    made.noisy = gen_scene_create(rate_hz, 0.4, NOISE_DBFS, seed);
    made.clean = gen_scene_create(rate_hz, 0.4, GEN_NO_NOISE, seed);
    gen_scene_add_fob(&made.noisy, made.fob, bits, *press);
    gen_scene_add_fob(&made.clean, made.fob, bits, *press);
    if (seed % 7 == 0 && fabs(press->offset_hz) > 50e3) {
        gen_scene_add_dc(&made.noisy, 0.01, 0);
    }
    return made;
}

/* The gain times the carrier without its noise, as a mean over each symbol's worth of pulse. */
static double worst_level_db(const trial *made, const float *out, double *when_s)
{
    const size_t symbol = (size_t)(symbol_s(made->fob) * made->clean.rate_hz);
    double worst_db = 0;
    double sum = 0;
    size_t count = 0;
    for (size_t at = 0; at < made->clean.count; at++) {
        const double carrier = amplitude(made->clean.iq, at);
        count = carrier > 0 ? count + 1 : 0;
        sum = carrier > 0 ? sum + carrier * amplitude(out, at) / amplitude(made->noisy.iq, at) : 0;
        if (count == symbol) {
            const double db = amplitude_db(sum / (double)count);
            if (fabs(db) > fabs(worst_db)) {
                worst_db = db;
                *when_s = (double)at / made->clean.rate_hz - made->press.start_s;
            }
            sum = 0;
            count = 0;
        }
    }
    return worst_db;
}

static void keep_code(const fobrx_record *record, void *user)
{
    code_list *codes = user;
    for (size_t at = 0; codes->count < MOST_CODES && at < LESSER(record->bit_count, MOST_BITS);
         at++) {
        codes->bits[codes->count][at] = (char)('0' + record->bits[at]);
    }
    codes->count = LESSER(codes->count + 1, MOST_CODES);
}

static code_list decoded(const float *iq, const gen_scene *scene)
{
    code_list codes = {0};
    fobrx_config config = FOBRX_CONFIG_INIT;
    config.sample_rate_hz = scene->rate_hz;
    fobrx_receiver *receiver = NULL;
    assert_int_equal(fobrx_receiver_create(&config, keep_code, &codes, &receiver), FOBRX_OK);
    assert_int_equal(fobrx_receiver_push(receiver, iq, scene->count), FOBRX_OK);
    assert_int_equal(fobrx_receiver_flush(receiver), FOBRX_OK);
    fobrx_receiver_destroy(receiver);
    return codes;
}

static size_t count_new_codes(const code_list *before, const code_list *after)
{
    size_t count = 0;
    for (size_t at = 0; at < after->count; at++) {
        bool known = false;
        for (size_t other = 0; other < before->count; other++) {
            known |= strcmp(after->bits[at], before->bits[other]) == 0;
        }
        count += !known;
    }
    return count;
}

typedef struct {
    size_t uneven, changed, added, lost;
    double worst_db;
} tally;

static void try_seed(uint64_t seed, tally *so_far)
{
    trial made = make_trial(seed);
    float *out = flattened(&made.noisy);
    double when_s = 0;
    const double worst_db = worst_level_db(&made, out, &when_s);
    const code_list before = decoded(made.noisy.iq, &made.noisy);
    const code_list after = decoded(out, &made.noisy);
    const size_t new_count = before.count == 1 ? count_new_codes(&before, &after) : 0;
    if (fabs(worst_db) > 2 || new_count > 0 || (before.count > 0 && after.count == 0)) {
        printf("seed %d: %s at %.0f S/s, SNR %.0f dB: %.1f dB at %.2f ms; %zu codes became "
               "%zu, of which %zu are new\n",
               (int)seed, made.fob->name, made.noisy.rate_hz, made.snr_db, worst_db, 1e3 * when_s,
               before.count, after.count, new_count);
    }
    so_far->worst_db = fmax(so_far->worst_db, fabs(worst_db));
    so_far->uneven += fabs(worst_db) > 2;
    so_far->changed += new_count > 0 && new_count == after.count;
    so_far->added += new_count > 0 && new_count < after.count;
    so_far->lost += before.count > 0 && after.count == 0;
    free(out);
    gen_scene_free(&made.noisy);
    gen_scene_free(&made.clean);
}

static size_t asked_for(const char *variable, size_t usual)
{
    const char *asked = getenv(variable);
    return asked ? strtoul(asked, NULL, 10) : usual;
}

static void every_press_comes_out_level_and_keeps_its_code(void **state)
{
    (void)state;
    const size_t cases = asked_for("FOBRX_SWEEP_CASES", USUAL_CASES);
    const uint64_t first = asked_for("FOBRX_SWEEP_SEED", 0);
    tally all = {0};
    for (uint64_t seed = first; seed < first + cases; seed += SWEEP_STEP) {
        try_seed(seed, &all);
    }
    printf("%zu presses: %zu beyond 2 dB (at most %.1f), %zu changed, %zu added to, %zu lost\n",
           cases, all.uneven, all.worst_db, all.changed, all.added, all.lost);
    /* At 20 dB the noise now and then moves a step of the level by a symbol. */
    assert_true(all.worst_db < 4);
    assert_true(40 * all.uneven <= cases);
    assert_int_equal(all.changed, 0);
    assert_true(100 * (all.added + all.lost) <= cases);
}

static void hard_presses_come_out_level_and_keep_their_codes(void **state)
{
    (void)state;
    /* A last pulse too loud, a spurious record, no record, another code, and a tone lost. */
    static const uint64_t seeds[] = {1,   15,  136, 161, 42,  126,   280,
                                     116, 140, 164, 230, 295, 101121};
    tally all = {0};
    for (size_t at = 0; at < COUNT_OF(seeds); at++) {
        try_seed(seeds[at], &all);
    }
    assert_int_equal(all.uneven + all.changed + all.added + all.lost, 0);
}

static void noise_and_spurs_stay_low_to_the_last_sample(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        gen_scene scene = gen_scene_create(seed % 2 ? 250e3 : 1e6, 0.3, NOISE_DBFS, seed);
        gen_scene_add_carrier(&scene, 31e3, NOISE_DBFS - 6 - 3 * (double)seed);
        float *out = flattened(&scene);
        for (size_t at = 0; at + 1000 <= scene.count; at += 1000) {
            const double db = power_db(vector_dot(out + 2 * at, out + 2 * at, 2000) / 1000);
            if (db > -15 || db < -40) {
                fail_msg("seed %d: %.1f dB at sample %zu", (int)seed, db, at);
            }
        }
        free(out);
        gen_scene_free(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_press_comes_out_level_and_keeps_its_code),
        cmocka_unit_test(hard_presses_come_out_level_and_keep_their_codes),
        cmocka_unit_test(noise_and_spurs_stay_low_to_the_last_sample)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
