#include "linecode/propose.h"

#include "linecode/clock.h"
#include "support/numeric.h"

/* Noise moves a width by about this share of the filter's length. */
static const float JITTER_OF_BLUR = 0.3F;
static const float LEAST_JITTER_CELLS = 0.6F;
/* Two widths tell bits apart only if one is this much longer. */
static const float DISTINCT_RATIO = 1.38F;
static const float LEAST_STEP_BLURS = 0.65F;
static const float BLURRED_RATIO = 1.55F;
/* Above this share of the unit, the filter makes sliced widths unreliable. */
static const float BLURRED_UNITS = 0.45F;
static const float NOISY_UNITS = 0.3F;
/* A code that explains this share of clean pairs leaves no room for another. */
static const float CONVINCING_SHARE = 0.9F;
static const float UNIT_TOLERANCE = 1.35F;
enum {
    FEWEST_PAIRS = 3,
    MOST_SHAPED = MOST_PROPOSALS - 3 /* the others are the hint, Manchester and NRZ */
};

typedef struct {
    line_code codes[MOST_SHAPED];
    size_t covered[MOST_SHAPED]; /* pairs that each explains; most first */
    size_t count;
    code_constraints constraints;
    float blur;
} shortlist;

static bool distinct(float shorter, float longer, float jitter)
{
    return longer > DISTINCT_RATIO * shorter && longer - shorter > 2 * jitter;
}

static bool alike(float a, float b)
{
    return fabsf(a - b) <= 0.1F * (a + b);
}

static void offer(shortlist *list, line_code code, size_t covered)
{
    const code_constraints constraints = list->constraints;
    if (code.coding == FOBRX_CODING_PWM &&
        code.shapes[1].pulse < fmaxf(code.shapes[0].pulse + LEAST_STEP_BLURS * list->blur,
                                     list->blur > BLURRED_UNITS * code.unit
                                         ? BLURRED_RATIO * code.shapes[0].pulse
                                         : 0)) {
        return;
    }
    if ((constraints.coding != FOBRX_CODING_AUTO && constraints.coding != code.coding) ||
        (constraints.unit_cells > 0 && (code.unit > UNIT_TOLERANCE * constraints.unit_cells ||
                                        constraints.unit_cells > UNIT_TOLERANCE * code.unit))) {
        return;
    }
    size_t at = list->count;
    for (size_t old = 0; old < list->count; old++) {
        bool same = true;
        for (size_t bit = 0; bit < 2; bit++) {
            const symbol_shape a = list->codes[old].shapes[bit];
            const symbol_shape b = code.shapes[bit];
            same &= alike(a.lead, b.lead) && alike(a.pulse, b.pulse) && alike(a.trail, b.trail);
        }
        if (same) {
            return;
        }
    }
    list->count += at < MOST_SHAPED;
    for (; at > 0 && list->covered[at - 1] < covered; at--) {
        if (at < MOST_SHAPED) {
            list->codes[at] = list->codes[at - 1];
            list->covered[at] = list->covered[at - 1];
        }
    }
    if (at < MOST_SHAPED) {
        list->codes[at] = code;
        list->covered[at] = covered;
    }
}

static line_code pwm_code(cluster zero, cluster one, bool gap_first, float blur)
{
    float unit = LESSER(zero.pulse, one.gap);
    if (alike(zero.pulse + zero.gap, one.pulse + one.gap) && zero.pulse < 2.2F * one.gap &&
        one.gap < 2.2F * zero.pulse) {
        /* The usual mirror images: the short pulse and the short gap differ only by the bias. */
        unit = (zero.pulse + one.gap) / 2;
        if (blur > BLURRED_UNITS * unit) {
            const float period = ((zero.pulse + zero.gap) * (float)zero.members +
                                  (one.pulse + one.gap) * (float)one.members) /
                                 (float)(zero.members + one.members);
            zero.pulse = one.gap = unit;
            zero.gap = one.pulse = period - unit;
        }
    }
    return (line_code){.coding = FOBRX_CODING_PWM,
                       .shapes = {{gap_first ? zero.gap : 0, zero.pulse, gap_first ? 0 : zero.gap},
                                  {gap_first ? one.gap : 0, one.pulse, gap_first ? 0 : one.gap}},
                       .unit = unit};
}

