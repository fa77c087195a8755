#include "receiver/assembler.h"

#include "receiver/judge.h"
#include "receiver/publish.h"
#include "support/numeric.h"

/* Frames arrive in batches, so a part is due this much before its interval is full. */
static const double PART_EARLY_SHARE = 0.35;

/* Repeats can start out as two messages and end up with the same bits. The one with more frames
 * takes the other in. Returns whether `entry` is still open. */
static bool merge_twins(assembler *messages, assembler_entry *entry)
{
    for (assembler_entry *twin = messages->entries;
         entry->state == ENTRY_OPEN && twin < messages->entries + ASSEMBLER_ENTRIES; twin++) {
        if (twin == entry || twin->state != ENTRY_OPEN ||
            !assembler_are_near(messages, twin->on_air, entry->on_air)) {
            continue;
        }
        const bool twin_leads =
            twin->continued || (!entry->continued && twin->sent.frames > entry->sent.frames);
        assembler_entry *taken = twin_leads ? entry : twin;
        assembler_entry *kept = twin_leads ? twin : entry;
        if (message_take(&kept->sent, &taken->sent, true)) {
            kept->on_air = spans_joined(kept->on_air, taken->on_air);
            messages->revision++;
            assembler_forget(messages, taken);
        }
    }
    return entry->state == ENTRY_OPEN;
}

static void mark_ended(assembler *messages, assembler_entry *entry)
{
    entry->due = true;
    entry->state = ENTRY_CLOSED;
    messages->open_count--;
    messages->has_news = true;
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
        publish_due(messages);
    }
    return best;
}

static bool offer(assembler *messages, assembler_entry *entry, const message *next)
{
    message *sent = &entry->sent;
    if (entry->state == ENTRY_FREE || !assembler_are_near(messages, entry->on_air, next->whole)) {
        return false;
    }
    const double middle = (next->whole.start_sample + next->whole.end_sample) / 2;
    if (middle > sent->whole.start_sample && middle < entry->reported_sample) {
        return message_matches(sent, next, false); /* a late copy from elsewhere in the band */
    }
    if (entry->state == ENTRY_OPEN && sent->repeat_count + next->repeat_count > MOST_REPEATS) {
        entry->due = true;
        publish_due(messages);
    }
    const bool taken = entry->state == ENTRY_OPEN && message_take(sent, next, false);
    entry->on_air = taken ? spans_joined(entry->on_air, next->whole) : entry->on_air;
    return taken;
}

bool assembler_add(assembler *messages, const frame *heard, const frame_origin *origin)
{
    return assembler_add_repeats(messages, heard, origin, (repeat_times){&(double){0}, 1});
}

static bool place(assembler *messages, const message *next)
{
    /* A doubtful frame may fit several messages: those with repeats come first. */
    for (int single = 0; single < 2; single++) {
        for (assembler_entry *entry = messages->entries;
             entry < messages->entries + ASSEMBLER_ENTRIES; entry++) {
            if ((entry->sent.frames == 1) == single && offer(messages, entry, next)) {
                return true;
            }
        }
    }
    assembler_entry *entry = vacancy(messages);
    entry->state = ENTRY_FREE;
    message_free(&entry->sent);
    if (!message_copy(&entry->sent, next)) {
        return false;
    }
    entry->state = ENTRY_OPEN;
    entry->continued = entry->absorbed = false;
    entry->reported_sample = -INFINITY;
    entry->on_air = next->whole;
    messages->open_count++;
    return true;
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
    const bool placed = place(messages, &next);
    messages->revision++;
    messages->has_news = true;
    return placed;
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
        const outlook ahead = horizon(context, sent);
        messages->has_news |= entry->may_be_image && !ahead.may_be_image;
        entry->may_be_image = ahead.may_be_image;
        const double horizon_sample =
            ahead.horizon_sample - ASSEMBLER_HOLD_S * messages->config->sample_rate_hz;
        const bool part_due =
            sent->repeat_count > 0 && now_sample - sent->repeats[0].start_sample >= part_samples;
        if ((!part_due && horizon_sample <= entry->on_air.end_sample) ||
            !merge_twins(messages, entry)) {
            continue;
        }
        /* A twin or a damaged repeat may make it longer. */
        judge_absorb_repeats(messages, entry);
        if (horizon_sample > entry->on_air.end_sample) {
            mark_ended(messages, entry);
        }
        entry->due |= part_due;
        any |= entry->due;
    }
    if (any) {
        publish_due(messages);
    }
    if (messages->has_news && messages->hooks.on_provisional) {
        publish_provisional(messages);
    }
    /* Verdicts are made afresh, so that none depends on whether there were provisional records. */
    messages->revision += messages->has_news;
    messages->has_news = false;
}

void assembler_close(assembler *messages)
{
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        if (merge_twins(messages, entry)) {
            mark_ended(messages, entry);
        }
    }
    publish_due(messages);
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
