#include "events/presses.h"

#include <stdlib.h>
#include <string.h>

#include "events/doubt.h"
#include "events/offer.h"
#include "events/record_values.h"
#include "support/numeric.h"

#define HOLD_S 1.0

/* A silence this long ends a press. Taps half a second apart leave more, lost frames less. */
#define TAP_PAUSE_S 0.25
/* A press that has outlasted any tap may lose more. */
#define LONGEST_TAP_S 0.6
#define HELD_PAUSE_S 0.4

/* Codes sent in turn share a carrier and a level. */
#define SAME_CARRIER_HZ 15e3
#define SAME_LEVEL_DB 10.0
/* A reading of no make may be a sideband's or one FSK tone's, which lie further out. */
#define SAME_SIGNAL_HZ 50e3

/* Real closing codes repeat too, up to six times, but they follow on within 45 ms. So a new button
 * is a code that comes after a longer silence, and repeats. */
#define NEW_BUTTON_PAUSE_S 0.07

/* A carrier must follow on this closely, and can stand in for frames this long. */
#define CARRIER_BREAK_S 0.2
#define LONGEST_DAMAGE_S 1.0

enum {
    MOST_PRESSES = 128, /* that wait for their final records */
    RECENT_CARRIERS = 16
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
    double carrier_start_s, carrier_end_s;
    const named_button *named;
    bool is_muted; /* it gives no events, and takes in the other codes of its transmission */
    json_t *match;
    json_t *as_sensor;
    transmitter_id transmitter;
    bool has_make;
    bool rolling;
    bool has_repeated;
    bool awaits_repeat; /* without one it is a stray frame of the press before, and is never told */
    bool is_provisional; /* as its latest record is: its end may yet move */
    bool broken_off;
    bool predates_names; /* its records are its own, whatever they are called now */
    double offset_hz;
    double freq_hz;
    double level_dbfs;
    double snr_db;
} press;

typedef struct {
    double start_s, end_s, offset_hz;
} carrier;

struct press_tracker {
    const device_names *names;
    const fobrx_makes *makes;
    event_callback on_event;
    void *user;
    /* A ring: a burst is told of before its records, so before the press that it prolongs. */
    carrier carriers[RECENT_CARRIERS];
    size_t carrier_count;
    size_t count;
    press presses[MOST_PRESSES]; /* in the order in which they were first heard */
};

press_tracker *presses_create(const device_names *names, const fobrx_makes *makes,
                              event_callback on_event, void *user)
{
    press_tracker *self = calloc(1, sizeof *self);
    if (self) {
        self->names = names;
        self->makes = makes;
        self->on_event = on_event;
        self->user = user;
    }
    return self;
}

static void drop_offers(press *subject)
{
    json_decref(subject->match);
    json_decref(subject->as_sensor);
}

void presses_destroy(press_tracker *self)
{
    for (size_t i = 0; self && i < self->count; i++) {
        drop_offers(&self->presses[i]);
    }
    free(self);
}

