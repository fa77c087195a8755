#include "makes/contest.h"

#include "makes/attempt.h"
#include "makes/even.h"
#include "makes/grammar.h"
#include "makes/tuning.h"
#include "support/numeric.h"

typedef struct {
    const blind_reading *blind;
    const frame_view *views;
    bool *are_settled; /* the clear frames that some make fits as they are */
    scratch *pool;
} contest;

/* An entrant, and how it has fared over the window. */
typedef struct {
    entrant who;
    float frames_nats;  /* the sum of its leads over the blind frames */
    float vouched_nats; /* by its bits, which count once however often they are repeated */
    size_t frame_count; /* that it can read */
    bool reads_anew;    /* any of those */
} standing;

static void add_claim(frame *heard, size_t index, const appraisal *judged)
{
    if (judged->has_length) {
        claims_add(&heard->claims, (claim){(uint16_t)index, judged->framing, judged->unit_us});
    }
}

/* With an `index`, the frames that fit the make as they are get its claim. */
static standing enter(const contest *self, entrant who, attempt_reach reach, const size_t *index)
{
    frame_list *list = self->blind->frames;
    standing own = {.who = who};
    for (size_t at = 0; at < list->count; at++) {
        const scratch_mark mark = self->pool->top;
        /* A stranger shows in its first few frames. */
        const bool is_hopeless = own.frames_nats < -2 * DAMAGED_FRAME_NATS;
        attempt tried;
        attempt_frame(who, self->blind, &self->views[at],
                      is_hopeless || self->are_settled[at] ? REACH_NONE : reach, &tried,
                      self->pool);
        if (index) {
            add_claim(&list->frames[at], *index, &tried.as_read);
            self->are_settled[at] |= tried.is_settled && self->blind->choice->edges->clear;
        }
        own.frames_nats += tried.is_near ? fmaxf(tried.lead_nats, -DAMAGED_FRAME_NATS) : 0;
        if (tried.lead_nats + KNOWN_LENGTH_NATS + tried.best.vouched_nats > 0) {
            own.vouched_nats = fmaxf(own.vouched_nats, tried.best.vouched_nats);
            own.frame_count++;
            own.reads_anew |= tried.is_new;
        }
        self->pool->top = mark;
    }
    return own;
}

static float usual_length_nats(entrant who)
{
    return who.length == who.kind->lengths[0] ? USUAL_LENGTH_NATS : 0;
}

static float total_nats(const standing *own)
{
    return own->frame_count > 0 ? own->frames_nats + own->vouched_nats + KNOWN_LENGTH_NATS +
                                      usual_length_nats(own->who)
                                : 0;
}

static bool is_heard_at(const contest *self, size_t count)
{
    bool heard = false;
    for (size_t at = 0; at < self->blind->frames->count; at++) {
        heard |= self->views[at].seen.count == count;
    }
    return heard;
}

/* A stranger may share the make's framing, which then earns as much for it in every repeat. So the
 * length must hold against the make's own grammar with a symbol more or fewer, and with as many as
 * any blind frame has. Returns the log odds that it does. */
static float length_margin_nats(const contest *self, const standing *leader)
{
    const make *kind = leader->who.kind;
    const size_t own = leader->who.length;
    /* Among noise no prior may stand in for evidence, since a pulse is so easily lost or gained. */
    const bool is_clear = self->blind->choice->edges->clear;
    const float own_nats = leader->frames_nats + leader->vouched_nats +
                           usual_length_nats(leader->who) + (is_clear ? KNOWN_LENGTH_NATS : 0);
    /* Among noise a header may also swallow the first pulses of a stranger that has none. */
    float margin_nats = leader->reads_anew && !is_clear ? own_nats : INFINITY;
    for (size_t length = own - LESSER(own - 1, NEAR_SYMBOLS); length <= own + NEAR_SYMBOLS;
         length++) {
        if (length + 1 == own || length == own + 1 ||
            (length != own && is_heard_at(self, make_frame_length(kind, length)))) {
            const make stranger = make_without_rules(kind, length);
            const standing rival = enter(self, (entrant){&stranger, length}, REACH_NEAR, NULL);
            margin_nats = fminf(margin_nats, own_nats - rival.frames_nats -
                                                 usual_length_nats((entrant){kind, length}));
        }
    }
    return margin_nats;
}

/* Makes the odds on each symbol being there, and on none beyond, no less than `nats`. */
static void set_ends(frame *won, float nats)
{
    for (long at = -FRAME_MARGIN; at < (long)won->count + FRAME_MARGIN; at++) {
        symbol_odds *odds = &won->odds[at];
        const float best_nats = odds->nats[odds_value(odds)];
        const float absence_nats = odds->nats[LABEL_NONE] - best_nats;
        if (at >= 0 && at < (long)won->count) {
            odds->nats[LABEL_NONE] = best_nats + fminf(absence_nats, -nats);
            continue;
        }
        for (size_t value = 0; value < won->code.symbol_count; value++) {
            odds->nats[value] -= fmaxf(nats - absence_nats, 0);
        }
    }
    won->has_set_ends = true;
}

/* What the make explains is evidence for the frame, and multiplies the odds on its being whole. */
static void credit(frame *won, float nats)
{
    const float odds = won->wholeness * expf(fminf(nats, MOST_CREDIT_NATS));
    won->wholeness = odds / (odds + 1 - won->wholeness);
    won->evidence += nats;
}

/* Has the winner read its frames again, for keeps. Returns those that are new, and counts the rest.
 */
