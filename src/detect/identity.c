#include "detect/identity.h"

#include "support/numeric.h"

/* A SAW oscillator chirps, and a hand pulls it, by less than this. */
static const double SAME_CARRIER_HZ = 25e3;
/* No press has so long a pause. */
static const double FORGOTTEN_S = 1;

static double nearest_tones_hz(const double one_hz[2], const double other_hz[2], double rate_hz)
{
    double nearest_hz = INFINITY;
    for (size_t pair = 0; pair < 4; pair++) {
        const double apart_hz = remainder(one_hz[pair / 2] - other_hz[pair % 2], rate_hz);
        nearest_hz = fmin(nearest_hz, fabs(apart_hz));
    }
    return nearest_hz;
}

uint64_t roster_identify(emitter_roster *roster, const double tones_hz[2], sample_range on_air,
                         double sample_rate_hz)
{
    known_emitter *found = NULL;
    known_emitter *oldest = roster->known;
    double reach_hz = SAME_CARRIER_HZ;
    for (known_emitter *next = roster->known; next < roster->known + ROSTER_EMITTERS; next++) {
        const double apart_hz = nearest_tones_hz(next->tones_hz, tones_hz, sample_rate_hz);
        const double silent_s = (double)(on_air.start - next->last_sample) / sample_rate_hz;
        if (next->id > 0 && silent_s < FORGOTTEN_S && apart_hz < reach_hz) {
            found = next;
            reach_hz = apart_hz;
        }
        oldest = next->last_sample < oldest->last_sample ? next : oldest;
    }
    if (!found) {
        found = oldest;
        found->id = ++roster->last_id;
    }
    *found = (known_emitter){
        found->id, {tones_hz[0], tones_hz[1]}, GREATER(found->last_sample, on_air.end)};
    return found->id;
}
