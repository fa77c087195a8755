#include "inspect/context.h"

#include <math.h>

frame_context context_around(const span_list *pulses, float start, float end, float slack,
                             float cell_us)
{
    frame_context context = {0};
    size_t at = spans_ending_after(pulses, start + slack);
    size_t next = at;
    while (next < pulses->count && pulses->spans[next].start < end - slack) {
        next++;
    }
    for (size_t run = 0; run < CONTEXT_RUNS; run += 2) {
        if (at == 0) {
            context.before_us[run] = INFINITY;
            break;
        }
        const span pulse = pulses->spans[--at];
        context.before_us[run] = (start - pulse.end) * cell_us;
        context.before_us[run + 1] = (pulse.end - pulse.start) * cell_us;
        start = pulse.start;
    }
    for (size_t run = 0; run < CONTEXT_RUNS; run += 2) {
        if (next == pulses->count) {
            context.after_us[run] = INFINITY;
            break;
        }
        const span pulse = pulses->spans[next++];
        context.after_us[run] = (pulse.start - end) * cell_us;
        context.after_us[run + 1] = (pulse.end - pulse.start) * cell_us;
        end = pulse.end;
    }
    return context;
}
