#include "makes/contest.h"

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
    if (tried->has_set_ends) {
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

static bool lies_within(const frame *part, const frame *whole)
{
    const double middle = (part->start_sample + part->end_sample) / 2;
    return middle > whole->start_sample && middle < whole->end_sample;
}

/* Leaves out the pieces that a frame read anew has taken in. */
static void drop_pieces(frame_list *list, const bool *is_new)
{
    size_t kept = 0;
    bool last_is_new = false;
    for (size_t at = 0; at < list->count; at++) {
        const frame *next = &list->frames[at];
        if (kept > 0 && last_is_new && lies_within(next, &list->frames[kept - 1])) {
            continue;
        }
        while (kept > 0 && is_new[at] && lies_within(&list->frames[kept - 1], next)) {
            kept--;
        }
        last_is_new = is_new[at];
        list->frames[kept++] = *next;
    }
    list->count = kept;
}

void makes_contest(const fobrx_makes *makes, const blind_reading *blind, scratch *pool)
{
    frame_list *list = blind->frames;
    frame_view *views = TAKE(pool, frame_view, list->count);
    holder *holders = TAKE(pool, holder, list->count);
    float *leads_nats = TAKE(pool, float, list->count);
    frame *results = TAKE(pool, frame, list->count);
    bool *is_new = TAKE(pool, bool, list->count);
    bool has_room = list->count > 0 && views && holders && leads_nats && results && is_new;
    for (size_t at = 0; has_room && at < list->count; at++) {
        holders[at] = (holder){.kind = NULL};
        has_room = frame_view_of(blind, &list->frames[at], &views[at], pool);
    }
    if (!has_room) {
        return;
    }
    for (size_t index = 0; index < makes->count; index++) {
        enter(makes, index, blind, views, holders, leads_nats, pool);
    }
    /* Every attempt is judged against the blind frames, so those stay until all are made. */
    for (size_t at = 0; at < list->count; at++) {
        attempt won = {.is_new = false};
        if (holders[at].kind) {
            attempt_make(holders[at].kind, blind, &views[at], true, &won, pool);
        }
        is_new[at] = won.is_new;
        results[at] = won.is_new ? won.read : list->frames[at];
        if (won.is_new) {
            claim_anew(makes, blind, &results[at], pool);
        }
        if (holders[at].kind) {
            credit(&results[at], &won, holders[at].once_nats);
        }
    }
    list->frames = results;
    drop_pieces(list, is_new);
}
