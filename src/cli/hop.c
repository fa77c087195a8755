#include "cli/hop.h"

#include <math.h>

/* A burst that is still to be decoded keeps `settled_sample` further behind than this. */
#define UNSETTLED_S 0.12
/* Neither a signal that never decodes nor a jammed button may keep the other bands unheard. */
#define LONGEST_SIGNAL_WAIT_S 2.0
#define LONGEST_PRESS_WAIT_S 30.0

bool hop_is_due(hop_timer *timer, size_t band, const fobrx_stats *stats, bool button_is_down)
{
    const double now_s = (double)stats->samples / timer->sample_rate_hz;
    if (band != timer->band) {
        timer->band = band;
        timer->arrived_s = now_s;
    }
    timer->pressed_s = button_is_down ? now_s : timer->pressed_s;
    const double due_s = timer->arrived_s + timer->dwell_s;
    const bool hears_signal =
        !isnan(stats->signal_dbfs) ||
        now_s - (double)stats->settled_sample / timer->sample_rate_hz > UNSETTLED_S;
    if (now_s >= due_s + LONGEST_PRESS_WAIT_S) {
        return true;
    }
    return now_s >= due_s && !button_is_down &&
           (!hears_signal || now_s >= fmax(due_s, timer->pressed_s) + LONGEST_SIGNAL_WAIT_S);
}
