/* A make's fields count in its own bits, after steps that may invert, reorder, pair or chain those
 * on the air. Rather than undo each kind of step, this perturbs: it changes one symbol, runs the
 * steps, and sees which of the make's bits is the first to move. */
#include "inspect/field_places.h"

#include <string.h>

#include "inspect/values.h"
#include "makes/match.h"
#include "receiver/report.h"
#include "support/numeric.h"

enum {
    /* A code of pairs or words allows no single change, so a second is tried this near. */
    PARTNER_REACH = 7
};

typedef struct {
    const held_reading *held;
    sighting seen;
    uint8_t *symbols; /* those of `seen` */
    size_t sync_end;
} probe;

static bool holds_place(bit_choice chosen, size_t place)
{
    for (size_t at = 0; at < chosen.count; at++) {
        if (chosen.places[at] == place) {
            return true;
        }
    }
    return false;
}

static bool was_read(const held_reading *held, const field_rule *rule)
{
    bool was = false;
    for (size_t at = 0; at < held->fields.count; at++) {
        was |= strcmp(held->fields.fields[at].name, rule->name) == 0;
    }
    return was && field_applies(rule, &held->frame.plain);
}

/* Where fields overlap, the first in the make's file. */
static const char *field_at(const held_reading *held, size_t place)
{
    const make *kind = held->frame.kind;
    for (const field_rule *rule = kind->fields; rule; rule = rule->next) {
        if (holds_place(rule->bits, place) && was_read(held, rule)) {
            return rule->name;
        }
    }
    for (const check_rule *rule = kind->checks; rule; rule = rule->next) {
        if (holds_place(rule->at, place) && check_applies(rule, &held->frame.plain)) {
            return "check";
        }
    }
    return NULL;
}

/* Changes two symbols, or one if they are the same. The first of the make's bits that differs then,
 * or SIZE_MAX if the steps refuse the frame or find their data elsewhere in it. */
static size_t moved_place(const probe *self, size_t one, size_t other)
{
    const uint8_t were[] = {self->symbols[one], self->symbols[other]};
    self->symbols[one] = (uint8_t)((were[0] + 1U) % self->seen.code->symbol_count);
    self->symbols[other] = (uint8_t)((were[1] + 1U) % self->seen.code->symbol_count);
    match found;
    const match_outcome outcome = match_make(self->held->frame.kind, &self->seen, &found);
    self->symbols[one] = were[0];
    self->symbols[other] = were[1];
    const bit_string *plain = &self->held->frame.plain;
    if (outcome < MATCH_WRONG_FIXED_BITS || found.plain.count != plain->count ||
        found.sync_end != self->sync_end) {
        return SIZE_MAX;
    }
    size_t place = 0;
    while (place < plain->count && found.plain.at[place] == plain->at[place]) {
        place++;
    }
    return place;
}

static const char *field_of_symbol(const probe *self, size_t at)
{
    if (at < self->sync_end) {
        return NULL;
    }
    size_t place = moved_place(self, at, at);
    for (size_t step = 1; place == SIZE_MAX && step <= PARTNER_REACH; step++) {
        /* A partner that can change alone is of another word, and would move its own bit. */
        const size_t partners[] = {at + step, at - step};
        for (size_t side = 0; place == SIZE_MAX && side < COUNT_OF(partners); side++) {
            const size_t other = partners[side];
            if (other < self->seen.count && moved_place(self, other, other) == SIZE_MAX) {
                place = moved_place(self, at, other);
            }
        }
    }
    return place == SIZE_MAX ? NULL : field_at(self->held, place);
}

json_t *field_places_to_json(const message *sent, const fobrx_config *config)
{
    uint8_t symbols[FOBRX_MAX_FRAME_BITS];
    naming named;
    report_read_message(config, sent, symbols, &named);
    json_t *places = json_array();
    const make *kind = named.count > 0 ? named.held[0].frame.kind : NULL;
    /* In these kinds of make one change can shift or turn all the other bits. */
    if (!kind || kind->cyclic || kind->square_periods || kind->runs_as_levels) {
        return places;
    }
    const sighting seen = sight_message(sent, symbols, config->sample_rate_hz);
    match unchanged;
    match_make(kind, &seen, &unchanged);
    const probe self = {named.held, seen, symbols, unchanged.sync_end};
    const char *current = NULL;
    for (size_t at = 0, first = 0; at <= named.bit_count; at++) {
        const char *name =
            at < named.bit_count ? field_of_symbol(&self, named.first_bit + at) : NULL;
        if (name && current && strcmp(name, current) == 0) {
            continue;
        }
        if (current) {
            places =
                appended(places, json_pack("{ss sI sI}", "name", current, "first",
                                           (json_int_t)first, "count", (json_int_t)(at - first)));
        }
        current = name;
        first = at;
    }
    return places;
}
