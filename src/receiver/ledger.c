#include "receiver/ledger.h"

#include "framing/damage.h"
#include "receiver/report.h"
#include "support/numeric.h"

/* Frames arrive in batches, so a part is due this much before its interval is full. */
static const double PART_EARLY_SHARE = 0.35;

static double hold_samples(const ledger *book)
{
    return LEDGER_HOLD_S * book->config->sample_rate_hz;
}

static bool near_in_time(const ledger *book, sample_span a, sample_span b)
{
    return a.start_sample < b.end_sample + hold_samples(book) &&
           b.start_sample < a.end_sample + hold_samples(book);
}

static bool is_spoilt(const ledger *book, const message *sent)
{
    bool spoilt = sent->preamble_frames * 2 > sent->frames;
    for (const ledger_entry *other = book->entries;
         !spoilt && other < book->entries + LEDGER_ENTRIES; other++) {
        spoilt = other->state != ENTRY_FREE && &other->sent != sent &&
                 near_in_time(book, other->sent.whole, sent->whole) &&
                 other->sent.preamble_frames * 2 <= other->sent.frames &&
                 damage_explains(&other->sent, sent);
    }
    return spoilt;
}

/* Repeats can start out as two messages and end up with the same bits. The one with more frames
 * takes the other in. Returns whether `entry` is still open. */
static bool merge_twins(ledger *book, ledger_entry *entry)
{
    for (ledger_entry *twin = book->entries;
         entry->state == ENTRY_OPEN && twin < book->entries + LEDGER_ENTRIES; twin++) {
        if (twin == entry || twin->state != ENTRY_OPEN ||
            !near_in_time(book, twin->sent.whole, entry->sent.whole)) {
            continue;
        }
        const bool twin_leads =
            twin->continued || (!entry->continued && twin->sent.frames > entry->sent.frames);
        ledger_entry *taken = twin_leads ? entry : twin;
        if (message_merge(twin_leads ? &twin->sent : &entry->sent, &taken->sent)) {
            taken->state = ENTRY_FREE;
            taken->due = false;
            book->open_count--;
        }
    }
    return entry->state == ENTRY_OPEN;
}

static bool is_fit(const ledger *book, const ledger_entry *entry)
{
    const message *sent = &entry->sent;
    const bool spoilt = is_spoilt(book, sent);
    const bool wanted = !spoilt && report_wanted(book->config, sent);
    book->stats->withheld += !spoilt && !wanted && sent->repeat_count > 0;
    return wanted;
}

/* Reports the entries marked as due, in the order of their frames. */
static void report_due(ledger *book)
{
    size_t reported[LEDGER_ENTRIES] = {0};
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        if (entry->due) {
            reported[entry - book->entries] = is_fit(book, entry) ? 0 : entry->sent.repeat_count;
            entry->reported_sample = entry->sent.whole.end_sample;
        }
    }
    for (;;) {
        ledger_entry *next = NULL;
        const sample_span *repeats = NULL;
        for (size_t at = 0; at < LEDGER_ENTRIES; at++) {
            ledger_entry *entry = &book->entries[at];
            const sample_span *waiting = entry->sent.repeats + reported[at];
            if (entry->due && reported[at] < entry->sent.repeat_count &&
                (!next || waiting->start_sample < repeats->start_sample)) {
                next = entry;
                repeats = waiting;
            }
        }
        if (!next) {
            break;
        }
        const size_t count = book->config->each_frame ? 1 : next->sent.repeat_count;
        book->stats->records++;
        report_message(book->config, &next->sent, repeats, count,
                       next->continued && !book->config->each_frame, book->on_record, book->user);
        reported[next - book->entries] += count;
        next->continued = true;
    }
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        entry->sent.repeat_count = entry->due ? 0 : entry->sent.repeat_count;
        entry->due = false;
    }
}

static void mark_ended(ledger *book, ledger_entry *entry)
{
    entry->due = true;
    entry->state = ENTRY_CLOSED;
    book->open_count--;
}

