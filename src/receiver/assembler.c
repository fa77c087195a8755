#include "receiver/assembler.h"

#include "message/damage.h"
#include "receiver/report.h"
#include "support/numeric.h"

/* Frames arrive in batches, so a part is due this much before its interval is full. */
static const double PART_EARLY_SHARE = 0.35;

static double hold_samples(const assembler *messages)
{
    return ASSEMBLER_HOLD_S * messages->config->sample_rate_hz;
}

static bool near_in_time(const assembler *messages, sample_span a, sample_span b)
{
    return a.start_sample < b.end_sample + hold_samples(messages) &&
           b.start_sample < a.end_sample + hold_samples(messages);
}

static bool is_spoilt(const assembler *messages, const message *sent)
{
    bool spoilt = false;
    for (const assembler_entry *other = messages->entries;
         !spoilt && other < messages->entries + ASSEMBLER_ENTRIES; other++) {
        spoilt = other->state != ENTRY_FREE && &other->sent != sent &&
                 near_in_time(messages, other->sent.whole, sent->whole) &&
                 damage_explains(&other->sent, sent);
    }
    return spoilt;
}

/* Repeats can start out as two messages and end up with the same bits. The one with more frames
 * takes the other in. Returns whether `entry` is still open. */
static bool merge_twins(assembler *messages, assembler_entry *entry)
{
    for (assembler_entry *twin = messages->entries;
         entry->state == ENTRY_OPEN && twin < messages->entries + ASSEMBLER_ENTRIES; twin++) {
        if (twin == entry || twin->state != ENTRY_OPEN ||
            !near_in_time(messages, twin->sent.whole, entry->sent.whole)) {
            continue;
        }
        const bool twin_leads =
            twin->continued || (!entry->continued && twin->sent.frames > entry->sent.frames);
        assembler_entry *taken = twin_leads ? entry : twin;
        if (message_take(twin_leads ? &twin->sent : &entry->sent, &taken->sent, true)) {
            taken->state = ENTRY_FREE;
            taken->due = false;
            messages->open_count--;
        }
    }
    return entry->state == ENTRY_OPEN;
}

static bool is_fit(const assembler *messages, const assembler_entry *entry)
{
    const message *sent = &entry->sent;
    const bool spoilt = is_spoilt(messages, sent);
    const bool wanted = !spoilt && report_wanted(messages->config, sent);
    messages->stats->withheld += !spoilt && !wanted && sent->repeat_count > 0;
    return wanted;
}

/* Reports the entries marked as due, in the order of their frames. */
static void report_due(assembler *messages)
{
    size_t reported[ASSEMBLER_ENTRIES] = {0};
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        if (entry->due) {
            reported[entry - messages->entries] =
                is_fit(messages, entry) ? 0 : entry->sent.repeat_count;
            entry->reported_sample = entry->sent.whole.end_sample;
        }
    }
    for (;;) {
        assembler_entry *next = NULL;
        const sample_span *repeats = NULL;
        for (size_t at = 0; at < ASSEMBLER_ENTRIES; at++) {
            assembler_entry *entry = &messages->entries[at];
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
        const size_t count = messages->config->each_frame ? 1 : next->sent.repeat_count;
        messages->stats->records++;
        messages->reporting = (record_origins){repeats, count, next->sent.copy_burst_ids,
                                               LESSER(next->sent.copy_count, (size_t)MOST_COPIES)};
        report_message(messages->config, &next->sent, repeats, count,
                       next->continued && !messages->config->each_frame, messages->on_record,
                       messages->user);
        reported[next - messages->entries] += count;
        next->continued = true;
    }
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        entry->sent.repeat_count = entry->due ? 0 : entry->sent.repeat_count;
        entry->sent.copy_count = entry->due ? 0 : entry->sent.copy_count;
        entry->due = false;
    }
}

static void mark_ended(assembler *messages, assembler_entry *entry)
{
    entry->due = true;
    entry->state = ENTRY_CLOSED;
    messages->open_count--;
}

static assembler_entry *vacancy(assembler *messages)
{
    assembler_entry *best = messages->entries;
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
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
    if (merge_twins(messages, best)) {
        mark_ended(messages, best);
        report_due(messages);
    }
    return best;
}

