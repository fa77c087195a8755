#include "inspect/burst.h"

#include <stdlib.h>
#include <string.h>

#include "inspect/values.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

/* Frames of one record differ by less than this in their clocks. */
static const double SAME_CLOCK_RATIO = 1.2;

static float longest_gap_us(const tap_burst *part, const frame *sent, double sample_us)
{
    double longest = 0;
    for (size_t at = 1; at < part->pulse_count; at++) {
        const double from = part->pulses[at - 1].end_sample;
        const double to = part->pulses[at].start_sample;
        if (from > sent->start_sample && to < sent->end_sample) {
            longest = fmax(longest, to - from);
        }
    }
    return (float)(longest * sample_us);
}

static float lead_in_us(const soft_levels *levels, const frame *sent, double sample_us)
{
    for (size_t at = 0; at < levels->carrier.count; at++) {
        const span on = levels->carrier.spans[at];
        if (levels_sample(levels, on.end) > sent->start_sample) {
            return (float)(fmax(sent->start_sample - levels_sample(levels, on.start), 0) *
                           sample_us);
        }
    }
    return 0;
}

static frame_context context_of(const soft_levels *levels, const frame *sent, double sample_us)
{
    const double cell_samples = levels->cell_samples;
    const float cell_us = (float)(cell_samples * sample_us);
    return context_around(&levels->pulses,
                          (float)((sent->start_sample - levels->first_sample) / cell_samples),
                          (float)((sent->end_sample - levels->first_sample) / cell_samples),
                          code_unit(&sent->code) / cell_us / 2, cell_us);
}

static void keep_sketch(burst_summary *burst, const tap_burst *part, const frame *sent,
                        const segment *part_of)
{
    frame_sketch *place = burst->sketches;
    if (burst->sketch_count < MOST_SKETCHES) {
        place += burst->sketch_count++;
    } else {
        for (frame_sketch *next = place; next < burst->sketches + MOST_SKETCHES; next++) {
            place = next->evidence < place->evidence ? next : place;
        }
        if (place->evidence >= sent->evidence) {
            return;
        }
    }
    const double rate_hz = part_of->config->sample_rate_hz;
    *place =
        (frame_sketch){.start_s = segment_time_s(part_of, sent->start_sample),
                       .duration_s = (sent->edges[sent->count] - sent->edges[0]) / rate_hz,
                       .code = sent->code,
                       .context = context_of(&part->stages->demod.levels, sent, 1e6 / rate_hz),
                       .count = sent->count,
                       .first_bit = odds_value(sent->odds),
                       .longest_gap_us = longest_gap_us(part, sent, 1e6 / rate_hz),
                       .lead_in_us = lead_in_us(&part->stages->demod.levels, sent, 1e6 / rate_hz),
                       .evidence = sent->evidence};
}

/* Returns their evidence. */
static double add_frames(burst_summary *burst, const tap_burst *part, const segment *part_of)
{
    double evidence = 0;
    const frame_list *list = &part->stages->frames;
    for (size_t index = 0; index < list->count; index++) {
        const frame *sent = &list->frames[index];
        if (part_owns_frame(part, sent)) {
            burst->frame_count++;
            evidence += sent->evidence;
            keep_sketch(burst, part, sent, part_of);
        }
    }
    return evidence;
}

static void add_pulses(burst_summary *burst, const tap_burst *part, const segment *part_of)
{
    for (size_t at = 0; at < part->pulse_count; at++) {
        const tap_pulse *next = &part->pulses[at];
        const double start_s = segment_time_s(part_of, next->start_sample);
        if (burst->pulses.count > 0 && start_s > burst->last_pulse_end_s) {
            histogram_add(&burst->gaps, (start_s - burst->last_pulse_end_s) * 1e6);
        }
        burst->last_pulse_end_s = segment_time_s(part_of, next->end_sample);
        histogram_add(&burst->pulses, (burst->last_pulse_end_s - start_s) * 1e6);
    }
}

/* A preamble may have a code of its own, which says less about the burst than the data's does. */
static const decoding *best_code(const code_choice *choice)
{
    const decoding *best = choice->codes;
    for (const decoding *next = best; next < choice->codes + choice->code_count; next++) {
        best = next->score > best->score ? next : best;
    }
    return best;
}

/* A make may have read the frames in another code than the blind one. */
static line_code main_code_us(const search_result *stages, float cell_us)
{
    const line_code blind = code_scaled(best_code(&stages->choice)->code, cell_us);
    const frame *first = stages->frames.count > 0 ? stages->frames.frames : NULL;
    return first && first->has_set_ends && first->code.coding != blind.coding ? first->code : blind;
}

static burst_measures measures_of(const tap_burst *part, const segment *part_of, double worth)
{
    const search_result *stages = part->stages;
    const code_choice *choice = &stages->choice;
    const double cell_us =
        stages->demod.levels.cell_samples * 1e6 / part_of->config->sample_rate_hz;
    return (burst_measures){.verdict = part->verdict,
                            .modulation = part->modulation,
                            .offset_hz = part->offset_hz,
                            .bandwidth_hz = part->bandwidth_hz,
                            .deviation_hz = part->deviation_hz,
                            .snr_db = part->snr_db,
                            .level_dbfs = power_db(stages->settled_power),
                            .code = main_code_us(stages, (float)cell_us),
                            .score = choice->score,
                            .explained = choice->explained,
                            .runner_up = choice->runner_up,
                            .runner_up_score = choice->runner_up_score,
                            .flattened = stages->flattened,
                            .worth = worth};
}

