#include "inspect/inspection.h"

#include <stdlib.h>

#include "inspect/values.h"

/* The spectrogram shows what was on the air around a close zoom. */
static const double SHORTEST_OVERVIEW_S = 1;

time_range inspection_overview_range(const inspection *seen)
{
    const time_range range = seen->wanted.range;
    const double margin_s = fmax(SHORTEST_OVERVIEW_S - range_length_s(range), 0) / 2;
    return (time_range){fmax(range.from_s - margin_s, 0), range.to_s + margin_s};
}

void inspection_add_tile(inspection *seen, const tap_tile *tile, const segment *part_of)
{
    background_add(&seen->air, tile);
    const double start = (double)tile->start_sample;
    const time_range lasting = {segment_time_s(part_of, start),
                                segment_time_s(part_of, start + (double)tile->sample_count)};
    if (seen->wanted.picture && ranges_overlap(lasting, inspection_overview_range(seen))) {
        spectrogram_add(&seen->overview, tile, part_of);
    }
}

/* A burst's number is certain only once it has settled, so several may be traced for a while. */
static bool may_be_shown(const inspection *seen, const burst_summary *burst)
{
    const uint64_t number = seen->wanted.burst;

    return seen->wanted.picture && ranges_overlap(burst->lasting, seen->wanted.range) &&
           (number == 0 || number > seen->queue.given_out);
}

void inspection_add_part(inspection *seen, const tap_burst *part, const segment *part_of)
{
    burst_summary *burst = queue_burst_of(&seen->queue, part->id);
    if (!burst) {
        seen->out_of_memory = true;
        return;
    }
    burst_add_part(burst, part, part_of);
    if (seen->wanted.why) {
        seen->out_of_memory |= !why_add_frames(&burst->why, seen->wanted.why, part->stages,
                                               part_of->config->sample_rate_hz);
    }
    if (may_be_shown(seen, burst) && (part->pulse_count > 0 || !part->continues)) {
        const time_range *range = &seen->wanted.range;
        const bool zoomed = range->from_s > 0 || isfinite(range->to_s);
        burst->view = burst->view ? burst->view : calloc(1, sizeof *burst->view);
        seen->out_of_memory |=
            !burst->view || !trace_add_part(burst->view, part, part_of, zoomed ? range : NULL);
    }
    inspection_settle(seen, -INFINITY); /* makes room if the queue is full */
}

void inspection_add_record(inspection *seen, const json_t *record, const record_origins *origins)
{
    seen->out_of_memory |= !record || !queue_add_record(&seen->queue, record, origins);
}

burst_box inspection_box_of(const inspection *seen, const burst_summary *burst)
{
    return (burst_box){.number = burst->number,
                       .lasting = burst->lasting,
                       .offset_hz = burst->measures.offset_hz + burst->config.center_freq_hz -
                                    seen->overview.center_hz,
                       .bandwidth_hz = burst->measures.bandwidth_hz,
                       .decoded = burst_main_record(burst) != NULL};
}

/* Pulse input has no SNR, so there the most bits count. */
static double strength(const burst_summary *burst)
{
    const json_t *record = burst_main_record(burst);
    if (!isnan(burst->measures.snr_db)) {
        return burst->measures.snr_db;
    }
    return record ? number_at(record, "nbits") * number_at(record, "repeats")
                  : (double)burst->pulses.count;
}

static bool shows_better(const burst_summary *burst, const burst_summary *so_far)
{
    if (!burst->view || burst->view->column_s == 0) {
        return false;
    }
    if (so_far && !burst->records == !so_far->records) {
        return strength(burst) > strength(so_far);
    }
    return !so_far || burst->records;
}

static void keep_box(inspection *seen, const burst_summary *burst)
{
    if (!seen->wanted.picture || !ranges_overlap(burst->lasting, inspection_overview_range(seen))) {
        return;
    }
    if (seen->box_count < MOST_BOXES) {
        seen->boxes[seen->box_count++] = inspection_box_of(seen, burst);
    } else {
        seen->lost_boxes = true;
    }
}

static void list_burst(inspection *seen, const burst_summary *burst)
{
    json_t *object = burst_to_json(burst, seen->file);
    if (object && seen->wanted.why) {
        seen->out_of_memory |=
            json_object_set_new(object, "why",
                                why_to_json(&burst->why, seen->wanted.why, burst->records)) != 0;
    }
    if (object && seen->wanted.earlier_records && !burst->records && burst->earlier_records) {
        seen->out_of_memory |= json_object_set(object, "records", burst->earlier_records) != 0;
    }
    if (object) {
        seen->on_burst(object, seen->user);
        seen->listed++;
    }
    seen->out_of_memory |= !object;
    json_decref(object);
}

void inspection_settle(inspection *seen, double settled_s)
{
    for (burst_summary *burst; (burst = queue_take(&seen->queue, settled_s));) {
        keep_box(seen, burst);
        const bool wanted = ranges_overlap(burst->lasting, seen->wanted.range) &&
                            (seen->wanted.burst == 0 || seen->wanted.burst == burst->number);
        if (wanted) {
            list_burst(seen, burst);
        }
        if (wanted && shows_better(burst, seen->shown)) {
            trace_number_symbols(&burst->view->symbols,
                                 burst->records ? burst->records : burst->earlier_records);
            burst_free(seen->shown);
            seen->shown = burst;
        } else {
            burst_free(burst);
        }
    }
}

void inspection_free(inspection *seen)
{
    for (burst_summary *burst; (burst = queue_take(&seen->queue, INFINITY));) {
        burst_free(burst);
    }
    burst_free(seen->shown);
    free(seen);
}
