#include "receiver/publish.h"

#include "receiver/judge.h"
#include "receiver/pairing.h"
#include "support/numeric.h"

/* Null for a message that gives a record. */
static const char *reason_to_drop(const assembler *messages, const assembler_entry *entry)
{
    static const char *const damage_phrases[] = {
        [DAMAGE_CUT] = "a repeat that is cut off",
        [DAMAGE_GARBLED] = "a repeat that is damaged",
        [DAMAGE_MISREAD] = "a repeat that was read in another line code",
        [DAMAGE_SCRAP] = "a scrap beside a better message",
        [DAMAGE_IMAGE] = "an image of a signal on another frequency"};
    if (entry->verdict.damage != DAMAGE_NONE) {
        return damage_phrases[entry->verdict.damage];
    }
    if (!report_is_long_enough(messages->config, &entry->sent)) {
        return "too few bits";
    }
    return judge_confidence(messages, entry) < messages->config->min_confidence ? "too doubtful"
                                                                                : NULL;
}

static bool is_fit(assembler *messages, const assembler_entry *entry)
{
    const message *sent = &entry->sent;
    const char *reason = reason_to_drop(messages, entry);
    if (!reason || sent->repeat_count == 0) {
        return !reason;
    }
    messages->stats->withheld += entry->verdict.damage == DAMAGE_NONE;
    if (messages->hooks.on_drop) {
        messages->hooks.on_drop(&(tap_drop){sent->repeats[0].burst_id,
                                            sent->repeats[0].start_sample, sent->repeat_count,
                                            sent->count * code_symbol_bits(&sent->code), reason,
                                            entry->verdict.damage != DAMAGE_NONE},
                                messages->hooks.user);
    }
    return false;
}

static void publish_record(assembler *messages, assembler_entry *entry, const sample_span *repeats,
                           size_t count)
{
    const fobrx_config *config = messages->config;
    const message *sent = &entry->sent;
    report made;
    report_prepare(config, sent, repeats, count, &made);
    pairing_complete(messages, entry, &made);
    made.record.continued = entry->continued && !config->each_frame;
    made.record.confidence = judge_confidence(messages, entry);
    entry->continued = true;
    messages->stats->records++;
    messages->reporting = (record_origins){repeats, count, sent->copy_burst_ids,
                                           LESSER(sent->copy_count, (size_t)MOST_COPIES), sent};
    if (config->makes->on_sighting) {
        const sighting seen = sight_message(sent, made.symbols, config->sample_rate_hz);
        config->makes->on_sighting(&seen, &made.record, config->makes->user);
    }
    messages->on_record(&made.record, messages->user);
    if (messages->on_report) {
        messages->on_report(&made, &messages->reporting, messages->report_user);
    }
}

/* The entry whose next repeat is the earliest, where `done` counts the repeats dealt with. */
static assembler_entry *next_in_time(assembler *messages, const size_t done[ASSEMBLER_ENTRIES])
{
    assembler_entry *next = NULL;
    double earliest_sample = INFINITY;
    for (size_t at = 0; at < ASSEMBLER_ENTRIES; at++) {
        const message *sent = &messages->entries[at].sent;
        if (done[at] < sent->repeat_count &&
            sent->repeats[done[at]].start_sample < earliest_sample) {
            next = &messages->entries[at];
            earliest_sample = sent->repeats[done[at]].start_sample;
        }
    }
    return next;
}

void publish_due(assembler *messages)
{
    size_t done[ASSEMBLER_ENTRIES];
    for (size_t at = 0; at < ASSEMBLER_ENTRIES; at++) {
        assembler_entry *entry = &messages->entries[at];
        if (entry->due) {
            judge_absorb_repeats(messages, entry);
            entry->sent.was_image = entry->verdict.damage == DAMAGE_IMAGE;
            entry->reported_sample = entry->sent.whole.end_sample;
        }
        done[at] = entry->due && is_fit(messages, entry) ? 0 : SIZE_MAX;
    }
    for (assembler_entry *next; (next = next_in_time(messages, done));) {
        size_t *reported = &done[next - messages->entries];
        const size_t count = messages->config->each_frame ? 1 : next->sent.repeat_count;
        publish_record(messages, next, next->sent.repeats + *reported, count);
        *reported += count;
    }
    for (assembler_entry *entry = messages->entries; entry < messages->entries + ASSEMBLER_ENTRIES;
         entry++) {
        if (entry->due) {
            message_end_part(&entry->sent);
        }
        entry->due = false;
    }
}

/* An emitter is an image as a whole, so a doubt on one of its messages is one on all. */
static bool awaits_louder_signal(const assembler *messages, const assembler_entry *entry)
{
    bool awaits = false;
    for (const assembler_entry *other = messages->entries;
         other < messages->entries + ASSEMBLER_ENTRIES; other++) {
        awaits |= other->state == ENTRY_OPEN && other->may_be_image &&
                  message_shares_emitter(&other->sent, &entry->sent);
    }
    return awaits;
}

void publish_provisional(assembler *messages)
{
    size_t done[ASSEMBLER_ENTRIES];
    for (size_t at = 0; at < ASSEMBLER_ENTRIES; at++) {
        assembler_entry *entry = &messages->entries[at];
        if (entry->state == ENTRY_OPEN) {
            judge_press(messages, entry);
        }
        done[at] = entry->state == ENTRY_OPEN && !awaits_louder_signal(messages, entry) &&
                           !reason_to_drop(messages, entry)
                       ? 0
                       : SIZE_MAX;
    }
    bool taken = true;
    for (assembler_entry *next; taken && (next = next_in_time(messages, done));) {
        report made;
        report_prepare(messages->config, &next->sent, next->sent.repeats, next->sent.repeat_count,
                       &made);
        made.record.continued = next->continued;
        made.record.confidence =
            next->verdict.chance_so_far * report_confidence(messages->config, &next->sent);
        /* Half of a message waits for the other, or it would start a press of no make. */
        taken = !pairing_complete(messages, next, &made) ||
                messages->hooks.on_provisional(&made.record, messages->hooks.user);
        done[next - messages->entries] = SIZE_MAX;
    }
}
