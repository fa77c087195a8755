/* The blind decoder measured its shapes over whole frames, so they hold at any SNR at which it gets
 * the bits. They are compared as the pulses and gaps that this message holds, since two sets of
 * shapes can spell the same signal: alternating bits fit a gap-first code and a pulse-first one. */
#include "makes/timing.h"

#include "linecode/tuning.h"
#include "makes/grammar.h"
#include "support/numeric.h"
#include "support/vector.h"

/* A 1:2 code misses a 1:3 code by 0.43 units; real remotes miss their own by under 0.15. */
static const float MOST_MISFIT_UNITS = 0.22F;
/* The shapes of a weak signal are rougher. */
static const float MOST_WEAK_MISFIT_UNITS = 0.33F;
/* A long run's error grows with its length. */
static const float MOST_MISFIT_SHARE = 0.025F;
/* Slow transmitters and receivers stretch pulses, by a quarter of a unit in real recordings. */
static const float MOST_BIAS_UNITS = 0.5F;
/* A header, a preamble and some damage leave this share of the runs unlike any symbol. */
static const float MOST_STRAY_SHARE = 0.25F;

enum {
    /* A pulse for each symbol, and a gap for each pair of them. */
    MOST_WIDTHS = MOST_SYMBOLS * (1 + MOST_SYMBOLS)
};

typedef struct {
    float units;
    float us;
    float sign; /* of the bias: 1 for a pulse, -1 for a gap */
} width;

static size_t list_widths(const make *kind, const sighting *seen, width widths[MOST_WIDTHS])
{
    uint64_t pairs = 0;
    unsigned singles = 1U << seen->symbols[0];
    for (size_t at = 1; at < seen->count; at++) {
        pairs |= (uint64_t)1 << (MOST_SYMBOLS * seen->symbols[at - 1] + seen->symbols[at]);
        singles |= 1U << seen->symbols[at];
    }
    const symbol_shape *wanted = kind->shapes;
    size_t count = 0;
    for (size_t symbol = 0; symbol < kind->symbol_count; symbol++) {
        const symbol_shape shown = code_shape(seen->code, symbol);
        if (singles >> symbol & 1) {
            widths[count++] = (width){wanted[symbol].pulse, shown.pulse, 1};
        }
        for (size_t next = 0; next < kind->symbol_count; next++) {
            if (pairs >> (MOST_SYMBOLS * symbol + next) & 1) {
                widths[count++] = (width){wanted[symbol].trail + wanted[next].lead,
                                          shown.trail + code_shape(seen->code, next).lead, -1};
            }
        }
    }
    return count;
}

float fitting_unit_us(const make *kind, const sighting *seen)
{
    if (kind->coding != seen->code->coding || kind->symbol_count != seen->code->symbol_count) {
        return 0;
    }
    if (kind->coding == FOBRX_CODING_MANCHESTER || kind->shapes[0].pulse == 0) {
        return code_unit(seen->code);
    }
    width widths[MOST_WIDTHS];
    const size_t count = list_widths(kind, seen, widths);

    /* Least squares for us = unit * units + bias * sign. */
    float units_units = 0;
    float units_sign = 0;
    float units_us = 0;
    float sign_us = 0;
    for (const width *each = widths; each < widths + count; each++) {
        units_units += each->units * each->units;
        units_sign += each->units * each->sign;
        units_us += each->units * each->us;
        sign_us += each->sign * each->us;
    }
    const float determinant = units_units * (float)count - units_sign * units_sign;
    const float unit_us = (units_us * (float)count - sign_us * units_sign) / determinant;
    const float bias_us = (sign_us * units_units - units_us * units_sign) / determinant;

    const float most_units = seen->weak ? MOST_WEAK_MISFIT_UNITS : MOST_MISFIT_UNITS;
    bool fits = fabsf(bias_us) <= MOST_BIAS_UNITS * unit_us;
    for (const width *each = widths; fits && each < widths + count; each++) {
        const float misfit_us = each->us - unit_us * each->units - bias_us * each->sign;
        fits = fabsf(misfit_us) <= unit_us * (most_units + MOST_MISFIT_SHARE * each->units);
    }
    return fits ? unit_us : 0;
}

/* The sum of each run's squared distance to the nearest width, in units; infinite if too many are
 * near none. */
static float misfit_to(const line_code *code, float unit, const span_list *pulses)
{
    float sum = 0;
    size_t strays = 0;
    for (size_t run = 0; run + 2 < 2 * pulses->count; run++) {
        const span *pulse = &pulses->spans[run / 2];
        const float cells = run % 2 ? pulse[1].start - pulse->end : pulse->end - pulse->start;
        const float *widths = code->widths[run % 2 ? LOW : HIGH];
        float units = MOST_WEAK_MISFIT_UNITS;
        for (size_t at = 0; at < MOST_SYMBOLS && widths[at] > 0; at++) {
            units = LESSER(units, fabsf(cells - widths[at]) / unit);
        }
        sum += units * units;
        strays += units == MOST_WEAK_MISFIT_UNITS;
    }
    return (float)strays > MOST_STRAY_SHARE * 2 * (float)pulses->count ? INFINITY : sum;
}

/* The median pulse and gap are each one of the make's widths, and any two give a clock and a bias.
 * That must be small, or it would turn any ratio into the make's. */
nominal_timing timing_nominal(const make *kind, const span_list *pulses,
                              const float median_cells[2], float cell_us)
{
    const line_code units = make_line_code(kind, 1, 0);
    float least = INFINITY;
    nominal_timing best = {.unit_cells = 0};
    for (size_t high = 0; high < MOST_SYMBOLS && units.widths[HIGH][high] > 0; high++) {
        for (size_t low = 0; low < MOST_SYMBOLS && units.widths[LOW][low] > 0; low++) {
            const float unit = (median_cells[HIGH] + median_cells[LOW]) /
                               (units.widths[HIGH][high] + units.widths[LOW][low]);
            const float bias = median_cells[HIGH] - unit * units.widths[HIGH][high];
            if (!within(kind->unit_us, unit * cell_us) || fabsf(bias) > MOST_MISFIT_UNITS * unit) {
                continue;
            }
            const line_code tried = make_line_code(kind, unit, bias);
            const float misfit = misfit_to(&tried, unit, pulses) + fabsf(bias) / unit;
            if (misfit < least) {
                least = misfit;
                best = (nominal_timing){tried, unit, bias};
            }
        }
    }
    return best;
}

bool median_runs(const span_list *pulses, float median_cells[2], scratch *pool)
{
    const scratch_mark mark = pool->top;
    float *widths = TAKE(pool, float, pulses->count);
    for (size_t level = 0; widths && level < 2; level++) {
        for (size_t at = 0; at + 1 < pulses->count; at++) {
            const span *pulse = &pulses->spans[at];
            widths[at] = level == HIGH ? pulse->end - pulse->start : pulse[1].start - pulse->end;
        }
        /* Where half the runs are short, the median is the longest of those: take its group's mean.
         */
        const float median = vector_quantile(widths, pulses->count - 1, 0.5);
        float sum = 0;
        float count = 0;
        for (size_t at = 0; at + 1 < pulses->count; at++) {
            const bool is_near = within_ratio(widths[at], median, DISTINCT_RATIO);
            sum += is_near ? widths[at] : 0;
            count += (float)is_near;
        }
        median_cells[level] = count > 0 ? sum / count : median;
    }
    pool->top = mark;
    return widths != NULL;
}
