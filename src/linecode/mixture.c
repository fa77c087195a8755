#include "linecode/mixture.h"

#include "linecode/tuning.h"
#include "support/numeric.h"

/* Repeats have a say if they make up this much of the score. */
static const float REPEATED_SHARE = 0.25F;
static const float CLEARANCE_UNITS = 7;
enum {
    TWIN_REACH = 6 /* frames */
};

static const path_frame *frames_ending_after(const decoding *decoded, float cell)
{
    size_t first = 0;
    for (size_t beyond = decoded->frame_count; first < beyond;) {
        const size_t middle = (first + beyond) / 2;
        if (decoded->frames[middle].end > cell) {
            beyond = middle;
        } else {
            first = middle + 1;
        }
    }
    return decoded->frames + first;
}

path_frame frames_within(const decoding *decoded, float start, float end, bool whole_only)
{
    path_frame sum = {0};
    for (const path_frame *frame = frames_ending_after(decoded, start);
         frame < decoded->frames + decoded->frame_count && frame->start < end; frame++) {
        if (!whole_only ||
            (frame->lost_pulses == 0 && frame->start >= start && frame->end <= end)) {
            sum.score += frame->score;
            sum.symbol_count += frame->symbol_count;
        }
    }
    return sum;
}

void candidates_yield_rare_widths(const candidate_list *self, decoding *many)
{
    size_t kept = 0;
    for (size_t at = 0; at < many->frame_count; at++) {
        const path_frame frame = many->frames[at];
        bool yields = false;
        for (const decoding *few = self->items;
             frame.rare_nats > 0 && few < self->items + self->count; few++) {
            if (few->code.symbol_count < many->code.symbol_count && few->code.step == 0 &&
                few->code.coding != FOBRX_CODING_PIWM) {
                const path_frame sum = frames_within(few, frame.start, frame.end, true);
                const bool merges = !few->settled && few->code.coding == many->code.coding &&
                                    sum.symbol_count >= frame.symbol_count;
                yields |= !merges && sum.score > fmaxf(frame.score - frame.rare_nats, 0);
            }
        }
        many->score -= yields ? frame.score : 0;
        many->frames[kept] = frame;
        kept += !yields;
    }
    many->frame_count = kept;
}

/* Damage changes a frame's length, so one as long as another is likely to be whole. */
static bool has_twin(const decoding *decoded, const path_frame *frame)
{
    const path_frame *beyond =
        LESSER(frame + TWIN_REACH + 1, decoded->frames + decoded->frame_count);
    bool has = false;
    for (const path_frame *other = frame - LESSER(frame - decoded->frames, TWIN_REACH);
         !frame->uniform && other < beyond; other++) {
        has |= other != frame && other->symbol_count == frame->symbol_count &&
               fabsf(other->end - other->start - frame->end + frame->start) <
                   code_unit(&decoded->code);
    }
    return has;
}

size_t decoding_count_twins(const decoding *decoded)
{
    size_t count = 0;
    for (size_t at = 0; at < decoded->frame_count; at++) {
        count += has_twin(decoded, &decoded->frames[at]);
    }
    return count;
}

static bool is_loose(const line_code *code)
{
    return code->step > 0 || code->coding == FOBRX_CODING_PIWM || code->symbol_count > 2;
}

/* The score and the symbols between two cells, taking each frame's to be spread evenly. */
static path_frame share_within(const decoding *decoded, float start, float end)
{
    path_frame sum = {0};
    for (const path_frame *frame = frames_ending_after(decoded, start);
         frame < decoded->frames + decoded->frame_count && frame->start < end; frame++) {
        const float share =
            (fminf(frame->end, end) - fmaxf(frame->start, start)) / (frame->end - frame->start);
        sum.score += share * frame->score;
        sum.symbol_count += (size_t)(share * (float)frame->symbol_count);
    }
    return sum;
}

/* A stretch within NRZ may fit a stricter code by chance, but it has pulses close on either side.
 */
static bool stands_alone(const span_list *pulses, const path_frame *frame, float unit_cells)
{
    const float near = CLEARANCE_UNITS * unit_cells;
    const size_t first = spans_ending_after(pulses, frame->start - near);
    const size_t next = spans_ending_after(pulses, frame->end + unit_cells);
    return first < pulses->count && pulses->spans[first].end > frame->start &&
           (next == pulses->count || pulses->spans[next].start > frame->end + near);
}

