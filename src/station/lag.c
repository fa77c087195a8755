#include "station/lag.h"

#include <inttypes.h>
#include <math.h>

#include "sources/radio/radio.h"
#include "sources/radio/stream_clock.h"

/* Skipping must begin before the ring overflows, which loses the newest samples, not the oldest. */
#define RING_SHARE 0.8
/* A skip goes on until the lag is this share of the limit: one long gap spoils fewer frames. */
#define CAUGHT_UP_SHARE 0.1
/* This much is still decoded after Ctrl-C: a few of the radio's blocks, with the last press. */
#define STOP_BACKLOG_S 0.2
#define NOTICE_INTERVAL_S 5.0 /* so that the warnings do not bury the presses */

void lag_steer(const lag_guard *guard, pipeline *run)
{
    if (guard->limit_s == 0) {
        return;
    }
    const double backlog_s = radio_backlog_s(run->source);
    const double share = backlog_s / fmin(guard->limit_s, RING_SHARE * radio_ring_s(run->source));
    run->load.lag_share = share;
    run->skipping = guard->stop_requested() ? run->skipping || backlog_s > STOP_BACKLOG_S
                                            : share > (run->skipping ? CAUGHT_UP_SHARE : 1);
}

static void warn_of(const lag_guard *guard, const pipeline *run, uint64_t bursts, uint64_t samples,
                    const char *ending)
{
    guard->say(
        NOTICE_WARNING,
        "decoding fell behind: left out %" PRIu64 " unpromising burst%s and skipped %.2f s%s",
        bursts, bursts == 1 ? "" : "s", (double)samples / run->source->sample_rate_hz, ending);
}

void lag_notice(lag_guard *guard, const pipeline *run)
{
    const uint64_t bursts = run->load.shed_bursts - guard->noticed_bursts;
    const uint64_t samples = run->skipped_samples - guard->noticed_samples;
    if ((bursts == 0 && samples == 0) || run->skipping || monotonic_s() < guard->next_notice_s) {
        return;
    }
    warn_of(guard, run, bursts, samples, "; a lower -s is less work");
    guard->noticed_bursts = run->load.shed_bursts;
    guard->noticed_samples = run->skipped_samples;
    guard->next_notice_s = monotonic_s() + NOTICE_INTERVAL_S;
}

void lag_summarise(const lag_guard *guard, const pipeline *run)
{
    if (run->load.shed_bursts > 0 || run->skipped_samples > 0) {
        warn_of(guard, run, run->load.shed_bursts, run->skipped_samples, " in all");
    }
}
