#include "cli/terminal/live_display.h"

#include <math.h>

#include "cli/terminal/advice.h"
#include "cli/terminal/heard_table.h"
#include "cli/terminal/messages.h"
#include "sources/quantity.h"
#include "sources/radio/chatter.h"
#include "sources/radio/stream_clock.h"

#define REDRAW_S 0.1

static void say_tuning(const radio_tuning *tuning, const radio_settings *settings)
{
    char bands[SOURCE_MAX_BANDS * (sizeof(quantity_text) + sizeof " then ")];
    size_t used = (size_t)snprintf(bands, sizeof bands, "%s",
                                   tuning->center_freq_hz > 0
                                       ? format_quantity(tuning->center_freq_hz, "Hz").text
                                       : "an unknown frequency");
    for (size_t band = 1; band < settings->hop_count; band++) {
        used += (size_t)snprintf(bands + used, sizeof bands - used, " then %s",
                                 format_quantity(settings->hop_freqs_hz[band], "Hz").text);
    }
    if (radio_is_recording(settings)) {
        say_note("playing %s at %s, %s; Ctrl-C stops", tuning->name, bands,
                 format_quantity(tuning->sample_rate_hz, "S/s").text);
        return;
    }
    say_note("listening with %s at %s, %s, %s%s; Ctrl-C stops", tuning->name, bands,
             format_quantity(tuning->sample_rate_hz, "S/s").text, radio_gain_text(tuning).text,
             tuning->rf_amplifier ? " and the RF amplifier" : "");
}

static void on_start(subscriber *base)
{
    const radio_tuning *tuning = radio_get_tuning(base->station->run.source);
    say_tuning(tuning, base->station->settings.radio);
    ((live_display *)base)->status = status_start(tuning->gain_db);
}

static void tell_of_overlong_frame(live_display *self)
{
    const pipeline *run = &self->base.station->run;
    if (!self->told_of_overlong_frame) {
        self->told_of_overlong_frame =
            warn_of_overlong_frames(radio_get_tuning(run->source)->name, run);
    }
}

static void on_step(subscriber *base)
{
    live_display *self = (live_display *)base;
    const pipeline *run = &base->station->run;
    tell_of_overlong_frame(self);
    self->status.gain_db = radio_get_tuning(run->source)->gain_db;
    self->status.presses = base->station->presses;
    fobrx_stats stats = pipeline_stats(run);
    double stream_s = pipeline_elapsed_s(run);
    self->status.band_hz =
        base->station->settings.radio->hop_count > 1 ? run->active.center_freq_hz : 0;
    status_update(&self->status, &stats, stream_s);
    const char *advice = status_clipping_advice(&self->status, stream_s);
    if (advice && !self->told_of_clipping && !can_show_transient_line() &&
        !radio_is_recording(base->station->settings.radio)) {
        say_note("the input is clipping; if presses are missed, %s", advice);
        self->told_of_clipping = true;
    }
    if (monotonic_s() >= self->next_redraw_s) {
        self->next_redraw_s = monotonic_s() + REDRAW_S;
        chatter_collect(NULL);
        char line[STATUS_LINE_SIZE];
        status_format(&self->status, &stats, stream_s, line);
        show_transient_line(radio_is_connected(run->source) ? line : "waiting for the radio");
    }
}

subscriber *live_display_subscriber(live_display *self)
{
    *self = (live_display){.base = {.on_start = on_start, .on_step = on_step}};
    return &self->base;
}

void live_display_summarise(live_display *self, const heard_list *heard)
{
    const station *from = self->base.station;
    clear_transient_line();
    chatter_collect(NULL);
    tell_of_overlong_frame(self);
    unsigned long long presses = from->presses;
    say_note("heard %llu press%s in %.1f s", presses, presses == 1 ? "" : "es",
             pipeline_elapsed_s(&from->run));
    say_heard_table(heard);
    uint64_t lost = radio_lost_samples(from->run.source);
    if (lost > 0) {
        say_warning("lost %llu samples (%.3f s) in all", (unsigned long long)lost,
                    (double)lost / from->run.source->sample_rate_hz);
    }
    lag_summarise(&from->lag, &from->run);
}
