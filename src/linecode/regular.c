#include "linecode/regular.h"

#include "support/numeric.h"
#include "support/vector.h"

enum {
    /* A fob's pulse and gap have several twins among their neighbours. */
    TWIN_REACH = 16,
    FEWEST_TWINS = 4,
    FEWEST_NOISY_PULSES = 48, /* fewer between two silences are one frame, too short for twins */
    FEWEST_REGULAR = 6,
    KEPT_AFTER_REGULAR = 3
};
/* Twins agree to within this share, in both the pulse and the gap. It allows for a receiver's
 * jitter, and the random widths of noise seldom meet it. */
static const float TWIN_SHARE = 0.12F;
/* A pulse and its gap last as long in one symbol as in another, to within this ratio. */
static const float SYMBOL_PERIOD_RATIO = 1.6F;

static bool has_twins(const span_list *all, size_t at)
{
    const span *own = all->spans + at;
    const float pulse = own[0].end - own[0].start;
    const float gap = own[1].start - own[0].end;
    const float slack = TWIN_SHARE * LESSER(pulse, gap) / 2;
    size_t twins = 0;
    for (size_t near = at > TWIN_REACH ? at - TWIN_REACH : 0;
         near <= at + TWIN_REACH && near + 1 < all->count; near++) {
        const span *other = all->spans + near;
        twins += near != at &&
                 fabsf(other[0].end - other[0].start - pulse) <= TWIN_SHARE * pulse + slack &&
                 fabsf(other[1].start - other[0].end - gap) <= TWIN_SHARE * gap + slack;
    }
    return twins >= FEWEST_TWINS;
}

static float period_of(const span *pulse)
{
    return pulse[1].start - pulse[0].start;
}

/* A code's rarer symbol has no twins. So a pulse that has them brings in the few after it, and
 * those before it for as long as they keep about its period. */
float regular_pick(const span_list *all, span_list *regular, scratch *pool)
{
    *regular = (span_list){TAKE(pool, span, all->count), 0};
    float *widths = TAKE(pool, float, all->count);
    size_t width_count = 0;
    size_t taken_until = 0;
    for (size_t at = 0; regular->spans && widths && at + 1 < all->count; at++) {
        const span *own = all->spans + at;
        if (all->count > FEWEST_NOISY_PULSES && !has_twins(all, at)) {
            continue;
        }
        widths[width_count++] = LESSER(own[0].end - own[0].start, own[1].start - own[0].end);
        size_t next = GREATER(at, taken_until);
        while (next > taken_until && within_ratio(period_of(all->spans + next - 1), period_of(own),
                                                  SYMBOL_PERIOD_RATIO)) {
            next--;
        }
        for (taken_until = LESSER(at + KEPT_AFTER_REGULAR + 1, all->count); next < taken_until;
             next++) {
            regular->spans[regular->count++] = all->spans[next];
        }
    }
    return width_count >= FEWEST_REGULAR ? vector_quantile(widths, width_count, 0.4) : 0;
}
