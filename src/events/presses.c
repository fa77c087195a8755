#include "events/presses.h"

#include <stdlib.h>
#include <string.h>

#include "events/offer.h"
#include "events/record_values.h"
#include "support/numeric.h"

#define HOLD_S 1.0

/* A silence this long ends a press. Taps half a second apart leave more, lost frames less. */
#define TAP_PAUSE_S 0.25
/* A press that has outlasted any tap may lose more. */
#define LONGEST_TAP_S 0.6
#define HELD_PAUSE_S 0.4

/* One record in ten under this has a wrong bit. */
#define SURE_CONFIDENCE 0.9
#define PROVISIONAL_CONFIDENCE 0.99
#define UNKNOWN_CONFIDENCE 0.9995
#define PROVISIONAL_SNR_DB 15.0

/* Codes sent in turn share a carrier and a level. */
#define SAME_CARRIER_HZ 15e3
#define SAME_LEVEL_DB 10.0
/* A reading of no make may be a sideband's or one FSK tone's, which lie further out. */
#define SAME_SIGNAL_HZ 50e3

/* A carrier must follow on this closely, and can stand in for frames this long. */
#define CARRIER_BREAK_S 0.2
#define LONGEST_DAMAGE_S 1.0

enum {
    MOST_PRESSES = 128 /* that wait for their final records */
};

/* In this order. */
typedef enum {
    PRESS_UNTOLD, /* a later code may yet name it */
    PRESS_DOWN,
    PRESS_HELD,
    PRESS_RELEASED /* kept, so that its late records start no other */
} press_stage;

/* Also describes a single record. */
typedef struct {
    press_stage stage;
    double start_s;
    double end_s;
    double carrier_end_s;
    const named_button *named;
    json_t *match;
    transmitter_id transmitter;
    bool has_make;
    bool rolling;
    bool broken_off;
    double offset_hz;
    double freq_hz;
    double level_dbfs;
    double snr_db;
} press;

struct press_tracker {
    const remote_list *remotes;
    const fobrx_makes *makes;
    event_callback on_event;
    void *user;
    size_t count;
    press presses[MOST_PRESSES]; /* in the order in which they were first heard */
};

press_tracker *presses_create(const remote_list *remotes, const fobrx_makes *makes,
                              event_callback on_event, void *user)
{
    press_tracker *self = calloc(1, sizeof *self);
    if (self) {
        self->remotes = remotes;
        self->makes = makes;
        self->on_event = on_event;
        self->user = user;
    }
    return self;
}

void presses_destroy(press_tracker *self)
{
    for (size_t i = 0; self && i < self->count; i++) {
        json_decref(self->presses[i].match);
    }
    free(self);
}

static void tell(const press_tracker *self, const press *subject, event_type type, double held_s)
{
    self->on_event(&(button_event){.type = type,
                                   .time_s = subject->start_s + held_s,
                                   .held_s = held_s,
                                   .named = subject->named,
                                   .match = subject->match,
                                   .why_no_match = offer_obstacle(subject->match, self->makes),
                                   .snr_db = subject->snr_db,
                                   .freq_hz = subject->freq_hz,
                                   .level_dbfs = subject->level_dbfs,
                                   .transmitter = &subject->transmitter},
                   self->user);
}

static double length_s(const press *subject)
{
    return subject->end_s - subject->start_s;
}

static void advance(press_tracker *self, press *subject, bool ended)
{
    const bool held = length_s(subject) >= HOLD_S;
    const bool name_is_final = subject->named || self->remotes->rule_count == 0 || held || ended;
    if (subject->stage == PRESS_UNTOLD && name_is_final) {
        subject->stage = PRESS_DOWN;
        tell(self, subject, EVENT_PRESS, 0);
    }
    if (subject->stage == PRESS_DOWN && held) {
        subject->stage = PRESS_HELD;
        tell(self, subject, EVENT_HOLD, HOLD_S);
    }
    if (subject->stage != PRESS_RELEASED && ended) {
        subject->stage = PRESS_RELEASED;
        tell(self, subject, EVENT_RELEASE, length_s(subject));
    }
}

static void forget(press_tracker *self, size_t index)
{
    press *subject = &self->presses[index];
    advance(self, subject, true);
    json_decref(subject->match);
    memmove(subject, subject + 1, (--self->count - index) * sizeof *subject);
}

static double pause_s(const press *subject)
{
    return length_s(subject) > LONGEST_TAP_S ? HELD_PAUSE_S : TAP_PAUSE_S;
}

static bool meets_in_time(const press *subject, const press *heard)
{
    return heard->start_s < subject->carrier_end_s + pause_s(subject) &&
           subject->start_s < heard->end_s + pause_s(heard);
}

static bool is_same_button(const press *subject, const press *heard)
{
    return subject->named && heard->named ? subject->named == heard->named
                                          : json_equal(subject->match, heard->match);
}

/* A measure that is unknown sets nothing apart. */
static bool is_another_code_of(const press *subject, const press *heard)
{
    const bool told_apart = heard->named && (subject->named || subject->stage != PRESS_UNTOLD);
    const double reach_hz = subject->has_make && heard->has_make ? SAME_CARRIER_HZ : SAME_SIGNAL_HZ;
    return !told_apart && !(subject->rolling && heard->rolling) &&
           !(subject->broken_off && heard->start_s >= subject->end_s) &&
           !(fabs(subject->offset_hz - heard->offset_hz) > reach_hz) &&
           !(fabs(subject->level_dbfs - heard->level_dbfs) > SAME_LEVEL_DB);
}

