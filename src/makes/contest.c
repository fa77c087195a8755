#include "makes/contest.h"

#include "makes/even.h"
#include "makes/tuning.h"
#include "support/numeric.h"

/* The make that has won a frame so far. */
typedef struct {
    const make *kind;
    float total_nats; /* its lead over the whole window */
    float once_nats;  /* the part of that which no further frame adds to */
} holder;

/* Adds the make's claims to the frames that fit it as they are, and takes those that it reads if it
 * leads by more than their holders. */
static void enter(const fobrx_makes *makes, size_t index, const blind_reading *blind,
                  const frame_view *views, holder *holders, float *leads_nats, scratch *pool)
{
    const make *kind = makes->sorted[index];
    float sum_nats = 0;
    float vouched_nats = 0;
    for (size_t at = 0; at < blind->frames->count; at++) {
        const scratch_mark mark = pool->top;
        /* A clear stranger shows in its first few frames. */
        const bool hopeless = sum_nats < -2 * DAMAGED_FRAME_NATS;
        attempt tried;
        attempt_make(kind, blind, &views[at], !hopeless, &tried, pool);
        if (tried.fits_as_read) {
            claims_add(&blind->frames->frames[at].claims,
                       (claim){(uint16_t)index, tried.framing_as_read, tried.unit_us});
        }
        leads_nats[at] = tried.lead_nats;
        sum_nats += tried.is_near ? fmaxf(tried.lead_nats, -DAMAGED_FRAME_NATS) : 0;
        vouched_nats = fmaxf(vouched_nats, tried.vouched_nats);
        pool->top = mark;
    }
    const holder own = {kind, sum_nats + KNOWN_LENGTH_NATS + vouched_nats,
                        KNOWN_LENGTH_NATS + vouched_nats};
    for (size_t at = 0; at < blind->frames->count; at++) {
        if (own.total_nats > holders[at].total_nats && leads_nats[at] + own.once_nats > 0) {
            holders[at] = own;
        }
    }
}

/* The make's length leaves little doubt of where symbols are. */
static void set_ends(frame *won)
{
    for (long at = -FRAME_MARGIN; at < (long)won->count + FRAME_MARGIN; at++) {
        symbol_odds *odds = &won->odds[at];
        const float best_nats = odds->nats[odds_value(odds)];
        const float absence_nats = odds->nats[LABEL_NONE] - best_nats;
        if (at >= 0 && at < (long)won->count) {
            odds->nats[LABEL_NONE] = best_nats + fminf(absence_nats, -SET_END_NATS);
        } else {
            for (size_t value = 0; value < won->code.symbol_count; value++) {
                odds->nats[value] -= fmaxf(SET_END_NATS - absence_nats, 0);
            }
        }
    }
}

/* What the make explains is evidence for the frame, and for its being whole. */
static void credit(frame *won, const attempt *tried, float once_nats)
{
    const float nats = fmaxf(once_nats + tried->lead_nats, 0);
    const float odds = won->wholeness * expf(fminf(nats, 4 * SET_END_NATS));
    won->wholeness = odds / (odds + 1 - won->wholeness);
    won->evidence += nats;
    won->has_set_ends = tried->has_set_ends;
    if (won->has_set_ends) {
        set_ends(won);
    }
}

static void claim_anew(const fobrx_makes *makes, const blind_reading *blind, frame *read,
                       scratch *pool)
{
    frame_view view;
    read->claims.count = 0;
    for (size_t index = 0;
         index < makes->count && (index > 0 || frame_view_of(blind, read, &view, pool)); index++) {
        attempt tried;
        attempt_make(makes->sorted[index], blind, &view, false, &tried, pool);
        if (tried.fits_as_read) {
            claims_add(&read->claims,
                       (claim){(uint16_t)index, tried.framing_as_read, tried.unit_us});
        }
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

/* Returns the frames that the winners read anew, and counts those that they take as they are. */
static frame_list hold_contest(const fobrx_makes *makes, const blind_reading *blind,
                               size_t *kept_count, scratch *pool)
{
    frame_list *list = blind->frames;
    frame_view *views = TAKE(pool, frame_view, list->count);
    holder *holders = TAKE(pool, holder, list->count);
    float *leads_nats = TAKE(pool, float, list->count);
    attempt *wins = TAKE(pool, attempt, list->count);
    frame_list fresh = {TAKE(pool, frame, list->count), 0};
    bool has_room = views && holders && leads_nats && wins && fresh.frames;
    for (size_t at = 0; has_room && at < list->count; at++) {
        holders[at] = (holder){.kind = NULL};
        has_room = frame_view_of(blind, &list->frames[at], &views[at], pool);
    }
    for (size_t index = 0; has_room && index < makes->count; index++) {
        enter(makes, index, blind, views, holders, leads_nats, pool);
    }
    for (size_t at = 0; has_room && at < list->count; at++) {
        if (holders[at].kind) {
            attempt_make(holders[at].kind, blind, &views[at], true, &wins[at], pool);
        }
    }
    /* Only now, since each attempt is judged against the blind frames as they were. */
    for (size_t at = 0; has_room && at < list->count; at++) {
        if (!holders[at].kind) {
            continue;
        }
        frame *won = wins[at].is_new ? &wins[at].read : &list->frames[at];
        credit(won, &wins[at], holders[at].once_nats);
        *kept_count += !wins[at].is_new;
        if (wins[at].is_new && !frames_overlap(won, &fresh)) {
            fresh.frames[fresh.count++] = *won;
        }
    }
    return fresh;
}

void makes_contest(const fobrx_makes *makes, const blind_reading *blind, scratch *pool)
{
    size_t kept_count = 0;
    frame_list fresh = blind->frames->count > 0 ? hold_contest(makes, blind, &kept_count, pool)
                                                : (frame_list){NULL, 0};
    const frame_list even =
        kept_count == 0 ? even_find_frames(makes, blind, pool) : (frame_list){NULL, 0};
    fresh = even.count > 0 ? even : fresh;
    if (fresh.count > 0) {
        replace_frames(makes, blind, fresh, pool);
    }
}
