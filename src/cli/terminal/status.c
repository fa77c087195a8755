#include "cli/terminal/status.h"

#include <stdio.h>

#include "sources/quantity.h"
#include "support/numeric.h"

enum {
    METER_CELLS = 10
};

#define METER_FLOOR_DBFS (-60.0)
#define PEAK_HOLD_S 1.0 /* long enough to read */
#define CLIP_WINDOW_S 0.1
#define CLIP_SHARE 0.005 /* more than stray clicks make */
#define CLIP_HOLD_S 3.0

live_status status_start(double gain_db)
{
    return (live_status){.gain_db = gain_db, .peak_dbfs = NAN};
}

void status_update(live_status *status, const fobrx_stats *stats, double now_s)
{
    if (now_s >= status->peak_until_s || stats->signal_dbfs > status->peak_dbfs ||
        isnan(status->peak_dbfs)) {
        status->peak_dbfs = stats->signal_dbfs;
        status->peak_band_hz = isnan(stats->signal_dbfs) ? status->peak_band_hz : status->band_hz;
        status->peak_until_s = now_s + PEAK_HOLD_S;
    }
    if (now_s - status->window_start_s >= CLIP_WINDOW_S) {
        uint64_t clipped = stats->clipped_samples - status->window_start.clipped_samples;
        uint64_t all = stats->samples - status->window_start.samples;
        if ((double)clipped > CLIP_SHARE * (double)all) {
            status->clipping_until_s = now_s + CLIP_HOLD_S;
        }
        status->window_start_s = now_s;
        status->window_start = *stats;
    }
}

const char *status_clipping_advice(const live_status *status, double now_s)
{
    if (now_s >= status->clipping_until_s) {
        return NULL;
    }
    return isnan(status->gain_db) ? "try -g 20" : status->gain_db > 0 ? "lower -g" : "move away";
}

static void format_level(double dbfs, char text[sizeof "-999"])
{
    if (isnan(dbfs)) {
        snprintf(text, sizeof "-999", "--");
    } else {
        snprintf(text, sizeof "-999", "%d", (int)lround(CLAMPED(dbfs, -999, 999)));
    }
}

void status_format(const live_status *status, const fobrx_stats *stats, double now_s,
                   char line[STATUS_LINE_SIZE])
{
    char noise[sizeof "-999"];
    char signal[sizeof "-999"];
    format_level(stats->noise_dbfs, noise);
    format_level(status->peak_dbfs, signal);
    char meter[METER_CELLS + 1] = "";
    for (int cell = 0; cell < METER_CELLS; cell++) {
        double from_dbfs = METER_FLOOR_DBFS * (METER_CELLS - cell) / METER_CELLS;
        meter[cell] = status->peak_dbfs > from_dbfs ? '#' : '.';
    }
    char band[sizeof " last on " + sizeof(quantity_text)] = "";
    if (status->peak_band_hz > 0) {
        snprintf(band, sizeof band, " %son %s", isnan(status->peak_dbfs) ? "last " : "",
                 format_quantity(status->peak_band_hz, "Hz").text);
    }
    const char *advice = status_clipping_advice(status, now_s);
    snprintf(line, STATUS_LINE_SIZE, "noise %3s dBFS  signal [%s] %3s%s  %llu press%s%s%s", noise,
             meter, signal, band, (unsigned long long)status->presses,
             status->presses == 1 ? "" : "es", advice ? "  CLIPPING: " : "", advice ? advice : "");
}
