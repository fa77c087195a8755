#include "output/pulses/transmission.h"

#include <stdlib.h>
#include <string.h>

#include "linecode/tuning.h"
#include "output/pulses/unfold.h"
#include "receiver/origins.h"
#include "support/numeric.h"

/* The SNR in the bandwidth of one symbol from which slicing has each quality. */
#define ROUGH_SNR_DB 16.0
#define CLEAR_SNR_DB 22.0
/* Under this SNR, pulses that are so much too thin are the slicer's doing, and only rough. */
#define UNBIASED_SNR_DB 28.0
#define THINNED_UNITS 0.25
/* Spelt out again, a wrong bit looks as clean as a right one and repeats, and many sensors have no
 * checksum to catch it. */
#define SURE_CONFIDENCE 0.95
/* No sensor sends for longer. A held button is handed on in parts, as its records are. */
#define LONGEST_WAIT_S 3.0

enum {
    MOST_BYTES = 16 << 20 /* beyond that the oldest is handed on without waiting for its records */
};

static size_t size_of(const burst_piece *piece)
{
    return sizeof *piece + piece->cell_count * sizeof(float) +
           piece->sliced.room * sizeof(interval);
}

static transmission **link_to_burst(transmission_list *self, uint64_t burst_id)
{
    transmission **link = &self->first;
    for (; *link; link = &(*link)->next) {
        for (const burst_piece *piece = (*link)->pieces; piece; piece = piece->next) {
            if (piece->burst_id == burst_id) {
                return link;
            }
        }
    }
    return link;
}

static size_t cell_at(const soft_levels *levels, uint64_t sample)
{
    const double cell = ((double)sample - levels->first_sample) / levels->cell_samples;
    return (size_t)CLAMPED(round(cell), 0, (double)levels->count);
}

/* Windows overlap, so the levels are cut where one part hands over to the next. */
static burst_piece *copy_levels(const tap_burst *part, const soft_levels *levels,
                                const pipeline *run)
{
    const bool has_levels =
        levels->count > 0 && levels->nats && run->active.input != FOBRX_INPUT_PULSES;
    const size_t first = has_levels && part->continued ? cell_at(levels, part->start_sample) : 0;
    const size_t end = !has_levels       ? 0
                       : part->continues ? cell_at(levels, part->end_sample)
                                         : levels->count;
    burst_piece *piece = calloc(1, sizeof *piece + (end - first) * sizeof(float));
    if (!piece) {
        return NULL;
    }
    if (end > first) {
        memcpy(piece->nats, levels->nats + first, (end - first) * sizeof(float));
        piece->cell_count = end - first;
        piece->first_cell_s = pipeline_time_s(run, levels_sample(levels, (double)first));
        piece->cell_s = levels->cell_samples / run->active.sample_rate_hz;
    }
    return piece;
}

static bool is_thinned(const tap_burst *part)
{
    const frame_list *found = &part->stages->frames;
    return part->snr_db < UNBIASED_SNR_DB && found->count > 0 &&
           code_bias_units(&found->frames[0].code) < -THINNED_UNITS;
}

static burst_piece *create_piece(const tap_burst *part, const pipeline *run)
{
    const soft_levels *levels = &part->stages->demod.levels;
    if (part->is_folded) {
        const soft_levels unfolded = unfolded_levels(part, run->active.sample_rate_hz);
        burst_piece *piece = unfolded.nats ? copy_levels(part, &unfolded, run) : NULL;
        free(unfolded.nats);
        return piece;
    }
    burst_piece *piece = copy_levels(part, levels, run);
    if (piece && run->active.input == FOBRX_INPUT_PULSES) {
        piece->quality = SLICED_CLEAR;
    } else if (piece && levels_snr(levels) >= CLEAR_SNR && part->snr_db >= ROUGH_SNR_DB) {
        piece->quality =
            part->snr_db >= CLEAR_SNR_DB && !is_thinned(part) ? SLICED_CLEAR : SLICED_ROUGH;
    }
    return piece;
}

static void free_pieces(transmission_list *self, burst_piece *piece)
{
    while (piece) {
        burst_piece *next = piece->next;
        self->bytes -= size_of(piece);
        train_free(&piece->sliced);
        free(piece);
        piece = next;
    }
}

static void free_frame(repeated_frame *sent)
{
    train_free(&sent->shape.pulses);
    train_free(&sent->repeats);
    free(sent);
}

static void hand_on(transmission_list *self, transmission **link)
{
    transmission *whole = *link;
    self->on_whole(whole, self->user);
    *link = whole->next;
    free_pieces(self, whole->pieces);
    while (whole->frames) {
        repeated_frame *sent = whole->frames;
        whole->frames = sent->next;
        free_frame(sent);
    }
    free(whole);
}

static burst_piece **end_of_pieces(transmission *whole)
{
    burst_piece **link = &whole->pieces;
    while (*link) {
        link = &(*link)->next;
    }
    return link;
}

