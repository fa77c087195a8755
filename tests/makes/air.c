#include "air.h"

#include <math.h>
#include <string.h>

static const double RATE_HZ = 250e3;
static const double QUIET_S = 0.08; /* either side of a press */
static const double NOISE_DBFS = -40;

void hear_iq(const remote *fob, gen_press press, double snr_db, hearing *heard)
{
    double unit_us = INFINITY;
    for (size_t i = 0; i < fob->frame.count; i++) {
        unit_us = fmin(unit_us, fob->frame.items[i].us);
    }
    const double clock_s = 1e-6 * (1 + press.clock_error);
    press.start_s = QUIET_S;
    press.gap_us = fob->gap_us;
    press.deviation_hz = fob->deviation_hz;
    press.level_dbfs = NOISE_DBFS + snr_db - 10 * log10(unit_us * clock_s * RATE_HZ);
    const double press_s = press.repeats * (gen_runs_us(&fob->frame) + fob->gap_us) * clock_s;
    gen_scene scene =
        gen_scene_create(RATE_HZ, press_s + 2 * QUIET_S, NOISE_DBFS, gen_next(fob->random));
    gen_scene_add_press(&scene, &fob->frame, press);
    hear_scene(&scene, default_config(), heard);
    gen_scene_free(&scene);
}

void hear_pulses(const remote *fob, unsigned repeats, fobrx_config config, hearing *heard)
{
    gen_runs press = {0};
    gen_runs_add(&press, false, 1e6 * QUIET_S);
    while (repeats-- > 0) {
        for (size_t i = 0; i < fob->frame.count; i++) {
            gen_runs_add(&press, fob->frame.items[i].high, fob->frame.items[i].us);
        }
        gen_runs_add(&press, false, repeats ? fob->gap_us : 1e6 * QUIET_S);
    }
    hear_runs(&press, config, heard);
    gen_runs_free(&press);
}

bool is_won_by(const heard_record *record, const char *protocol)
{
    const size_t length = strcspn(record->makes, ",");
    return length == strlen(protocol) && strncmp(record->makes, protocol, length) == 0;
}
