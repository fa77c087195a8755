#include "receiver/pairing.h"

/* From the end of one to the start of the other; negative where they overlap. */
static double distance_samples(sample_span one, sample_span other)
{
    return fmax(one.start_sample, other.start_sample) - fmin(one.end_sample, other.end_sample);
}

/* The make's longest pause. A first frame of one press must not meet the second of another. */
static double reach_samples(const make *kind, const fobrx_config *config)
{
    return 1e-6 * kind->pause.most * kind->unit_us.most * config->sample_rate_hz;
}

static bool may_be_partner(const assembler *messages, const assembler_entry *entry,
                           const assembler_entry *other)
{
    const message *sent = &entry->sent;
    return other != entry && other->state != ENTRY_FREE &&
           assembler_are_near(messages, entry->on_air, other->on_air) &&
           other->verdict.damage == DAMAGE_NONE && message_shares_emitter(sent, &other->sent) &&
           code_resembles(&sent->code, &other->sent.code) &&
           message_confidence(&other->sent) >= messages->config->min_confidence;
}

/* Of the entries that hold the other frame, takes the one that shares the most time with `entry`.
 */
static bool join_partner(const assembler *messages, const assembler_entry *entry,
                         held_reading *held)
{
    double nearest_samples = reach_samples(held->frame.kind, messages->config);
    bool joined = false;
    for (const assembler_entry *other = messages->entries;
         other < messages->entries + ASSEMBLER_ENTRIES; other++) {
        const double distance = distance_samples(entry->on_air, other->on_air);
        if (distance >= nearest_samples || !may_be_partner(messages, entry, other)) {
            continue;
        }
        uint8_t symbols[FOBRX_MAX_FRAME_BITS];
        naming named;
        report_read_message(messages->config, &other->sent, symbols, &named);
        for (const held_reading *half = named.held; half < named.held + named.count; half++) {
            if (are_halves(&held->frame, &half->frame)) {
                join_halves(&held->frame, &half->frame, held->code, &held->fields);
                held->reading.field_count = held->fields.count;
                held->reading.check = half->reading.check == FOBRX_CHECK_FAILED
                                          ? FOBRX_CHECK_FAILED
                                          : held->reading.check;
                nearest_samples = distance;
                joined = true;
            }
        }
    }
    return joined;
}

bool pairing_complete(const assembler *messages, const assembler_entry *entry, report *made)
{
    naming *named = &made->named;
    size_t kept = 0;
    for (held_reading *held = named->held; held < named->held + named->count; held++) {
        if (!has_halves(held->frame.kind) || join_partner(messages, entry, held)) {
            named->readings[kept++] = &held->reading;
        }
    }
    made->record.reading_count = kept;
    return kept == named->count;
}
