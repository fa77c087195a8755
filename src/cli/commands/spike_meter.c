#include "cli/commands/spike_meter.h"

#include "level/flatten.h"
#include "support/numeric.h"
#include "support/vector.h"

static const double POINT_S = 0.25e-3;
static const double SETTLED_QUANTILE = 0.15;
/* A burst outlasts a shorter dropout, and anything briefer is a click. */
static const double BREAK_S = 0.01;
static const double SHORTEST_BURST_S = 0.004;

void spike_meter_finish(spike_meter *meter)
{
    if ((double)meter->point_count * POINT_S >= SHORTEST_BURST_S) {
        const float settled = vector_quantile(meter->points, meter->point_count, SETTLED_QUANTILE);
        meter->burst.spike_db = fmax(amplitude_db(meter->peak / settled), 0);
        meter->on_burst(&meter->burst, meter->user);
    }
    meter->point_count = 0;
}

static void take_level(spike_meter *meter, float level, size_t step)
{
    if (meter->point_count == 0) {
        meter->burst.start_sample = meter->next_sample;
        meter->peak = 0;
    }
    meter->burst.end_sample = meter->next_sample + step;
    const double age_s = (double)(meter->next_sample - meter->burst.start_sample) / meter->rate_hz;
    if (age_s < SPIKE_WITHIN_S) {
        meter->peak = GREATER(meter->peak, level);
    }
    if (meter->point_count < SPIKE_METER_POINTS && age_s >= (double)meter->point_count * POINT_S) {
        meter->points[meter->point_count++] = level;
    }
}

void spike_meter_take(const float *levels, size_t count, size_t step, void *meter)
{
    spike_meter *self = meter;
    for (size_t at = 0; at < count; at++, self->next_sample += step) {
        if (levels[at] > 0) {
            take_level(self, levels[at], step);
        } else if (self->point_count > 0 &&
                   (double)(self->next_sample - self->burst.end_sample) > BREAK_S * self->rate_hz) {
            spike_meter_finish(self);
        }
    }
}
