#include "linecode/propose.h"

#include <stdlib.h>

#include "linecode/clock.h"
#include "linecode/tuning.h"
#include "support/numeric.h"

/* Above this share of the unit, the filter makes sliced widths unreliable. */
static const float BLURRED_UNITS = 0.4F;
enum {
    FEWEST_PAIRS = 3,
    MOST_TWO_SYMBOL_CODES = 4
};

typedef struct {
    line_code *codes;
    size_t covered[MOST_PROPOSALS]; /* pairs that each explains; most first */
    size_t count;
    code_constraints constraints;
    float blur;
    bool clear;
} shortlist;

bool propose_is_same(const line_code *code, const line_code *other)
{
    const float most = 3 * LEAST_JITTER_UNITS * code_unit(code);
    bool same = code->coding == other->coding && code->gap_first == other->gap_first;
    for (size_t at = 0; same && at < MOST_SYMBOLS; at++) {
        same = fabsf(code->widths[LOW][at] - other->widths[LOW][at]) < most &&
               fabsf(code->widths[HIGH][at] - other->widths[HIGH][at]) < most;
    }
    return same && fabsf(code->step - other->step) < most / 8;
}

/* Whether each of a level's widths is longer than the one before: by much, or in a code of many by
 * most of a unit. Many that lie far apart are runs of NRZ. */
static bool are_distinct(const line_code *code, size_t level, size_t count)
{
    const float *widths = code->widths[level];
    const float least_step = 2 * GRID_FIT_UNITS * code_unit(code);
    bool distinct = true;
    for (size_t at = 1; at < count; at++) {
        const float step = widths[at] - widths[at - 1];
        const bool by_much = widths[at] > DISTINCT_RATIO * widths[at - 1];
        distinct &= count == 2
                        ? by_much
                        : (by_much || step > fmaxf(least_step, RARE_SHARE * widths[at])) &&
                              step < MOST_STEP_RATIO * fmaxf(widths[at - 1], code_unit(code));
    }
    return distinct;
}

/* Short and long runs, each as long high as low but for the bias, and the long one in this range
 * of units. */
static bool has_two_runs(const line_code *code, float least_units, float most_units)
{
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const float unit = (pulses[0] + gaps[0]) / 2;
    const float long_units = (pulses[1] + gaps[1]) / 2 / unit;
    return fabsf(pulses[0] - unit) < 2 * GRID_FIT_UNITS * unit &&
           fabsf(pulses[1] - pulses[0] - (gaps[1] - gaps[0])) < 2 * GRID_FIT_UNITS * unit &&
           long_units > least_units && long_units < most_units;
}

/* The gaps of many pulse widths follow one rule: a fixed gap, a fixed period, or square waves. */
static bool has_regular_gaps(const line_code *code)
{
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const float slope = roundf((gaps[1] - gaps[0]) / (pulses[1] - pulses[0]));
    size_t odd = 0;
    for (size_t at = 1; at < code->symbol_count; at++) {
        odd += fabsf(gaps[at] - gaps[0] - slope * (pulses[at] - pulses[0])) >
               2 * GRID_FIT_UNITS * code_unit(code);
    }
    /* Or one is a sync within the frame. */
    return code->symbol_count == 2 || odd <= 1;
}

/* RZ has its pulses whole periods apart. */
static bool has_whole_periods(const line_code *code)
{
    const float period = code->widths[HIGH][0] + code->widths[LOW][0];
    bool whole = true;
    for (size_t at = 1; at < code->symbol_count; at++) {
        const float periods = (code->widths[HIGH][0] + code->widths[LOW][at]) / period;
        whole &= fabsf(periods - roundf(periods)) < GRID_FIT_UNITS / 2;
    }
    return whole;
}

