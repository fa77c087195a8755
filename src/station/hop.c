#include "station/hop.h"

#include <math.h>

/* With the 0.1 s for which `signal_dbfs` lingers, this covers the wait for a press's record. */
#define QUIET_S 0.15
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
    timer->signal_s = isnan(stats->signal_dbfs) ? timer->signal_s : now_s;
    const bool hears_signal = now_s - timer->signal_s < QUIET_S;
    if (now_s >= due_s + LONGEST_PRESS_WAIT_S) {
        return true;
    }
    return now_s >= due_s && !button_is_down &&
           (!hears_signal || now_s >= fmax(due_s, timer->pressed_s) + LONGEST_SIGNAL_WAIT_S);
}