/* The latest that `heard` could be a part of. */
static press *find(press_tracker *self, const press *heard,
                   bool (*belongs)(const press *subject, const press *heard))
{
    for (size_t i = self->count; i-- > 0;) {
        if (meets_in_time(&self->presses[i], heard) && belongs(&self->presses[i], heard)) {
            return &self->presses[i];
        }
    }
    return NULL;
}

static void extend(press_tracker *self, press *subject, const press *heard)
{
    if (subject->stage == PRESS_UNTOLD && heard->named) {
        subject->named = heard->named;
        subject->transmitter = heard->transmitter;
        json_decref(subject->match);
        subject->match = json_incref(heard->match);
    }
    /* A short look at the burst's first frame can put its level far too low. */
    if (is_same_button(subject, heard)) {
        subject->level_dbfs = fmax(subject->level_dbfs, heard->level_dbfs);
    }
    subject->start_s = fmin(subject->start_s, heard->start_s);
    subject->end_s = fmax(subject->end_s, heard->end_s);
    subject->carrier_end_s = fmax(subject->carrier_end_s, heard->end_s);
    advance(self, subject, false);
}

static void begin(press_tracker *self, const press *heard)
{
    /* A button comes up before it goes down again, though its final record may be yet to come. */
    for (press *earlier = self->presses; earlier < self->presses + self->count; earlier++) {
        if (earlier->end_s < heard->start_s && is_same_button(earlier, heard)) {
            advance(self, earlier, true);
        }
    }
    if (self->count == MOST_PRESSES) {
        forget(self, 0);
    }
    press *added = &self->presses[self->count++];
    *added = *heard;
    json_incref(added->match);
    advance(self, added, false);
}

/* Measures count as they are printed, so that a record shows why it gave an event or none. */
static double as_printed(double measure, double steps_in_one)
{
    return isfinite(measure) ? round(measure * steps_in_one) / steps_in_one : NAN;
}

static bool is_sure(const fobrx_record *record, const naming_rule *rule, bool provisional)
{
    /* Some chips send other data in place of their checksum, and a match can say so. */
    const fobrx_reading *reading = record_reading(record);
    if (reading && reading->check == FOBRX_CHECK_FAILED &&
        !(rule && document_find(rule->match, "check"))) {
        return false;
    }
    const double confidence = as_printed(record->confidence, 1e3);
    if (!provisional) {
        return confidence >= SURE_CONFIDENCE;
    }
    /* Part of a frame can pass for a whole one, unless a name or a make bears it out. */
    return confidence >= (rule || reading ? PROVISIONAL_CONFIDENCE : UNKNOWN_CONFIDENCE) &&
           !(as_printed(record->snr_db, 10) < PROVISIONAL_SNR_DB);
}

record_fate presses_take_record(press_tracker *self, const fobrx_record *record, bool provisional)
{
    const naming_rule *rule = remotes_find(self->remotes, record);
    const fobrx_reading *reading = record_reading(record);
    const double start_s = as_printed(record->time_s, 1e6);
    const double end_s = start_s + as_printed(record->duration_s, 1e6);
    const press heard = {.stage = PRESS_UNTOLD,
                         .start_s = start_s,
                         .end_s = end_s,
                         .carrier_end_s = end_s,
                         .named = rule ? rule->named : NULL,
                         .match = offer_keys(record, self->makes),
                         .transmitter = transmitter_of(record),
                         .has_make = reading != NULL,
                         .rolling = reading && reading->rolling,
                         .offset_hz = as_printed(record->offset_hz, 1),
                         .freq_hz = as_printed(record->freq_hz, 1),
                         .level_dbfs = as_printed(record->level_dbfs, 10),
                         .snr_db = as_printed(record->snr_db, 10)};
    if (!heard.match) {
        return RECORD_NO_MEMORY;
    }
    /* The very code of a press that is under way needs no more proof. */
    press *subject = find(self, &heard, is_same_button);
    const bool sure = is_sure(record, rule, provisional);
    if (subject && heard.named && !subject->named) {
        /* A match of other keys than the suggested ones named this record, and not the first. */
        subject = sure && subject->stage == PRESS_UNTOLD ? subject : NULL;
    }
    if (!subject && sure) {
        subject = find(self, &heard, is_another_code_of);
    }
    if (subject) {
        extend(self, subject, &heard);
    } else if (sure) {
        begin(self, &heard);
    }
    json_decref(heard.match);
    return subject || sure || !is_sure(record, rule, false) ? RECORD_TAKEN : RECORD_PUT_OFF;
}

void presses_take_carrier(press_tracker *self, double start_s, double end_s, double offset_hz)
{
    for (press *subject = self->presses; subject < self->presses + self->count; subject++) {
        if (fabs(offset_hz - subject->offset_hz) < SAME_CARRIER_HZ &&
            start_s < subject->carrier_end_s + CARRIER_BREAK_S) {
            subject->carrier_end_s =
                fmax(subject->carrier_end_s, fmin(end_s, subject->end_s + LONGEST_DAMAGE_S));
        }
    }
}

void presses_take_break(press_tracker *self)
{
    for (size_t i = 0; i < self->count; i++) {
        self->presses[i].broken_off = true;
    }
}

void presses_settle(press_tracker *self, double settled_s)
{
    for (size_t i = 0; i < self->count;) {
        if (settled_s >= self->presses[i].carrier_end_s + pause_s(&self->presses[i])) {
            forget(self, i);
        } else {
            i++;
        }
    }
}

bool presses_any_down(const press_tracker *self)
{
    return self->count > 0;
}
