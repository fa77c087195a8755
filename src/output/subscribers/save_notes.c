#include "output/subscribers/save_notes.h"

#include <math.h>
#include <stdlib.h>

typedef struct save_note {
    struct save_note *next;
    uint64_t start;
    uint64_t end;
    json_t *fields;
} save_note;

/* Takes over `fields`, which is null if memory ran out. */
static bool insert(save_notes *notes, uint64_t start, uint64_t end, json_t *fields)
{
    save_note *note = fields ? malloc(sizeof *note) : NULL;
    if (!note) {
        json_decref(fields);
        return false;
    }
    save_note **place = &notes->first;
    while (*place && (*place)->start <= start) {
        place = &(*place)->next;
    }
    *note = (save_note){*place, start, end, fields};
    *place = note;
    return true;
}

/* Viewers draw this as a labelled box on the spectrogram. */
static json_t *labelled_band(const save_notes *notes, json_t *label, double offset_hz,
                             double half_width_hz)
{
    if (!isfinite(offset_hz + half_width_hz)) {
        return json_pack("{so}", "core:label", label);
    }
    double middle_hz = notes->center_freq_hz + offset_hz;
    return json_pack("{so sf sf}", "core:label", label, "core:freq_lower_edge",
                     round(middle_hz - half_width_hz), "core:freq_upper_edge",
                     round(middle_hz + half_width_hz));
}

bool notes_add_record(save_notes *notes, const fobrx_record *record, const record_origin *origin)
{
    json_t *json = record_to_json(record, origin);
    if (!json) {
        return false;
    }
    json_t *label = record->reading_count > 0 ? json_sprintf("%s %s", record->readings[0]->protocol,
                                                             record->readings[0]->code)
                                              : json_incref(json_object_get(json, "hex"));
    double deviation_hz = record->modulation == FOBRX_MODULATION_FSK ? record->deviation_hz : 0;
    json_t *fields =
        labelled_band(notes, label, record->offset_hz, deviation_hz + 1e6 / record->symbol_us);
    if (json_object_set_new(fields, "fobrx:record", json) != 0) {
        json_decref(fields);
        return false;
    }
    uint64_t count = (uint64_t)llround(record->duration_s * notes->sample_rate_hz);
    return insert(notes, record->start_sample, record->start_sample + count, fields);
}

bool notes_add_undecoded(save_notes *notes, const tap_burst *burst)
{
    return insert(notes, burst->start_sample, burst->end_sample,
                  labelled_band(notes, json_string("not decoded"), burst->offset_hz,
                                burst->bandwidth_hz / 2));
}

int notes_release(save_notes *notes, sigmf_writer *writer, uint64_t start_limit, uint64_t end_limit)
{
    int error = 0;
    while (notes->first && notes->first->start < start_limit && notes->first->end <= end_limit) {
        save_note *note = notes->first;
        if (writer && !error) {
            error = sigmf_annotate(writer, notes->stream_offset + note->start,
                                   notes->stream_offset + note->end, note->fields);
        }
        notes->first = note->next;
        json_decref(note->fields);
        free(note);
    }
    return error;
}