static bool offer(assembler *messages, assembler_entry *entry, const message *next)
{
    message *sent = &entry->sent;
    if (entry->state == ENTRY_FREE || !near_in_time(messages, sent->whole, next->whole)) {
        return false;
    }
    const double middle = (next->whole.start_sample + next->whole.end_sample) / 2;
    if (middle > sent->whole.start_sample && middle < entry->reported_sample) {
        return message_matches(sent, next, false); /* a late copy from elsewhere in the band */
    }
    if (entry->state == ENTRY_OPEN && sent->repeat_count + next->repeat_count > MOST_REPEATS) {
        entry->due = true;
        report_due(messages);
    }
    return entry->state == ENTRY_OPEN && message_take(sent, next, false);
}

bool assembler_add(assembler *messages, const frame *heard, const frame_origin *origin)
{
    return assembler_add_repeats(messages, heard, origin, (repeat_times){&(double){0}, 1});
}

bool assembler_add_repeats(assembler *messages, const frame *heard, const frame_origin *origin,
                           repeat_times times)
{
    message next;
    message_of_frame(&next, heard, origin);
    for (size_t at = 1; at < times.count; at++) {
        next.repeats[at] = next.repeats[0];
        next.repeats[at].start_sample += times.delays_samples[at];
        next.whole.end_sample = next.repeats[at].end_sample += times.delays_samples[at];
    }
    next.frames = next.repeat_count = times.count;
    /* A doubtful frame may fit several messages: those with repeats come first. */
    for (int single = 0; single < 2; single++) {
        for (assembler_entry *entry = messages->entries;
             entry < messages->entries + ASSEMBLER_ENTRIES; entry++) {
            if ((entry->sent.frames == 1) == single && offer(messages, entry, &next)) {
                return true;
            }
        }
    }
    assembler_entry *entry = vacancy(messages);
    entry->state = ENTRY_FREE;
    message_free(&entry->sent);
    if (!message_copy(&entry->sent, &next)) {
        return false;
    }
    entry->state = ENTRY_OPEN;
    entry->continued = false;
    entry->reported_sample = -INFINITY;
    messages->open_count++;
    return true;
}

void assembler_settle(assembler *messages, double now_sample, assembler_horizon horizon,
                      const void *context)
{
    const double interval_s = messages->config->report_interval_s;
    const double part_samples =
        (interval_s - PART_EARLY_SHARE * fmin(interval_s, 1)) * messages->config->sample_rate_hz;
    bool any = false;
    for (assembler_entry *entry = messages->entries;
         messages->open_count > 0 && entry < messages->entries + ASSEMBLER_ENTRIES; entry++) {
        const message *sent = &entry->sent;
        if (entry->state != ENTRY_OPEN) {
            continue;
        }
        const double horizon_sample = horizon(context, sent) - hold_samples(messages);
        const bool part_due =
            sent->repeat_count > 0 && now_sample - sent->repeats[0].start_sample >= part_samples;
        if ((!part_due && horizon_sample <= sent->whole.end_sample) ||
            !merge_twins(messages, entry)) {
            continue;
        }
        /* A twin may have made it longer. */
        if (horizon_sample > sent->whole.end_sample) {
            mark_ended(messages, entry);
        }
        entry->due |= part_due;
        any |= entry->due;
    }
    if (any) {
        report_due(messages);
    }
}

void assembler_close(assembler *messages)
{
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        if (merge_twins(messages, entry)) {
            mark_ended(messages, entry);
        }
    }
    report_due(messages);
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        entry->state = ENTRY_FREE;
    }
}

double assembler_earliest(const assembler *messages, double otherwise)
{
    for (const assembler_entry *entry = messages->entries;
         messages->open_count > 0 && entry < messages->entries + ASSEMBLER_ENTRIES; entry++) {
        if (entry->state == ENTRY_OPEN && entry->sent.repeat_count > 0) {
            otherwise = fmin(otherwise, entry->sent.repeats[0].start_sample);
        }
    }
    return otherwise;
}

void assembler_free(assembler *messages)
{
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        message_free(&entry->sent);
    }
}