bool transmissions_take_part(transmission_list *self, const tap_burst *part, const pipeline *run)
{
    while (self->bytes > MOST_BYTES) {
        hand_on(self, &self->first);
    }
    transmission **link = link_to_burst(self, part->id);
    burst_piece *piece = create_piece(part, run);
    if (!piece || (!*link && !(*link = calloc(1, sizeof **link)))) {
        free(piece);
        return false;
    }
    const double center_hz = run->active.center_freq_hz;
    const double power = part->stages->settled_power;
    piece->burst_id = part->id;
    piece->when = (interval){pipeline_time_s(run, (double)part->start_sample),
                             pipeline_time_s(run, (double)part->end_sample)};
    piece->is_sampled = run->active.input != FOBRX_INPUT_PULSES;
    piece->has_frames = part->verdict == VERDICT_DECODED;
    piece->modulation = part->modulation;
    piece->carrier_hz =
        center_hz > 0 ? center_hz + (isnan(part->offset_hz) ? 0 : part->offset_hz) : 0;
    piece->deviation_hz = part->deviation_hz;
    piece->level_dbfs = power > 0 ? power_db(power) : NAN;
    piece->snr_db = part->snr_db;
    for (size_t at = 0; at < part->pulse_count; at++) {
        train_add(&piece->sliced, (interval){pipeline_time_s(run, part->pulses[at].start_sample),
                                             pipeline_time_s(run, part->pulses[at].end_sample)});
    }
    *end_of_pieces(*link) = piece;
    self->bytes += size_of(piece);
    return !piece->sliced.failed;
}

/* Moves all of `*link` into `whole`. */
static void absorb(transmission *whole, transmission **link)
{
    transmission *other = *link;
    repeated_frame **last = &whole->frames;
    while (*last) {
        last = &(*last)->next;
    }
    *last = other->frames;
    *end_of_pieces(whole) = other->pieces;
    *link = other->next;
    free(other);
}

/* Takes over the shape. A held button's later records add to the frame of its first. */
static repeated_frame *frame_for(transmission *whole, frame_shape shape)
{
    repeated_frame **link = &whole->frames;
    while (*link && !shapes_agree(&(*link)->shape, &shape)) {
        link = &(*link)->next;
    }
    if (!*link && (*link = calloc(1, sizeof **link))) {
        (*link)->shape = shape;
    } else {
        train_free(&shape.pulses);
    }
    return *link;
}

bool transmissions_take_record(transmission_list *self, const fobrx_record *record,
                               const pipeline *run)
{
    const record_origins *origins = receiver_record_origins(run->receiver);
    transmission *whole = NULL;
    for (size_t at = 0; at < origins->repeat_count; at++) {
        transmission **link =
            link_to_burst(self, pipeline_burst_id(run, origins->repeats[at].burst_id));
        if (!whole) {
            whole = *link;
        } else if (*link && *link != whole) {
            absorb(whole, link);
        }
    }
    if (!whole) {
        return true;
    }
    frame_shape shape = shape_of_message(origins->sent);
    if (shape.pulses.count == 0 || shape.pulses.failed) {
        const bool failed = shape.pulses.failed;
        train_free(&shape.pulses);
        return !failed;
    }
    repeated_frame *sent = frame_for(whole, shape);
    for (size_t at = 0; sent && record->confidence >= SURE_CONFIDENCE && at < origins->repeat_count;
         at++) {
        train_add(&sent->repeats,
                  (interval){pipeline_time_s(run, origins->repeats[at].start_sample),
                             pipeline_time_s(run, origins->repeats[at].end_sample)});
    }
    return sent && !sent->repeats.failed;
}

void transmissions_take_drop(transmission_list *self, const tap_drop *drop)
{
    const transmission *whole = *link_to_burst(self, drop->burst_id);
    for (burst_piece *piece = whole ? whole->pieces : NULL; piece; piece = piece->next) {
        piece->is_withheld |= !drop->is_copy;
    }
}

interval transmission_extent(const transmission *whole)
{
    interval extent = {INFINITY, -INFINITY};
    for (const burst_piece *piece = whole->pieces; piece; piece = piece->next) {
        extent = (interval){fmin(extent.start_s, piece->when.start_s),
                            fmax(extent.end_s, piece->when.end_s)};
    }
    return extent;
}

/* Pieces end between frames, so the cut spoils none. */
static void hand_on_settled_pieces(transmission_list *self, transmission *whole, double settled_s)
{
    transmission head = {.frames = whole->frames};
    for (burst_piece **link = &whole->pieces; *link;) {
        burst_piece *piece = *link;
        if (piece->when.end_s < settled_s) {
            *link = piece->next;
            piece->next = NULL;
            *end_of_pieces(&head) = piece;
        } else {
            link = &piece->next;
        }
    }
    if (!head.pieces) {
        return;
    }
    self->on_whole(&head, self->user);
    const double cut_s = transmission_extent(&head).end_s;
    free_pieces(self, head.pieces);
    for (repeated_frame **link = &whole->frames; *link;) {
        repeated_frame *sent = *link;
        train_drop_before(&sent->repeats, cut_s - shape_length_s(&sent->shape) / 2);
        if (sent->repeats.count > 0) {
            link = &sent->next;
        } else {
            *link = sent->next;
            free_frame(sent);
        }
    }
}

void transmissions_settle(transmission_list *self, double settled_s)
{
    for (transmission **link = &self->first; *link;) {
        const interval extent = transmission_extent(*link);
        if (settled_s > extent.end_s) {
            hand_on(self, link);
            continue;
        }
        if (settled_s - extent.start_s > LONGEST_WAIT_S) {
            hand_on_settled_pieces(self, *link, fmin(settled_s, extent.end_s));
        }
        link = &(*link)->next;
    }
}