/* Square waves of one and of two units are valid Manchester, and are read as that. */
static bool square_pair(cluster a, cluster b)
{
    const cluster shorter = a.pulse < b.pulse ? a : b;
    const cluster longer = a.pulse < b.pulse ? b : a;
    const float unit = (shorter.pulse + shorter.gap) / 2;
    return fabsf(shorter.pulse - unit) < 0.3F * unit &&
           fabsf(longer.pulse - shorter.pulse - unit) < 0.3F * unit &&
           fabsf(longer.gap - shorter.gap - unit) < 0.3F * unit;
}

static void offer_two(shortlist *list, const pair_set *pairs, cluster a, cluster b, bool gap_first)
{
    const size_t covered = a.members + b.members;
    if (distinct(LESSER(a.pulse, b.pulse), GREATER(a.pulse, b.pulse), pairs->jitter)) {
        /* With one gap for both bits, the order of pulse and gap makes no difference. */
        const bool is_manchester =
            list->constraints.coding == FOBRX_CODING_AUTO && square_pair(a, b);
        if (!is_manchester && (!gap_first || !alike(a.gap, b.gap))) {
            const line_code code = a.pulse < b.pulse ? pwm_code(a, b, gap_first, list->blur)
                                                     : pwm_code(b, a, gap_first, list->blur);
            /* Or a long preamble would put every code that takes it for a bit ahead of this one. */
            const bool apart_from_preamble = code_keeps_period(&code) &&
                                             !shape_is_square(code.shapes[0]) &&
                                             !shape_is_square(code.shapes[1]);
            offer(list, code, covered + (apart_from_preamble ? pairs->in_preamble : 0));
        }
    } else if (!gap_first &&
               distinct(LESSER(a.gap, b.gap),
                        LESSER(a.gap, b.gap) + fabsf(a.pulse + a.gap - b.pulse - b.gap),
                        pairs->jitter)) {
        const float pulse =
            (a.pulse * (float)a.members + b.pulse * (float)b.members) / (float)covered;
        const float zero_gap = LESSER(a.pulse + a.gap, b.pulse + b.gap) - pulse;
        const float one_gap = GREATER(a.pulse + a.gap, b.pulse + b.gap) - pulse;
        const float unit = GREATER(pulse, zero_gap) < 1.5F * LESSER(pulse, zero_gap)
                               ? (pulse + zero_gap) / 2
                               : LESSER(pulse, zero_gap);
        offer(list,
              (line_code){FOBRX_CODING_PPM, {{0, pulse, zero_gap}, {0, pulse, one_gap}}, unit, 0},
              covered);
    }
}

/* Equal pulses with three evenly spaced gaps: early then late, the same again, late then early. */
static void offer_slot(shortlist *list, const pair_set *pairs)
{
    const cluster *three = pairs->clusters;
    if (pairs->cluster_count < 3 || three[2].members * 6 < three[0].members ||
        !alike(three[0].pulse, three[1].pulse) || !alike(three[0].pulse, three[2].pulse)) {
        return;
    }
    const float least = fminf(three[0].gap, fminf(three[1].gap, three[2].gap));
    const float most = fmaxf(three[0].gap, fmaxf(three[1].gap, three[2].gap));
    const float middle = three[0].gap + three[1].gap + three[2].gap - least - most;
    const float pulse = three[0].pulse;
    const float shift = (most - least) / 2;
    if (alike(middle - least, most - middle) && shift < middle && shift > 1.5F * pulse) {
        offer(
            list,
            (line_code){
                FOBRX_CODING_SLOT, {{0, pulse, middle}, {shift, pulse, middle - shift}}, pulse, 0},
            three[0].members + three[1].members + three[2].members);
    }
}

