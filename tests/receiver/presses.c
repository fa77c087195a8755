#include "presses.h"

#include <string.h>

#include "unit.h"

trial trial_at_rate(double rate_hz, const gen_fob *fob, gen_press press, double snr_db,
                    uint64_t seed)
{
    gen_random random = {seed};
    trial sent = {.press = press};
    gen_fob_bits(fob, &random, sent.bits);
    gen_runs frame = {0};
    gen_runs_add_frame(&frame, fob, sent.bits);
    sent.press.start_s = START_S;
    sent.press.repeats = press.repeats ? press.repeats : 4;
    sent.press.level_dbfs = NOISE_DBFS + snr_db;
    const double press_s = sent.press.repeats * (gen_runs_us(&frame) + fob->gap_us) * 1e-6 *
                           (1 + press.clock_error + fabs(press.clock_drift));
    gen_runs_free(&frame);
    sent.scene = gen_scene_create(rate_hz, START_S + press_s + 0.05, NOISE_DBFS, gen_next(&random));
    sent.end_s = gen_scene_add_fob(&sent.scene, fob, sent.bits, sent.press);
    return sent;
}

trial trial_of(const gen_fob *fob, gen_press press, double snr_db, uint64_t seed)
{
    return trial_at_rate(RATE_HZ, fob, press, snr_db, seed);
}

static const hearing *hear_trial(trial *sent)
{
    static hearing heard;
    hear_scene(&sent->scene, default_config(), &heard);
    gen_scene_free(&sent->scene);
    return &heard;
}

fobrx_record expect_heard(trial *sent)
{
    const hearing *heard = hear_trial(sent);
    if (heard->count != 1 || strcmp(heard->records->bits, sent->bits) != 0 ||
        heard->records->measures.repeats != sent->press.repeats) {
        for (const heard_record *got = heard->records; got < heard->records + heard->count; got++) {
            print_error("got  %s x%u, %s at %.3f s, %.0f Hz\n", got->bits, got->measures.repeats,
                        fobrx_coding_name(got->measures.coding), got->measures.time_s,
                        got->measures.offset_hz);
        }
        print_error("sent %s x%u\n", sent->bits, sent->press.repeats);
        fail();
    }
    return heard->records->measures;
}

bool is_heard(trial *sent)
{
    const hearing *heard = hear_trial(sent);
    return heard->count == 1 && strcmp(heard->records->bits, sent->bits) == 0;
}