/* A folded press's frames are those of its first repeat, and the burst lasts this much longer. */
static double later_repeats_samples(const tap_burst *part)
{
    const soft_levels *levels = &part->stages->demod.levels;
    const span_list *on = levels->carrier.count > 0 ? &levels->carrier : &levels->pulses;
    return on->count > 0 ? fmax((double)part->end_sample -
                                    levels_sample(levels, on->spans[on->count - 1].end),
                                0)
                         : 0;
}

/* Noise around a weak burst slices into pulses too. There its frames tell where it begins and ends.
 */
static tap_burst without_stray_pulses(const tap_burst *part)
{
    const frame_list *list = &part->stages->frames;
    tap_burst trimmed = *part;
    if (list->count == 0 || part->stages->demod.snr > CLEAR_SNR) {
        return trimmed;
    }
    const double start = (double)part->start_sample;
    const double end = (double)part->end_sample;
    const double from = part->continued ? start : CLAMPED(list->frames[0].start_sample, start, end);
    const double last = list->frames[list->count - 1].end_sample + later_repeats_samples(part);
    const double to = part->continues ? end : CLAMPED(last, from, end);
    trimmed.start_sample = (uint64_t)from;
    trimmed.end_sample = (uint64_t)to;
    while (trimmed.pulse_count > 0 && trimmed.pulses[0].end_sample < from) {
        trimmed.pulses++;
        trimmed.pulse_count--;
    }
    while (trimmed.pulse_count > 0 && trimmed.pulses[trimmed.pulse_count - 1].start_sample > to) {
        trimmed.pulse_count--;
    }
    return trimmed;
}

void burst_add_part(burst_summary *burst, const tap_burst *tapped, const segment *part_of)
{
    const tap_burst trimmed = without_stray_pulses(tapped);
    const tap_burst *part = &trimmed;
    if (!burst->heard) {
        /* A part is empty while the receiver waits for the rest of a long frame. */
        burst->lasting.from_s = segment_time_s(part_of, (double)part->start_sample);
        burst->spike_db = part->spike_db;
        burst->config = *part_of->config;
    }
    burst->lasting.to_s = segment_time_s(part_of, (double)part->end_sample);
    burst->open = part->continues;
    add_pulses(burst, part, part_of);
    const double worth = add_frames(burst, part, part_of);
    const bool flattened = burst->heard && burst->measures.flattened;
    if (!burst->heard || worth > burst->measures.worth) {
        burst->measures = measures_of(part, part_of, worth);
    }
    burst->measures.flattened |= flattened || part->stages->flattened;
    burst->heard |= part->pulse_count > 0;
}

const frame_sketch *burst_frame_of(const burst_summary *burst, const json_t *record)
{
    const char *coding = text_at(record, "coding");
    const bool differential = burst->config.coding == FOBRX_CODING_DIFF_MANCHESTER;
    const frame_sketch *best = NULL;
    double least_misfit = INFINITY;
    for (const frame_sketch *next = burst->sketches; next < burst->sketches + burst->sketch_count;
         next++) {
        const double ratio = code_unit(&next->code) / number_at(record, "symbol_us");
        if ((!differential && strcmp(fobrx_coding_name(next->code.coding), coding) != 0) ||
            fmax(ratio, 1 / ratio) > SAME_CLOCK_RATIO) {
            continue;
        }
        /* One symbol more may be a sync. A frame between two others shows the most context. */
        const double misfit = fabs((double)(next->count * code_symbol_bits(&next->code)) - 0.5 -
                                   number_at(record, "nbits")) +
                              0.1 * !isfinite(next->context.before_us[0]) +
                              0.1 * !isfinite(next->context.after_us[0]);
        if (misfit < least_misfit) {
            least_misfit = misfit;
            best = next;
        }
    }
    return best;
}

static bool prolong(json_t *earlier, const json_t *record)
{
    const double repeats = number_at(earlier, "repeats") + number_at(record, "repeats");
    const double duration_s =
        number_at(record, "time") + number_at(record, "duration") - number_at(earlier, "time");
    return json_object_set_new(earlier, "repeats", json_rounded(repeats, 0)) == 0 &&
           json_object_set_new(earlier, "duration", json_rounded(duration_s, 6)) == 0;
}

bool burst_add_record(burst_summary *burst, const json_t *record, bool starts_here)
{
    json_t **list = starts_here ? &burst->records : &burst->earlier_records;
    for (size_t index = json_array_size(*list); flag_at(record, "continued") && index-- > 0;) {
        json_t *earlier = json_array_get(*list, index);
        if (strcmp(text_at(earlier, "bits"), text_at(record, "bits")) == 0) {
            return prolong(earlier, record);
        }
    }
    if (json_array_size(*list) >= MOST_BURST_RECORDS) {
        burst->unlisted_records += starts_here;
        return true;
    }
    *list = *list ? *list : json_array();
    return json_array_append_new(*list, json_deep_copy(record)) == 0;
}

const json_t *burst_main_record(const burst_summary *burst)
{
    const json_t *list = burst->records ? burst->records : burst->earlier_records;
    const json_t *best = NULL;
    double most_bits = 0;
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *record = json_array_get(list, index);
        const double bits = number_at(record, "nbits") * number_at(record, "repeats");
        if (bits > most_bits) {
            most_bits = bits;
            best = record;
        }
    }
    return best;
}

void burst_free(burst_summary *burst)
{
    if (burst) {
        json_decref(burst->records);
        json_decref(burst->earlier_records);
        free(burst->view);
        free(burst);
    }
}
