#include "station/fates.h"

#include <string.h>

#include "support/numeric.h"

/* A signal that has given no record for this long will give none, and may never end. */
#define LONGEST_WAIT_S 3.0
/* Two views of one signal agree on its limits and its level this well. */
#define SAME_TIME_S 0.05
#define SAME_LEVEL_DB 15.0
/* The skirts that a notch leaves of a carrier lie this near to it. */
#define SKIRT_HZ 50e3

typedef struct pending_burst pending_burst;

const char *burst_outcome_text(const heard_burst *burst)
{
    static const char *const verdicts[] = {
        [VERDICT_DECODED] = "a damaged repeat or an image of another burst",
        [VERDICT_NOT_KEYED] = "a steady carrier, or too few pulses",
        [VERDICT_TOO_WEAK] = "too weak",
        [VERDICT_NO_LINE_CODE] = "pulses that follow no line code",
        [VERDICT_TOO_SHORT] = "too few bits",
        [VERDICT_INTERFERENCE] =
            "noise, a sweep or more than two tones, which is neither OOK nor 2-FSK"};
    if (burst->fate >= FATE_LEFT_OUT) {
        return burst->fate == FATE_RECORDED ? "decoded"
                                            : "decoded, and left out by --protocol or --min-snr";
    }
    const bool is_withheld = burst->verdict == VERDICT_DECODED && burst->fate == FATE_WITHHELD;
    return is_withheld ? burst->reason : verdicts[burst->verdict];
}

static pending_burst *find(burst_fates *self, uint64_t id)
{
    for (size_t at = 0; at < self->count; at++) {
        if (self->pending[at].burst.id == id) {
            return &self->pending[at];
        }
    }
    return NULL;
}

static void retire(burst_fates *self, size_t at)
{
    pending_burst *entry = &self->pending[at];
    if (entry->burst.fate >= FATE_LEFT_OUT) {
        entry->burst.goes_on = entry->is_dealt_with = false;
    }
    if (!entry->is_dealt_with) {
        self->on_burst(&entry->burst, self->user);
    }
    memmove(entry, entry + 1, (--self->count - at) * sizeof *entry);
}

static int nearness_to_a_frame(burst_verdict verdict)
{
    static const int ranks[] = {
        [VERDICT_TOO_WEAK] = 0,     [VERDICT_NOT_KEYED] = 1, [VERDICT_INTERFERENCE] = 2,
        [VERDICT_NO_LINE_CODE] = 3, [VERDICT_TOO_SHORT] = 4, [VERDICT_DECODED] = 5};
    return ranks[verdict];
}

static void extend(heard_burst *burst, const heard_burst *part)
{
    burst->end_s = fmax(burst->end_s, part->end_s);
    burst->pulse_count += part->pulse_count;
    if (nearness_to_a_frame(part->verdict) > nearness_to_a_frame(burst->verdict)) {
        burst->verdict = part->verdict;
    }
    if (part->level_dbfs > burst->level_dbfs || isnan(burst->level_dbfs)) {
        burst->freq_hz = part->freq_hz;
        burst->offset_hz = part->offset_hz;
        burst->bandwidth_hz = part->bandwidth_hz;
        burst->level_dbfs = part->level_dbfs;
        burst->snr_db = part->snr_db;
    }
}

/* A signal may show both as a carrier in the spectra and as the receiver's burst. Where that found
 * no keying, the carrier is the truer view. Otherwise the "carrier" was a dense frame's average. */
static void reconcile_with_carriers(burst_fates *self, pending_burst *entry)
{
    const heard_burst *burst = &entry->burst;
    const bool is_unkeyed =
        burst->verdict == VERDICT_NOT_KEYED || burst->verdict == VERDICT_TOO_WEAK;
    for (pending_burst *other = self->pending; other < self->pending + self->count; other++) {
        const heard_burst *tone = &other->burst;
        if (!tone->is_from_spectra || tone->start_s > burst->end_s ||
            burst->start_s > tone->end_s) {
            continue;
        }
        if (is_unkeyed) {
            entry->is_dealt_with |= fabs(burst->offset_hz - tone->offset_hz) < SKIRT_HZ &&
                                    burst->level_dbfs < tone->level_dbfs + SAME_LEVEL_DB;
        } else {
            other->is_dealt_with |= tone->start_s > burst->start_s - SAME_TIME_S &&
                                    burst->level_dbfs > tone->level_dbfs - SAME_LEVEL_DB;
        }
    }
}

void fates_take_part(burst_fates *self, const heard_burst *part)
{
    pending_burst *entry = find(self, part->id);
    if (entry) {
        extend(&entry->burst, part);
    } else {
        if (self->count == MOST_PENDING_BURSTS) {
            retire(self, 0);
        }
        entry = &self->pending[self->count++];
        *entry = (pending_burst){.burst = *part};
    }
    /* Frames that are heard of no more have been absorbed by another burst's message. */
    if (part->verdict == VERDICT_DECODED) {
        entry->burst.fate = GREATER(entry->burst.fate, FATE_MERGED);
    }
    if (!part->is_from_spectra) {
        reconcile_with_carriers(self, entry);
    }
}

void fates_take_outcome(burst_fates *self, uint64_t id, burst_fate fate, const char *reason)
{
    pending_burst *entry = find(self, id);
    if (entry && fate > entry->burst.fate) {
        entry->burst.fate = fate;
        entry->burst.reason = reason;
    }
}

void fates_settle(burst_fates *self, double settled_s)
{
    for (size_t at = 0; at < self->count;) {
        pending_burst *entry = &self->pending[at];
        if (settled_s > entry->burst.end_s) {
            retire(self, at);
            continue;
        }
        if (!entry->is_dealt_with && entry->burst.fate < FATE_LEFT_OUT &&
            settled_s - entry->burst.start_s > LONGEST_WAIT_S) {
            entry->burst.goes_on = entry->is_dealt_with = true;
            self->on_burst(&entry->burst, self->user);
        }
        at++;
    }
}

void fates_cut(burst_fates *self, double cut_s)
{
    while (self->count > 0) {
        heard_burst *burst = &self->pending[0].burst;
        burst->goes_on =
            burst->end_s > cut_s - SAME_TIME_S && burst->start_s < cut_s - 3 * SAME_TIME_S;
        retire(self, 0);
    }
}
