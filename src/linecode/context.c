#include "linecode/context.h"

#include <string.h>

#include "support/numeric.h"

static const float SAME_RUN_RATIO = 1.2F;

static bool runs_agree(const float *a_us, const float *b_us)
{
    bool agree = true;
    for (size_t run = 0; run < COMPARED_RUNS; run++) {
        agree &= within_ratio(a_us[run], b_us[run], SAME_RUN_RATIO);
    }
    return agree;
}

void context_offer(context_vote *vote, const float next_us[CONTEXT_RUNS], bool preferred,
                   float chosen_us[CONTEXT_RUNS])
{
    if (vote->settled) {
        return;
    }
    vote->settled = runs_agree(next_us, vote->latest_us);
    memcpy(vote->latest_us, next_us, sizeof vote->latest_us);
    if (preferred || (vote->settled && !runs_agree(next_us, chosen_us))) {
        memcpy(chosen_us, next_us, CONTEXT_RUNS * sizeof *chosen_us);
    }
}