static ledger_entry *vacancy(ledger *book)
{
    ledger_entry *best = book->entries;
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        /* A free entry, or the oldest closed one, or the oldest of those with the fewest frames. */
        const size_t rank = entry->state == ENTRY_FREE     ? 0
                            : entry->state == ENTRY_CLOSED ? 1
                                                           : 1 + entry->sent.frames;
        const size_t best_rank = best->state == ENTRY_FREE     ? 0
                                 : best->state == ENTRY_CLOSED ? 1
                                                               : 1 + best->sent.frames;
        if (rank < best_rank || (rank > 0 && rank == best_rank &&
                                 entry->sent.whole.end_sample < best->sent.whole.end_sample)) {
            best = entry;
        }
    }
    if (merge_twins(book, best)) {
        mark_ended(book, best);
        report_due(book);
    }
    return best;
}

static bool offer(ledger *book, ledger_entry *entry, const frame *next,
                  const signal_measures *measures)
{
    message *sent = &entry->sent;
    if (entry->state == ENTRY_FREE ||
        !near_in_time(book, sent->whole, (sample_span){next->start_sample, next->end_sample})) {
        return false;
    }
    const double middle = (next->start_sample + next->end_sample) / 2;
    if (middle > sent->whole.start_sample && middle < entry->reported_sample) {
        return message_matches(sent, next, measures); /* a late copy from elsewhere in the band */
    }
    if (entry->state == ENTRY_OPEN && sent->repeat_count == MOST_REPEATS) {
        entry->due = true;
        report_due(book);
    }
    return entry->state == ENTRY_OPEN && message_take(sent, next, measures);
}

bool ledger_add(ledger *book, const frame *next, const signal_measures *measures)
{
    /* A doubtful frame may fit several messages: those with repeats come first. */
    for (int single = 0; single < 2; single++) {
        for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
            if ((entry->sent.frames == 1) == single && offer(book, entry, next, measures)) {
                return true;
            }
        }
    }
    ledger_entry *entry = vacancy(book);
    entry->state = ENTRY_FREE;
    if (!message_begin(&entry->sent, next, measures)) {
        return false;
    }
    entry->state = ENTRY_OPEN;
    entry->continued = false;
    entry->reported_sample = -INFINITY;
    book->open_count++;
    return true;
}

void ledger_settle(ledger *book, double now_sample, ledger_horizon horizon, const void *context)
{
    const double interval_s = book->config->report_interval_s;
    const double part_samples =
        (interval_s - PART_EARLY_SHARE * fmin(interval_s, 1)) * book->config->sample_rate_hz;
    bool any = false;
    for (ledger_entry *entry = book->entries;
         book->open_count > 0 && entry < book->entries + LEDGER_ENTRIES; entry++) {
        const message *sent = &entry->sent;
        if (entry->state != ENTRY_OPEN) {
            continue;
        }
        const double horizon_sample = horizon(context, sent) - hold_samples(book);
        const bool part_due =
            sent->repeat_count > 0 && now_sample - sent->repeats[0].start_sample >= part_samples;
        if ((!part_due && horizon_sample <= sent->whole.end_sample) || !merge_twins(book, entry)) {
            continue;
        }
        /* A twin may have made it longer. */
        if (horizon_sample > sent->whole.end_sample) {
            mark_ended(book, entry);
        }
        entry->due |= part_due;
        any |= entry->due;
    }
    if (any) {
        report_due(book);
    }
}

void ledger_close(ledger *book)
{
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        if (merge_twins(book, entry)) {
            mark_ended(book, entry);
        }
    }
    report_due(book);
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        entry->state = ENTRY_FREE;
    }
}

double ledger_earliest(const ledger *book, double otherwise)
{
    for (const ledger_entry *entry = book->entries;
         book->open_count > 0 && entry < book->entries + LEDGER_ENTRIES; entry++) {
        if (entry->state == ENTRY_OPEN && entry->sent.repeat_count > 0) {
            otherwise = fmin(otherwise, entry->sent.repeats[0].start_sample);
        }
    }
    return otherwise;
}

void ledger_free(ledger *book)
{
    for (ledger_entry *entry = book->entries; entry < book->entries + LEDGER_ENTRIES; entry++) {
        message_free(&entry->sent);
    }
}