static bool is_of_its_kind(const line_code *code, bool asked_for)
{
    const float *pulses = code->widths[HIGH];
    const float *gaps = code->widths[LOW];
    const size_t count = code->symbol_count;
    switch (code->coding) {
    case FOBRX_CODING_PWM:
        /* Square waves of one and of two units are valid Manchester, and are read as that. With one
         * gap for all symbols, the pulse comes first. */
        return are_distinct(code, HIGH, count) && has_regular_gaps(code) &&
               (asked_for || !has_two_runs(code, 1.7F, 2.3F)) &&
               !(code->gap_first && within_ratio(gaps[0], gaps[count - 1], SAME_RATIO));
    case FOBRX_CODING_PPM:
        return are_distinct(code, LOW, count) &&
               (asked_for || count == 2 || !has_whole_periods(code));
    case FOBRX_CODING_MANCHESTER:
        return has_two_runs(code, 1.6F, 2.9F);
    case FOBRX_CODING_PIWM:
        return has_two_runs(code, DISTINCT_RATIO, 5);
    case FOBRX_CODING_SLOT:
        return within_ratio(gaps[1] - gaps[0], gaps[2] - gaps[1], SAME_RATIO) &&
               gaps[1] - gaps[0] > 1.5F * pulses[0] && gaps[1] > gaps[2] - gaps[1];
    case FOBRX_CODING_RZ:
        return within_ratio(pulses[0] + gaps[0], code->step, SAME_RATIO);
    default:
        return fabsf(pulses[0] - code->step) < 2 * GRID_FIT_UNITS * code->step &&
               within_ratio(pulses[0] + gaps[0], 2 * code->step, SAME_RATIO);
    }
}

bool propose_allows(const line_code *code, code_constraints constraints)
{
    const fobrx_coding wanted = constraints.coding == FOBRX_CODING_DIFF_MANCHESTER
                                    ? FOBRX_CODING_MANCHESTER
                                    : constraints.coding;
    const float unit = code_unit(code);
    return (wanted == FOBRX_CODING_AUTO || wanted == code->coding) && code->widths[HIGH][0] > 0 &&
           code->widths[LOW][0] > 0 && code->jitter < unit / 3 &&
           (constraints.unit_cells == 0 ||
            within_ratio(unit, constraints.unit_cells, DISTINCT_RATIO)) &&
           is_of_its_kind(code, wanted == code->coding);
}

static void offer(shortlist *list, line_code code, size_t covered)
{
    code.jitter = fmaxf(code.jitter, (list->clear ? 2 : 1) * LEAST_JITTER_UNITS * code_unit(&code));
    bool wanted = list->count < MOST_PROPOSALS && propose_allows(&code, list->constraints) &&
                  code_unit(&code) > (list->clear ? 0.5F : SHORTEST_BLURS) * list->blur;
    for (size_t old = 0; wanted && old < list->count; old++) {
        wanted = !propose_is_same(&list->codes[old], &code);
    }
    if (!wanted) {
        return;
    }
    size_t at = list->count++;
    for (; at > 0 && list->covered[at - 1] < covered; at--) {
        list->codes[at] = list->codes[at - 1];
        list->covered[at] = list->covered[at - 1];
    }
    list->codes[at] = code;
    list->covered[at] = covered;
}

static int by_pulse(const void *one, const void *other)
{
    const float difference = ((const cluster *)one)->pulse - ((const cluster *)other)->pulse;
    return (difference > 0) - (difference < 0);
}

static int by_gap(const void *one, const void *other)
{
    const float difference = ((const cluster *)one)->gap - ((const cluster *)other)->gap;
    return (difference > 0) - (difference < 0);
}

/* A code with a symbol for each cluster, which are put in its order. */
static line_code code_of(fobrx_coding coding, bool gap_first, cluster *symbols, size_t count)
{
    qsort(symbols, count, sizeof *symbols, coding == FOBRX_CODING_PWM ? by_pulse : by_gap);
    line_code code = {.coding = coding, .symbol_count = count, .gap_first = gap_first};
    cluster sum = {0};
    for (const cluster *symbol = symbols; symbol < symbols + count; symbol++) {
        sum.pulse += symbol->pulse * (float)symbol->members;
        sum.members += symbol->members;
    }
    for (size_t at = 0; at < count; at++) {
        const float pulse =
            coding == FOBRX_CODING_PWM ? symbols[at].pulse : sum.pulse / (float)sum.members;
        code.widths[HIGH][coding == FOBRX_CODING_PWM ? at : 0] = pulse;
        code.widths[LOW][at] = symbols[at].pulse + symbols[at].gap - pulse;
    }
    return code;
}