static frame_list award(const contest *self, const standing *winner, float margin_nats,
                        size_t *kept_count)
{
    frame_list *list = self->blind->frames;
    attempt *wins = TAKE(self->pool, attempt, list->count);
    frame_list fresh = {TAKE(self->pool, frame, list->count), 0};
    if (!wins || !fresh.frames) {
        return fresh;
    }
    const attempt_reach reach = self->blind->choice->edges->clear ? REACH_NEAR : REACH_PIECES;
    for (size_t at = 0; at < list->count; at++) {
        attempt_frame(winner->who, self->blind, &self->views[at],
                      self->are_settled[at] ? REACH_NONE : reach, &wins[at], self->pool);
    }
    /* Only now, since each attempt is judged against the blind frames as they were. */
    for (size_t at = 0; at < list->count; at++) {
        const float nats = wins[at].lead_nats + KNOWN_LENGTH_NATS + winner->vouched_nats;
        if (nats <= 0) {
            continue;
        }
        frame *won = wins[at].is_new ? &wins[at].read : &list->frames[at];
        credit(won, nats);
        if (wins[at].best.is_exact) {
            /* The repeats are added up, so each holds its share of the margin. */
            set_ends(won, fminf(margin_nats / (float)winner->frame_count, SET_END_NATS));
        }
        won->wholeness /= 1 + expf(USUAL_LENGTH_NATS - margin_nats);
        *kept_count += !wins[at].is_new;
        if (wins[at].is_new && !frames_overlap(won, &fresh)) {
            fresh.frames[fresh.count++] = *won;
        }
    }
    return fresh;
}

static standing find_leader(const contest *self, const fobrx_makes *makes, attempt_reach reach)
{
    standing leader = {.frame_count = 0};
    for (size_t index = 0; index < makes->count; index++) {
        const make *kind = makes->sorted[index];
        const bool has_set_length = make_has_set_length(kind);
        for (size_t i = 0; i < (has_set_length ? MOST_LENGTHS : 1) && kind->lengths[i]; i++) {
            const standing next =
                enter(self, (entrant){kind, has_set_length ? kind->lengths[i] : 0}, reach, &index);
            leader = total_nats(&next) > total_nats(&leader) ? next : leader;
        }
    }
    return leader;
}

static frame_list hold_contest(const fobrx_makes *makes, const blind_reading *blind,
                               size_t *kept_count, scratch *pool)
{
    const frame_list *list = blind->frames;
    frame_view *views = TAKE(pool, frame_view, list->count);
    const contest self = {blind, views, TAKE(pool, bool, list->count), pool};
    bool has_room = list->count > 0 && views && self.are_settled;
    for (size_t at = 0; has_room && at < list->count; at++) {
        self.are_settled[at] = false;
        has_room = view_frame(blind, &list->frames[at], &views[at], pool);
    }
    if (!has_room) {
        return (frame_list){NULL, 0};
    }
    /* Reading anew is the costly part. Where most clear frames fit a make as they are, only that
     * make does it. */
    standing leader = {.frame_count = 0};
    size_t settled_count = 0;
    if (blind->choice->edges->clear) {
        leader = find_leader(&self, makes, REACH_NONE);
        for (size_t at = 0; at < list->count; at++) {
            settled_count += self.are_settled[at];
        }
    }
    leader = 2 * settled_count >= list->count && leader.frame_count > 0
                 ? enter(&self, leader.who, REACH_NEAR, NULL)
                 : find_leader(&self, makes, REACH_NEAR);
    if (leader.frame_count == 0) {
        return (frame_list){NULL, 0};
    }
    /* Clear frames that have the length as they are leave nothing to ask. */
    const bool may_be_stranger =
        leader.who.length > 1 && (leader.reads_anew || !blind->choice->edges->clear);
    const float margin_nats = may_be_stranger ? length_margin_nats(&self, &leader) : INFINITY;
    return margin_nats > (blind->choice->edges->clear ? 0 : LEAST_MARGIN_NATS)
               ? award(&self, &leader, margin_nats, kept_count)
               : (frame_list){NULL, 0};
}

static void claim_anew(const fobrx_makes *makes, const blind_reading *blind, frame *read,
                       scratch *pool)
{
    frame_view view;
    const bool has_room = view_frame(blind, read, &view, pool);
    read->claims.count = 0;
    for (size_t index = 0; has_room && index < makes->count; index++) {
        const appraisal judged = appraise_frame(makes->sorted[index], blind, &view);
        add_claim(read, index, &judged);
    }
}

/* Puts frames that were read anew in place of those that they overlap. Both lists are in order. */
static void replace_frames(const fobrx_makes *makes, const blind_reading *blind, frame_list fresh,
                           scratch *pool)
{
    const frame_list old = *blind->frames;
    frame_list merged = {TAKE(pool, frame, old.count + fresh.count), 0};
    for (size_t at = 0, next = 0; merged.frames && (at < old.count || next < fresh.count);) {
        if (next < fresh.count &&
            (at == old.count || fresh.frames[next].start_sample < old.frames[at].start_sample)) {
            claim_anew(makes, blind, &fresh.frames[next], pool);
            merged.frames[merged.count++] = fresh.frames[next++];
        } else if (!frames_overlap(&old.frames[at++], &fresh)) {
            merged.frames[merged.count++] = old.frames[at - 1];
        }
    }
    *blind->frames = merged.frames ? merged : old;
}

void makes_contest(const fobrx_makes *makes, const blind_reading *blind, scratch *pool)
{
    size_t kept_count = 0;
    frame_list fresh = hold_contest(makes, blind, &kept_count, pool);
    if (kept_count == 0) {
        const frame_list even = even_find_frames(makes, blind, pool);
        fresh = even.count > 0 ? even : fresh;
    }
    if (fresh.count > 0) {
        replace_frames(makes, blind, fresh, pool);
    }
}