static void offer_shapes(shortlist *list, const pair_set *pairs, bool gap_first)
{
    for (size_t first = 0; first < pairs->cluster_count; first++) {
        for (size_t second = first + 1; second < pairs->cluster_count; second++) {
            offer_two(list, pairs, pairs->clusters[first], pairs->clusters[second], gap_first);
        }
    }
    /* A code of one bit value throughout shows one cluster: guess the other as its mirror image. */
    const cluster common = pairs->clusters[0];
    if (!gap_first) {
        offer_two(list, pairs, common, (cluster){common.gap, common.pulse, 0}, gap_first);
        offer_slot(list, pairs);
    }
}

static bool beyond_manchester(const line_code *code)
{
    const symbol_shape one = code->shapes[1];
    return GREATER(one.pulse, one.lead + one.trail) > 2.6F * code->unit;
}

size_t propose_codes(const span_list *pulses, float blur_cells, code_constraints constraints,
                     line_code codes[MOST_PROPOSALS])
{
    const float jitter = GREATER(JITTER_OF_BLUR * blur_cells, LEAST_JITTER_CELLS);
    constraints.coding = constraints.coding == FOBRX_CODING_DIFF_MANCHESTER
                             ? FOBRX_CODING_MANCHESTER
                             : constraints.coding;
    shortlist list = {.constraints = constraints, .blur = blur_cells};
    pair_set pairs;
    pair_set reversed;
    clusters_find(pulses, false, jitter, &pairs);
    if (pairs.count < FEWEST_PAIRS) {
        return 0;
    }
    offer_shapes(&list, &pairs, false);
    clusters_find(pulses, true, jitter, &reversed);
    if (reversed.count >= FEWEST_PAIRS) {
        offer_shapes(&list, &reversed, true);
    }

    const size_t best = list.count > 0 ? list.covered[0] : 0;
    const bool convincing = (float)best >= CONVINCING_SHARE * (float)pairs.count;
    size_t count = 0;
    for (size_t at = 0; at < list.count; at++) {
        const float least_share = convincing ? 0.92F : 0.75F;
        if ((float)list.covered[at] >= least_share * (float)best &&
            list.covered[at] * 5 >= pairs.count) {
            codes[count++] = list.codes[at];
        }
    }
    const bool has_clock = constraints.hint && code_is_gridded(constraints.hint);
    if (constraints.hint && !has_clock) {
        codes[count++] = *constraints.hint;
    }
    if (convincing && !has_clock && count > 0 && beyond_manchester(&codes[0])) {
        return count;
    }
    const chip_clock clock =
        clock_recover(&pairs, has_clock ? constraints.hint->unit : constraints.unit_cells);
    const bool noisy =
        clock.unit > 0 && constraints.unit_cells == 0 && blur_cells > NOISY_UNITS * clock.unit;
    const float unit = noisy ? clock_sharpen(pulses, clock.unit) : clock.unit;
    const bool any = constraints.coding == FOBRX_CODING_AUTO;
    if (unit > 0 &&
        (constraints.coding == FOBRX_CODING_MANCHESTER ||
         (any && (has_clock || clock.within_two * 10 >= GREATER(best, clock.on_grid) * 6)))) {
        codes[count++] = (line_code){
            FOBRX_CODING_MANCHESTER, {{unit, unit, 0}, {0, unit, unit}}, unit, clock.bias};
    }
    if (unit > 0 && (constraints.coding == FOBRX_CODING_NRZ ||
                     (any && (has_clock || !convincing || clock.on_grid > best + 2)))) {
        codes[count++] =
            (line_code){FOBRX_CODING_NRZ, {{unit, 0, 0}, {0, unit, 0}}, unit, clock.bias};
    }
    return count;
}
