/* Provisional records fire events, and cannot be taken back: a sure one must already be right. */
#include "unit.h"

#include <string.h>

#include "presses.h"
#include "receiver/tap.h"
#include "verdict.h"

typedef struct {
    const char *bits;
    unsigned sure_right, sure_wrong;
} early_tally;

static bool count_record(const fobrx_record *record, void *user)
{
    early_tally *tally = user;
    bool is_right = record->bit_count == strlen(tally->bits);
    for (size_t at = 0; is_right && at < record->bit_count; at++) {
        is_right = record->bits[at] == tally->bits[at] - '0';
    }
    tally->sure_right += is_right && record->confidence >= SURE_CONFIDENCE;
    tally->sure_wrong += !is_right && record->confidence >= SURE_CONFIDENCE;
    return true;
}

/* Frees the scene. */
static void expect_only_right_ones(gen_scene *scene, const char *bits)
{
    static hearing heard;
    early_tally tally = {.bits = bits};
    fobrx_config config = default_config();
    config.sample_rate_hz = scene->rate_hz;
    fobrx_receiver *receiver = hearing_begin(&heard, config);
    receiver_tap_presses(receiver,
                         (tap_press_hooks){.on_provisional = count_record, .user = &tally});
    assert_int_equal(fobrx_receiver_push(receiver, scene->iq, scene->count), FOBRX_OK);
    hearing_end(&heard, receiver);
    gen_scene_free(scene);
    assert_int_equal(tally.sure_wrong, 0);
    assert_true(tally.sure_right > 0);
}

/* The two pieces confirm each other, while the first whole frame is still on the air. */
static void a_contact_that_bounces_twice_alike_fires_no_piece(void **state)
{
    (void)state;
    const char *bits = "11010110001011111100110100000010";
    for (size_t count = 10; count < 15; count++) {
        char piece[16] = "";
        memcpy(piece, bits, count);
        gen_runs runs = {0};
        for (size_t at = 0; at < 7; at++) {
            gen_runs_add_ppm(&runs, at < 2 ? piece : bits, 500, 2000, 4000);
            gen_runs_add(&runs, false, 12000);
        }
        gen_scene scene = gen_scene_create(RATE_HZ, 1.2, NOISE_DBFS, count);
        gen_scene_add_press(
            &scene, &runs,
            (gen_press){.start_s = START_S, .level_dbfs = NOISE_DBFS + 25, .offset_hz = 30e3});
        gen_runs_free(&runs);
        expect_only_right_ones(&scene, bits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_that_bounces_twice_alike_fires_no_piece)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
