#include "remotes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    WORD_BITS = 9
};

static void set_symbol(remote *sender, size_t value, double first, double second)
{
    sender->symbols[value][0] = first;
    sender->symbols[value][1] = second;
    sender->values = value + 1;
}

static void draw_header(remote *sender, gen_random *random)
{
    static const double headers[][MOST_HEADER_RUNS] = {
        {0}, {1, -16}, {9, -13}, {1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -15}};
    memcpy(sender->header, headers[gen_below(random, 4)], sizeof sender->header);
}

static void draw_pwm(remote *sender, gen_random *random)
{
    const double wide = gen_uniform(random, 1.8, 4);
    sender->coding = FOBRX_CODING_PWM;
    sender->digit_count = 8 * (2 + gen_below(random, 5));
    if (sender->family == FAMILY_PWM_GAP_FIRST) {
        sender->header[0] = 1;
        set_symbol(sender, 0, -wide, 1);
        set_symbol(sender, 1, -1, wide);
    } else if (sender->family == FAMILY_MANY_PULSES) {
        const size_t values = 3 + gen_below(random, 2);
        const bool keeps_period = gen_below(random, 2);
        for (size_t value = 0; value < values; value++) {
            set_symbol(sender, value, 1 + (double)value, keeps_period ? (double)value - 4 : -1);
        }
    } else {
        set_symbol(sender, 0, 1, -wide);
        set_symbol(sender, 1, wide, -1);
        draw_header(sender, random);
    }
    if (sender->family == FAMILY_PWM_NO_PAUSE) {
        memcpy(sender->header, (double[]){wide + 3, -wide, 0}, 3 * sizeof(double));
        sender->trailer[0] = 0;
    }
}

static void draw_ppm(remote *sender, gen_random *random)
{
    const double gap = gen_uniform(random, 1, 3);
    const size_t values = sender->family == FAMILY_PPM ? 2 : 4 + gen_below(random, 5);
    sender->coding = FOBRX_CODING_PPM;
    for (size_t value = 0; value < values; value++) {
        set_symbol(sender, value, 1, values == 2 ? -gap * (1 + (double)value) : -1 - (double)value);
    }
    sender->digit_count = 3 * values + 10 + gen_below(random, 20);
    /* The closing pulse may be wide. */
    sender->trailer[0] = gen_below(random, 2) ? 1 : 4;
    sender->trailer[1] = -45;
}

remote remote_draw(remote_family family, gen_random *random)
{
    remote sender = {.family = family,
                     .unit_us = gen_uniform(random, 200, 600),
                     .trailer = {-60},
                     .fixed_start = "",
                     .fixed_end = "",
                     .digit_count = 28 + 2 * gen_below(random, 14),
                     .repeats = 3 + (unsigned)gen_below(random, 3)};
    sender.bias_us = sender.unit_us * gen_uniform(random, -0.12, 0.12);
    if (family <= FAMILY_MANY_PULSES) {
        draw_pwm(&sender, random);
    } else if (family <= FAMILY_MANY_GAPS) {
        draw_ppm(&sender, random);
    } else if (family <= FAMILY_ENDLESS) {
        set_symbol(&sender, 0, -1, 1);
        set_symbol(&sender, 1, 1, -1);
        sender.coding = family == FAMILY_MANCHESTER ? FOBRX_CODING_MANCHESTER : FOBRX_CODING_AUTO;
        sender.trailer[0] = family == FAMILY_ENDLESS ? 0 : -20;
        sender.repeats += family == FAMILY_ENDLESS ? 4 : 0;
    } else {
        const bool rz = family == FAMILY_RZ;
        set_symbol(&sender, 0, family == FAMILY_PIWM ? 1 : -1, rz ? -1 : 0);
        set_symbol(&sender, 1, family == FAMILY_PIWM ? 2 : 1, rz ? -1 : 0);
        sender.coding = family == FAMILY_PIWM ? FOBRX_CODING_PIWM
                        : rz                  ? FOBRX_CODING_RZ
                                              : FOBRX_CODING_NRZ;
        /* Enough to tell the code from a simpler one. PIWM must end on a pulse. */
        sender.fixed_start = family == FAMILY_PIWM ? "01011" : "110100111000";
        sender.fixed_end = family == FAMILY_PIWM ? "" : "1";
        sender.trailer[0] = -100;
    }
    return sender;
}

void remote_draw_digits(const remote *sender, gen_random *random, char digits[MOST_DIGITS + 1])
{
    for (size_t at = 0; at < sender->digit_count; at++) {
        const size_t other = gen_below(random, at + 1);
        digits[at] = other < at ? digits[other] : '0';
        digits[other] = (char)('0' + (at < 3 * sender->values ? at % sender->values
                                                              : gen_below(random, sender->values)));
    }
    digits[sender->digit_count] = '\0';
}

static void add_runs(const remote *sender, const double *units, double sign, gen_runs *runs)
{
    for (; *units != 0; units++) {
        gen_runs_add(runs, sign * *units > 0, fabs(*units) * sender->unit_us);
    }
}

void remote_send(const remote *sender, const char *digits, gen_random *random, gen_runs *runs)
{
    char all[2 * MOST_DIGITS];
    snprintf(all, sizeof all, "%s%s%s", sender->fixed_start, digits, sender->fixed_end);
    const size_t first = runs->count;
    for (unsigned repeat = 0; repeat < sender->repeats; repeat++) {
        add_runs(sender, sender->header, 1, runs);
        for (size_t at = 0; all[at]; at++) {
            if (sender->family == FAMILY_MANCHESTER_WORDS && at % WORD_BITS == 0) {
                add_runs(sender, (double[]){-1, 3, -1, 0}, 1, runs);
            }
            const bool turned = sender->family == FAMILY_PIWM && at % 2 == 1;
            add_runs(sender, sender->symbols[all[at] - '0'], turned ? -1 : 1, runs);
        }
        add_runs(sender, sender->trailer, 1, runs);
    }
    double late_us = 0;
    for (gen_run *run = runs->items + first; run < runs->items + runs->count; run++) {
        const double next_late_us = 0.02 * sender->unit_us * gen_normal(random);
        run->us += (run->high ? sender->bias_us : -sender->bias_us) + next_late_us - late_us;
        late_us = next_late_us;
    }
}
