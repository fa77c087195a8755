#include "cli/terminal/finder.h"

#include "cli/terminal/messages.h"
#include "support/numeric.h"

/* Noise alone gives a burst up to some 12 dB now and then. */
#define CLEAR_SNR_DB 15.0
/* A click is shorter, and one frame of any fob longer. */
#define SHORTEST_BURST_S 0.004
/* Interference lasts once it has gone on for longer than a tap, with no break as long as this. */
#define LASTING_S 0.45
#define BREAK_S 0.4
/* What lasts is news again after this long a silence. */
#define FORGOTTEN_S 600.0
#define SAME_SOURCE_HZ 25e3
/* What is this much louder than the interference is another signal. */
#define LOUDER_DB 6.0

enum {
    PHRASE_SIZE = 160
};

/* Empty, or a clause to follow the outcome. */
static const char *advice_for(const heard_burst *burst)
{
    static const char *const by_verdict[] = {
        [VERDICT_DECODED] = "; hold the button for longer, or try --min-confidence 0 --min-bits 1",
        [VERDICT_NOT_KEYED] = "; if it is the fob, try --modulation fsk, or -f nearer to it",
        [VERDICT_TOO_WEAK] = "; try nearer to the antenna, or more gain",
        [VERDICT_NO_LINE_CODE] = "; try --save DIR, and fobrx inspect on what it keeps",
        [VERDICT_TOO_SHORT] = "; try --min-bits 1",
        [VERDICT_INTERFERENCE] = "; if it is the fob, try --save DIR and fobrx inspect"};
    const bool is_copy = burst->verdict == VERDICT_DECODED && burst->fate == FATE_MERGED;
    return is_copy || burst->fate >= FATE_LEFT_OUT ? "" : by_verdict[burst->verdict];
}

/* The measures that the input can give, each followed by a comma. */
static void describe(const heard_burst *burst, char text[PHRASE_SIZE])
{
    int used = 0;
    text[0] = '\0';
    if (isfinite(burst->freq_hz)) {
        used = snprintf(text, PHRASE_SIZE, "%.3f MHz, ", burst->freq_hz / 1e6);
    } else if (isfinite(burst->offset_hz)) {
        used = snprintf(text, PHRASE_SIZE, "%+.1f kHz, ", burst->offset_hz / 1e3);
    }
    if (isfinite(burst->level_dbfs) && isfinite(burst->snr_db)) {
        snprintf(text + used, PHRASE_SIZE - (size_t)used, "%.0f dBFS, snr %.0f dB, ",
                 burst->level_dbfs, burst->snr_db);
    }
}

static double length_s(const heard_burst *burst)
{
    return burst->end_s - burst->start_s;
}

static bool is_lasting(const heard_burst *burst)
{
    return burst->goes_on || length_s(burst) >= LASTING_S;
}

static bool is_interference(const heard_burst *burst)
{
    return burst->verdict == VERDICT_INTERFERENCE || burst->verdict == VERDICT_NOT_KEYED;
}

/* Once the floor has learnt a source, only scraps of it show, with any verdict. */
static bool is_more_of(const heard_burst *known, const heard_burst *burst)
{
    const double reach_hz = fmax(SAME_SOURCE_HZ, (known->bandwidth_hz + burst->bandwidth_hz) / 2);
    const double apart_hz = isfinite(burst->freq_hz) ? burst->freq_hz - known->freq_hz
                                                     : burst->offset_hz - known->offset_hz;
    return fabs(apart_hz) < reach_hz && burst->level_dbfs < known->level_dbfs + LOUDER_DB &&
           burst->start_s - known->end_s < (is_lasting(known) ? FORGOTTEN_S : BREAK_S);
}

/* Remembers new interference, in place of the source that has been silent for longest. */
static bool was_told_of(finder *self, const heard_burst *burst)
{
    heard_burst *stalest = self->known;
    for (heard_burst *known = self->known; known < self->known + self->known_count; known++) {
        if (is_more_of(known, burst)) {
            known->end_s = fmax(known->end_s, burst->end_s);
            return true;
        }
        stalest = known->end_s < stalest->end_s ? known : stalest;
    }
    if (is_interference(burst)) {
        *(self->known_count < FINDER_MEMORY ? &self->known[self->known_count++] : stalest) = *burst;
    }
    return false;
}

static bool may_be_a_lost_fob(const station *from, const heard_burst *burst)
{
    const bool gave_nothing = burst->fate == FATE_UNDECODED || burst->fate == FATE_WITHHELD;
    return gave_nothing && burst->verdict != VERDICT_TOO_WEAK && burst->snr_db >= CLEAR_SNR_DB &&
           length_s(burst) >= SHORTEST_BURST_S &&
           !record_filter_is_too_weak(&from->settings.filter, burst->snr_db);
}

static void on_burst(subscriber *base, const heard_burst *burst)
{
    const bool is_live = base->station->settings.radio;
    if (current_verbosity() < VERBOSITY_DETAILED && !may_be_a_lost_fob(base->station, burst)) {
        return;
    }
    const bool is_told_once = is_live && burst->fate == FATE_UNDECODED;
    if (is_told_once && was_told_of((finder *)base, burst)) {
        return;
    }
    char measures[PHRASE_SIZE];
    describe(burst, measures);
    say_note("burst from %.4f to %.4f s: %s%.0f ms%s: %s%s%s", burst->start_s, burst->end_s,
             measures, length_s(burst) * 1e3, burst->goes_on ? " so far" : "",
             burst_outcome_text(burst), advice_for(burst),
             is_told_once && is_interference(burst) && is_lasting(burst)
                 ? " (it lasts, and is told of once)"
                 : "");
}

static void on_drop(subscriber *base, const tap_drop *drop)
{
    say_detail("%.3f s: dropped %zu frame%s of %zu bits: %s",
               pipeline_time_s(&base->station->run, drop->start_sample), drop->frame_count,
               drop->frame_count == 1 ? "" : "s", drop->bit_count, drop->reason);
}

subscriber *finder_subscriber(finder *self, bool is_live)
{
    const bool speaks =
        current_verbosity() == VERBOSITY_DETAILED || (is_live && can_show_transient_line());
    *self = (finder){
        .base = {.on_burst = speaks ? on_burst : NULL, .on_drop = on_drop, .wants_carriers = true}};
    return &self->base;
}