static void offer_two(shortlist *list, cluster a, cluster b, bool gap_first)
{
    const size_t covered = a.members + b.members;
    const bool by_pulses = !within_ratio(a.pulse, b.pulse, DISTINCT_RATIO);
    line_code code =
        code_of(by_pulses ? FOBRX_CODING_PWM : FOBRX_CODING_PPM, gap_first, (cluster[]){a, b}, 2);
    float *pulses = code.widths[HIGH];
    float *gaps = code.widths[LOW];
    const float unit = code_unit(&code);
    if (by_pulses && !list->clear && list->blur > BLURRED_UNITS * unit &&
        unit == (pulses[0] + gaps[1]) / 2) {
        /* The period is all that a blurred slicing keeps of two mirror images. */
        const float period =
            ((a.pulse + a.gap) * (float)a.members + (b.pulse + b.gap) * (float)b.members) /
            (float)covered;
        pulses[0] = gaps[1] = unit;
        pulses[1] = gaps[0] = period - unit;
    }
    const float *varied = by_pulses ? pulses : gaps;
    if (varied[1] - varied[0] > 2 * SLICING_BLURS * list->blur && (by_pulses || !gap_first)) {
        offer(list, code, covered);
    }
}

static void offer_two_symbols(shortlist *list, const pair_set *pairs, bool gap_first)
{
    for (size_t first = 0; first < pairs->cluster_count; first++) {
        for (size_t second = first + 1; second < pairs->cluster_count; second++) {
            offer_two(list, pairs->clusters[first], pairs->clusters[second], gap_first);
        }
    }
    /* A code of one bit value throughout shows one cluster: guess the other as its mirror image. */
    const cluster common = pairs->clusters[0];
    if (!gap_first) {
        offer_two(list, common, (cluster){common.gap, common.pulse, 0}, false);
    }
}

/* Equal pulses with three evenly spaced gaps: late then early, the same again, early then late. */
static void offer_slot(shortlist *list, const pair_set *pairs)
{
    cluster three[3] = {pairs->clusters[0], pairs->clusters[1], pairs->clusters[2]};
    if (pairs->cluster_count >= 3 && within_ratio(three[0].pulse, three[1].pulse, SAME_RATIO) &&
        within_ratio(three[0].pulse, three[2].pulse, SAME_RATIO)) {
        line_code code = code_of(FOBRX_CODING_SLOT, false, three, 3);
        code.symbol_count = 2;
        offer(list, code, three[0].members + three[1].members + three[2].members);
    }
}

/* The longest of the widths may be a sync or a pause, and so may any that is rare. */
static void offer_many_symbols(shortlist *list, const pair_set *pairs, fobrx_coding coding,
                               bool gap_first)
{
    cluster classes[MOST_CLASSES];
    size_t count = clusters_of_level(pairs, coding == FOBRX_CODING_PWM, classes);
    size_t common = 0;
    while (common < count && (float)classes[common].members > RARE_SHARE * (float)pairs->count) {
        common++;
    }
    if (common > 2 && common <= MOST_SYMBOLS) {
        offer(list, code_of(coding, gap_first, classes, common), 0);
    }
    qsort(classes, count, sizeof *classes, coding == FOBRX_CODING_PWM ? by_pulse : by_gap);
    for (size_t fewer = 0; fewer < 3 && count > 2; fewer++, count--) {
        if (count <= MOST_SYMBOLS) {
            offer(list, code_of(coding, gap_first, classes, count), 0);
        }
    }
}

/* RZ shows in the few pulses that it leaves out. Equal periods with only pauses between them are
 * frames of one symbol. */
static void offer_rz(shortlist *list, float pulse, const cluster *gaps, size_t gap_count)
{
    float gap = gaps[0].gap;
    for (size_t at = 1; at < gap_count && gaps[at].members * 8 > gaps[0].members; at++) {
        gap = fminf(gap, gaps[at].gap);
    }
    const line_code code = {.coding = FOBRX_CODING_RZ,
                            .symbol_count = 2,
                            .widths = {{gap}, {pulse}},
                            .step = gap + pulse};
    bool has_zeros = list->constraints.coding == FOBRX_CODING_RZ;
    for (size_t at = 0; at < gap_count; at++) {
        const float zeros = roundf((gaps[at].gap - gap) / code.step);
        has_zeros |= zeros > 0 && zeros <= SHORT_RUN_ZEROS;
    }
    if (has_zeros) {
        offer(list, code, 0);
    }
}