void candidates_yield_to_repeats(const candidate_list *self, const span_list *pulses,
                                 decoding *loose)
{
    /* Frames that all repeat owe nothing to damage. */
    if (decoding_count_twins(loose) == loose->frame_count) {
        return;
    }
    for (const decoding *strict = self->items;
         is_loose(&loose->code) && strict < self->items + self->count; strict++) {
        float lead_nats = 0;
        float own_nats = 0;
        bool is_stricter = strict->score > 0 && strict->score < loose->score;
        for (const path_frame *frame = strict->frames;
             is_stricter && frame < strict->frames + strict->frame_count; frame++) {
            if (stands_alone(pulses, frame, code_unit(&loose->code)) && has_twin(strict, frame)) {
                const path_frame rival = share_within(loose, frame->start, frame->end);
                const size_t bits = frame->symbol_count * code_symbol_bits(&strict->code);
                is_stricter = bits + bits / 4 < rival.symbol_count * code_symbol_bits(&loose->code);
                lead_nats += frame->score - rival.score - FRAME_NATS;
                own_nats += rival.score;
            }
        }
        if (is_stricter && lead_nats > 0 && own_nats > REPEATED_SHARE * loose->score) {
            loose->score = fmaxf(strict->score - lead_nats, 0);
        }
    }
}

/* What the first `members` of a mixture have earned between two cells. */
static float taken_nats(const mixture *mix, size_t members, float start, float end)
{
    float nats = 0;
    for (size_t at = 0; at < members; at++) {
        nats += frames_within(mix->members[at], start, end, false).score;
    }
    return nats;
}

/* What a frame of a further code adds, in place of the scraps that others found there. It must
 * stand out by itself, or a header would pass for one. NRZ can spell any scraps, and displaces
 * none. */
static float gained_nats(const mixture *mix, size_t members, const line_code *code,
                         const path_frame *frame)
{
    if (frame->score - frame->cover_nats <= LEAST_EVIDENCE_NATS) {
        return 0;
    }
    const float taken = taken_nats(mix, members, frame->start, frame->end);
    const bool displaces = code->step == 0 && frame->score > LEAST_EVIDENCE_NATS + 2 * taken;
    return taken == 0 || displaces ? frame->score - taken - FRAME_NATS : 0;
}

static float added_nats(const mixture *mix, const decoding *next)
{
    float nats = -score_code_nats(&next->code) - 2 * FRAME_NATS;
    for (const path_frame *frame = next->frames; frame < next->frames + next->frame_count;
         frame++) {
        nats += gained_nats(mix, mix->count, &next->code, frame);
    }
    return nats;
}

mixture mixture_around(const candidate_list *self, const decoding *main)
{
    mixture mix = {{main}, 1, main->score};
    while (self->clear && mix.count < MOST_CODES) {
        float best = 0;
        const decoding *added = NULL;
        for (const decoding *next = self->items; next < self->items + self->count; next++) {
            /* NRZ that only spells what a better code leaves over must stand out like any other. */
            const bool outranks = main->code.step > 0 && next->score > main->score;
            const float nats = next->score > best && !outranks ? added_nats(&mix, next) : 0;
            if (nats > best) {
                best = nats;
                added = next;
            }
        }
        if (!added) {
            break;
        }
        mix.score += best;
        mix.members[mix.count++] = added;
    }
    return mix;
}

mixture mixture_best(const candidate_list *self, bool counted_too)
{
    mixture best = {0};
    for (const decoding *main = self->items; main < self->items + self->count; main++) {
        if (main->score > 0 && (counted_too || main->code.step == 0)) {
            const mixture mix =
                counted_too ? mixture_around(self, main) : (mixture){{main}, 1, main->score};
            const bool ties = best.count > 0 && fabsf(mix.score - best.score) < FRAME_NATS &&
                              mix.count > 1 && best.count > 1;
            best =
                (ties ? main->score > best.members[0]->score : mix.score > best.score) ? mix : best;
        }
    }
    return best;
}

size_t mixture_pulses_outside(const mixture *mix, const span_list *pulses, span *left)
{
    size_t count = 0;
    for (const span *pulse = pulses->spans; pulse < pulses->spans + pulses->count; pulse++) {
        if (taken_nats(mix, mix->count, pulse->start, pulse->end) == 0) {
            left[count++] = *pulse;
        }
    }
    return count;
}

static bool is_displaced(const mixture *mix, size_t member, const path_frame *frame)
{
    bool displaced = false;
    for (size_t later = member + 1; later < mix->count; later++) {
        const decoding *other = mix->members[later];
        for (const path_frame *rival = frames_ending_after(other, frame->start);
             rival < other->frames + other->frame_count && rival->start < frame->end; rival++) {
            displaced |= gained_nats(mix, later, &other->code, rival) > 0;
        }
    }
    return displaced;
}

bool mixture_take_frames(const mixture *mix, size_t member, decoding *own, scratch *pool)
{
    const decoding *all = mix->members[member];
    *own = *all;
    own->frames = TAKE(pool, path_frame, all->frame_count);
    own->frame_count = 0;
    for (const path_frame *frame = all->frames;
         own->frames && frame < all->frames + all->frame_count; frame++) {
        if ((member == 0 || gained_nats(mix, member, &all->code, frame) > 0) &&
            !is_displaced(mix, member, frame)) {
            own->frames[own->frame_count++] = *frame;
        }
    }
    return own->frames != NULL;
}