static void tell(const press_tracker *self, const press *subject, event_type type, double held_s)
{
    if (subject->is_muted) {
        return;
    }
    self->on_event(&(button_event){.type = type,
                                   .time_s = subject->start_s + held_s,
                                   .held_s = held_s,
                                   .named = subject->named,
                                   .match = subject->match,
                                   .why_no_match = offer_obstacle(subject->match, self->makes),
                                   .as_sensor = subject->named ? NULL : subject->as_sensor,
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
    if (subject->awaits_repeat && !subject->has_repeated) {
        return;
    }
    const bool held = length_s(subject) >= HOLD_S;
    const bool name_is_final = subject->named || subject->is_muted ||
                               self->names->remotes.rule_count == 0 || held || ended;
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
    drop_offers(subject);
    memmove(subject, subject + 1, (--self->count - index) * sizeof *subject);
}

void presses_rename(press_tracker *self, const device_names *names, const fobrx_makes *makes)
{
    for (press *subject = self->presses; subject < self->presses + self->count; subject++) {
        const named_button *named =
            subject->named ? remotes_find_button(&names->remotes, subject->named) : NULL;
        if (subject->named && !named) {
            advance(self, subject, true);
        }
        subject->named = named;
        subject->predates_names = subject->stage != PRESS_UNTOLD;
    }
    self->names = names;
    self->makes = makes;
}

static double pause_s(const press *subject)
{
    return length_s(subject) > LONGEST_TAP_S ? HELD_PAUSE_S : TAP_PAUSE_S;
}

static bool meets_in_time(const press *subject, const press *heard)
{
    return heard->carrier_start_s < subject->carrier_end_s + pause_s(subject) &&
           subject->start_s < heard->end_s + pause_s(heard);
}

static bool is_same_button(const press *subject, const press *heard)
{
    if (subject->predates_names && json_equal(subject->match, heard->match)) {
        return true;
    }
    if (subject->is_muted != heard->is_muted) {
        return false;
    }
    return subject->named && heard->named ? subject->named == heard->named
                                          : json_equal(subject->match, heard->match);
}

/* A measure that is unknown sets nothing apart. */
static bool is_another_code_of(const press *subject, const press *heard)
{
    const bool told_apart =
        (heard->named || heard->is_muted) && (subject->named || subject->stage != PRESS_UNTOLD);
    const double reach_hz = subject->has_make && heard->has_make ? SAME_CARRIER_HZ : SAME_SIGNAL_HZ;
    const bool is_stray = subject->awaits_repeat && !subject->has_repeated;
    return !told_apart && !is_stray && !(subject->rolling && heard->rolling) &&
           !(subject->broken_off && heard->start_s >= subject->end_s) &&
           !(fabs(subject->offset_hz - heard->offset_hz) > reach_hz) &&
           !(fabs(subject->level_dbfs - heard->level_dbfs) > SAME_LEVEL_DB);
}

/* A lone frame is too little to be a press apart from what follows it. */
static bool is_next_code_of(const press *subject, const press *heard)
{
    const double silence_s = fmax(heard->start_s - subject->end_s, subject->start_s - heard->end_s);
    return is_another_code_of(subject, heard) &&
           (silence_s < NEW_BUTTON_PAUSE_S || !subject->has_repeated);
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

/* Bursts are not read in order of time, so the silence before a provisional record may yet fill. */
static bool may_prolong_earlier(const press_tracker *self, const press *heard)
{
    bool may = false;
    for (const press *earlier = self->presses; earlier < self->presses + self->count; earlier++) {
        may |= heard->is_provisional && earlier->is_provisional && is_same_button(earlier, heard);
    }
    return may;
}

static bool is_on_carrier(const press *subject, double offset_hz)
{
    return fabs(offset_hz - subject->offset_hz) < SAME_CARRIER_HZ;
}

/* A carrier stands in for a press's damaged frames, up to where another press explains it. */
static void follow_carriers(press_tracker *self)
{
    press *const end = self->presses + self->count;
    const size_t first = self->carrier_count - LESSER(self->carrier_count, (size_t)RECENT_CARRIERS);
    for (press *subject = self->presses; subject < end; subject++) {
        for (size_t i = first; i < self->carrier_count; i++) {
            const carrier *on_air = &self->carriers[i % RECENT_CARRIERS];
            if (is_on_carrier(subject, on_air->offset_hz) &&
                on_air->start_s < subject->carrier_end_s + CARRIER_BREAK_S) {
                subject->carrier_end_s = fmax(
                    subject->carrier_end_s, fmin(on_air->end_s, subject->end_s + LONGEST_DAMAGE_S));
            }
        }
        for (const press *later = self->presses; later < end; later++) {
            if (later->start_s > subject->end_s && later->has_repeated &&
                is_on_carrier(subject, later->offset_hz)) {
                subject->carrier_end_s = fmin(subject->carrier_end_s, later->start_s);
            }
        }
    }
}

/* The same backwards, since a carrier may have moved away while its frames were damaged. */
static double carrier_start_s(const press_tracker *self, const press *heard)
{
    double start_s = heard->start_s;
    for (size_t i = 1; i <= LESSER(self->carrier_count, (size_t)RECENT_CARRIERS); i++) {
        const carrier *on_air = &self->carriers[(self->carrier_count - i) % RECENT_CARRIERS];
        if (is_on_carrier(heard, on_air->offset_hz) && on_air->end_s > start_s - CARRIER_BREAK_S) {
            start_s = fmin(start_s, fmax(on_air->start_s, heard->start_s - LONGEST_DAMAGE_S));
        }
    }
    for (const press *earlier = self->presses; earlier < self->presses + self->count; earlier++) {
        if (earlier->end_s < heard->start_s && earlier->has_repeated &&
            is_on_carrier(heard, earlier->offset_hz)) {
            start_s = fmax(start_s, earlier->end_s);
        }
    }
    return start_s;
}

static void extend(press_tracker *self, press *subject, const press *heard)
{
    subject->is_muted |= subject->stage == PRESS_UNTOLD && heard->is_muted;
    if (subject->stage == PRESS_UNTOLD && heard->named) {
        subject->named = heard->named;
        subject->transmitter = heard->transmitter;
        json_decref(subject->match);
        subject->match = json_incref(heard->match);
    }
    /* A short look at the burst's first frame can put its level far too low. */
    if (is_same_button(subject, heard)) {
        subject->level_dbfs = fmax(subject->level_dbfs, heard->level_dbfs);
        subject->has_repeated |= heard->start_s > subject->start_s + length_s(subject) / 2;
    }
    subject->has_repeated |= heard->has_repeated;
    subject->is_provisional = heard->is_provisional;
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
    json_incref(added->as_sensor);
    advance(self, added, false);
}

record_fate presses_take_record(press_tracker *self, const fobrx_record *record, bool provisional)
{
    const naming_rule *rule = names_find_button(self->names, record);
    const document_item *match = rule ? rule->match : NULL;
    const fobrx_reading *reading = record_reading(record);
    const double start_s = as_printed(record->time_s, 1e6);
    const double end_s = start_s + as_printed(record->duration_s, 1e6);
    press heard = {.stage = PRESS_UNTOLD,
                   .start_s = start_s,
                   .end_s = end_s,
                   .carrier_end_s = end_s,
                   .named = rule ? rule->named : NULL,
                   .is_muted = !rule && names_mute(self->names, record),
                   .match = offer_keys(record, self->makes),
                   .transmitter = transmitter_of(record),
                   .has_make = reading != NULL,
                   .has_repeated = record->repeats > 1,
                   .is_provisional = provisional,
                   .rolling = reading && reading->rolling,
                   .offset_hz = as_printed(record->offset_hz, 1),
                   .freq_hz = as_printed(record->freq_hz, 1),
                   .level_dbfs = as_printed(record->level_dbfs, 10),
                   .snr_db = as_printed(record->snr_db, 10)};
    if (!heard.match) {
        return RECORD_NO_MEMORY;
    }
    heard.carrier_start_s = carrier_start_s(self, &heard);
    heard.as_sensor = offer_sensor(record);
    /* The very code of a press that is under way needs no more proof. */
    press *subject = find(self, &heard, is_same_button);
    const bool sure = !record_doubt(record, match, provisional) &&
                      (subject || !may_prolong_earlier(self, &heard));
    if (subject && heard.named && !subject->named && !subject->predates_names) {
        /* A match of other keys than the suggested ones named this record, and not the first. */
        subject = sure && subject->stage == PRESS_UNTOLD ? subject : NULL;
    }
    if (!subject && sure) {
        subject = find(self, &heard, is_next_code_of);
        heard.awaits_repeat = !rule && find(self, &heard, is_another_code_of);
    }
    if (subject) {
        extend(self, subject, &heard);
    } else if (sure) {
        begin(self, &heard);
    }
    follow_carriers(self);
    drop_offers(&heard);
    if (subject || sure) {
        return RECORD_TAKEN;
    }
    return record_doubt(record, match, false) ? RECORD_DOUBTED : RECORD_PUT_OFF;
}

void presses_take_carrier(press_tracker *self, double start_s, double end_s, double offset_hz)
{
    self->carriers[self->carrier_count++ % RECENT_CARRIERS] = (carrier){start_s, end_s, offset_hz};
    follow_carriers(self);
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
