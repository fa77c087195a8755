/* The decoding side of hopping, with a scripted source in place of a radio. */
#include "unit.h"

#include "generator/generator.h"
#include "station/station.h"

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

typedef struct {
    source base;
    gen_scene scene;
    size_t reads;
} press_on_each_band;

static source_event read_presses(source *base, source_block *block)
{
    press_on_each_band *self = (press_on_each_band *)base;
    if (self->reads++ % 2) {
        base->band ^= 1;
        base->center_freq_hz = base->band ? 868e6 : 315e6;
        *block = (source_block){NULL, RETUNE_SAMPLES};
        return self->reads == 8 ? SOURCE_END : SOURCE_GAP;
    }
    *block = (source_block){self->scene.iq, self->scene.count};
    return SOURCE_SAMPLES;
}

typedef struct {
    subscriber base;
    size_t bursts, records, spectra;
    uint64_t last_id;
} witness;

static void count_record(subscriber *base, const fobrx_record *record, const air_time *when)
{
    (void)record, (void)when;
    ((witness *)base)->records++;
}

static void count_spectrum(subscriber *base, const tap_tile *tile)
{
    ((witness *)base)->spectra += tile->bins > 0;
}

static void check_burst(subscriber *base, const heard_burst *burst)
{
    witness *self = (witness *)base;
    assert_true(burst->id > self->last_id);
    assert_int_equal(burst->fate, FATE_RECORDED);
    assert_near(burst->freq_hz, (self->bursts % 2 ? 868e6 : 315e6) + 30e3, 2e3);
    assert_int_equal(++self->bursts, self->records);
    self->last_id = burst->id;
}

static void a_subscriber_gets_each_burst_after_its_record_with_an_id_of_its_own(void **state)
{
    (void)state;
    press_on_each_band air = {
        .base = {.read = read_presses, .sample_rate_hz = RATE_HZ, .center_freq_hz = 315e6},
        .scene = gen_scene_create(RATE_HZ, 0.5, -40, 1)};
    char bits[GEN_MAX_FOB_BITS + 1];
    gen_fob_bits(gen_fob_at(0), &air.scene.random, bits);
    gen_scene_add_fob(
        &air.scene, gen_fob_at(0), bits,
        (gen_press){.start_s = 0.1, .repeats = 4, .level_dbfs = -15, .offset_hz = 30e3});
    witness seen = {.base = {.on_record = count_record,
                             .on_burst = check_burst,
                             .wants_carriers = true,
                             .on_spectrum = count_spectrum}};
    station hopping = {.settings = {.source = &air.base,
                                    .file = "air",
                                    .config = FOBRX_CONFIG_INIT,
                                    .subscribers = &(subscriber_list){&seen.base}}};
    station_start(&hopping);
    while (station_step(&hopping)) {
    }
    assert_true(station_finish(&hopping));
    assert_int_equal(seen.bursts, 4);
    assert_in_range(seen.spectra, 200, 300); /* 2 s, in tiles of some 8 ms */
    gen_scene_free(&air.scene);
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
        cmocka_unit_test(a_subscriber_gets_each_burst_after_its_record_with_an_id_of_its_own),
        cmocka_unit_test(it_waits_for_a_signal_and_a_press_but_not_for_ever)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
