/* The decoding side of hopping, with a scripted source in place of a radio. */
#include "unit.h"

#include "station/hop.h"
#include "station/pipeline.h"

enum {
    RATE_HZ = 250000,
    VISIT_SAMPLES = 100000,
    RETUNE_SAMPLES = 12345
};

typedef struct {
    source base;
    size_t reads;
    uint32_t random;
    float samples[2 * VISIT_SAMPLES];
} two_bands;

/* Noise that is 40 dB louder on the second band, and a retune after each visit. */
static source_event read_bands(source *base, source_block *block)
{
    two_bands *self = (two_bands *)base;
    if (self->reads++ % 2) {
        base->band ^= 1;
        base->center_freq_hz = base->band ? 868e6 : 315e6;
        *block = (source_block){NULL, RETUNE_SAMPLES};
        return SOURCE_GAP;
    }
    for (size_t i = 0; i < (size_t)2 * VISIT_SAMPLES; i++) {
        self->random = self->random * 1664525U + 1013904223U;
        self->samples[i] = ((float)self->random / 0x1p32F - 0.5F) * (base->band ? 0.1F : 0.001F);
    }
    *block = (source_block){self->samples, VISIT_SAMPLES};
    return SOURCE_SAMPLES;
}

static void refuse_record(const fobrx_record *record, void *user)
{
    (void)user;
    fail_msg("a record in noise, at %g s", record->time_s);
}

static void each_band_keeps_its_floor_and_time_runs_on(void **state)
{
    (void)state;
    static two_bands air = {
        .base = {.read = read_bands, .sample_rate_hz = RATE_HZ, .center_freq_hz = 315e6}};
    pipeline run = {.source = &air.base, .config = FOBRX_CONFIG_INIT, .on_record = refuse_record};
    double floors_dbfs[2] = {NAN, NAN};
    for (size_t visit = 0; visit < 5; visit++) {
        if (visit >= 2) { /* before it has heard anything on this visit */
            assert_near(pipeline_stats(&run).noise_dbfs, floors_dbfs[visit % 2], 0.01);
        }
        assert_true(pipeline_step(&run));
        floors_dbfs[visit % 2] = pipeline_stats(&run).noise_dbfs;
        assert_true(pipeline_step(&run));
    }
    assert_true(pipeline_finish(&run));
    assert_near(floors_dbfs[1] - floors_dbfs[0], 40, 1);
    assert_int_equal(pipeline_stats(&run).samples, 5 * (VISIT_SAMPLES + RETUNE_SAMPLES));
}

static double leaves_at_s(double signal_until_s, double down_until_s)
{
    hop_timer timer = {.dwell_s = 0.5, .sample_rate_hz = 100};
    for (uint64_t sample = 0;; sample++) {
        const double now_s = (double)sample / 100;
        const fobrx_stats stats = {.samples = sample,

                                   .signal_dbfs = now_s < signal_until_s ? -20 : NAN};
        if (hop_is_due(&timer, 0, &stats, now_s < down_until_s)) {
            return now_s;
        }
    }
}

static void it_waits_for_a_signal_and_a_press_but_not_for_ever(void **state)
{
    (void)state;
    assert_near(leaves_at_s(0, 0), 0.5, 0.02);
    assert_near(leaves_at_s(1, 0), 1.15, 0.02);
    assert_near(leaves_at_s(INFINITY, 0), 2.5, 0.02);
    assert_near(leaves_at_s(6, 6.4), 6.4, 0.02);
    assert_near(leaves_at_s(INFINITY, INFINITY), 30.5, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_band_keeps_its_floor_and_time_runs_on),
        cmocka_unit_test(it_waits_for_a_signal_and_a_press_but_not_for_ever)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