/* The codes that have the two commonest pulses and the two commonest gaps, or just the one. */
static void offer_by_runs(shortlist *list, const pair_set *pairs)
{
    cluster pulses[MOST_CLASSES];
    cluster gaps[MOST_CLASSES];
    const size_t pulse_count = clusters_of_level(pairs, HIGH, pulses);
    const size_t gap_count = clusters_of_level(pairs, LOW, gaps);
    if (pulse_count > 1 && gap_count > 1) {
        line_code code = {
            .coding = FOBRX_CODING_MANCHESTER,
            .symbol_count = 2,
            .widths = {{fminf(gaps[0].gap, gaps[1].gap), fmaxf(gaps[0].gap, gaps[1].gap)},
                       {fminf(pulses[0].pulse, pulses[1].pulse),
                        fmaxf(pulses[0].pulse, pulses[1].pulse)}}};
        offer(list, code, 0);
        code.coding = FOBRX_CODING_PIWM;
        offer(list, code, 0);
    }
    if (4 * pulses[0].members > 3 * pairs->count) {
        offer_rz(list, pulses[0].pulse, gaps, gap_count);
        offer_many_symbols(list, pairs, FOBRX_CODING_PPM, false);
    }
}

line_code propose_manchester(const line_code *nrz)
{
    line_code code = *nrz;
    code.coding = FOBRX_CODING_MANCHESTER;
    code.widths[LOW][1] = code.widths[LOW][0] + code.step;
    code.widths[HIGH][1] = code.widths[HIGH][0] + code.step;
    code.step = 0;
    return code;
}

static void offer_gridded(shortlist *list, const span_list *pulses, const pair_set *pairs,
                          size_t most_covered)
{
    const code_constraints constraints = list->constraints;
    const line_code *hint = constraints.hint;
    const bool has_clock =
        hint && (hint->coding == FOBRX_CODING_NRZ || hint->coding == FOBRX_CODING_MANCHESTER);
    const chip_clock clock =
        clock_recover(pairs, has_clock ? code_unit(hint) : constraints.unit_cells);
    if (clock.unit == 0) {
        return;
    }
    const bool noisy = constraints.unit_cells == 0 && list->blur > SLICING_BLURS * clock.unit;
    const float unit = noisy ? clock_sharpen(pulses, clock.unit) : clock.unit;
    if (unit == 0) {
        return;
    }
    const line_code code = {.coding = FOBRX_CODING_NRZ,
                            .symbol_count = 2,
                            .widths = {{unit - clock.bias}, {unit + clock.bias}},
                            .step = unit};
    offer(list, code, 0);
    if (constraints.coding != FOBRX_CODING_AUTO ||
        2 * clock.within_two > GREATER(most_covered, clock.on_grid)) {
        offer(list, propose_manchester(&code), 0);
    }
}

size_t propose_codes(const span_list *pulses, float blur_cells, bool clear,
                     code_constraints constraints, line_code codes[MOST_PROPOSALS])
{
    const float jitter = SLICING_BLURS * GREATER(blur_cells, 2);
    shortlist list = {
        .codes = codes, .constraints = constraints, .blur = blur_cells, .clear = clear};
    pair_set pairs;
    pair_set reversed;
    clusters_find(pulses, jitter, &pairs, &reversed);
    if (pairs.count < FEWEST_PAIRS || reversed.count < FEWEST_PAIRS) {
        return 0;
    }
    offer_slot(&list, &pairs);
    offer_two_symbols(&list, &pairs, false);
    offer_two_symbols(&list, &reversed, true);
    const size_t most_covered = list.count > 0 ? list.covered[0] : 0;
    list.count = LESSER(list.count, (size_t)MOST_TWO_SYMBOL_CODES);
    while (list.count > 0 && (list.covered[list.count - 1] * 4 < most_covered * 3 ||
                              list.covered[list.count - 1] * 5 < pairs.count)) {
        list.count--;
    }
    if (constraints.hint) {
        offer(&list, *constraints.hint, 0);
    }
    offer_gridded(&list, pulses, &pairs, most_covered);
    if (clear || constraints.coding != FOBRX_CODING_AUTO) {
        offer_by_runs(&list, &pairs);
        offer_many_symbols(&list, &pairs, FOBRX_CODING_PWM, false);
        offer_many_symbols(&list, &reversed, FOBRX_CODING_PWM, true);
    }
    return list.count;
}
