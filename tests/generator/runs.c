#include "generator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *gen_reallocate(void *memory, size_t count, size_t size)
{
    void *grown = reallocarray(memory, count ? count : 1, size);
    if (!grown) {
        fputs("generator: out of memory\n", stderr);
        abort();
    }
    return grown;
}

void gen_runs_add(gen_runs *runs, bool high, double us)
{
    if (us <= 0) {
        return;
    }
    if (runs->count && runs->items[runs->count - 1].high == high) {
        runs->items[runs->count - 1].us += us;
        return;
    }
    if (runs->count == runs->capacity) {
        runs->capacity = 2 * runs->capacity + 64;
        runs->items = gen_reallocate(runs->items, runs->capacity, sizeof *runs->items);
    }
    runs->items[runs->count++] = (gen_run){high, us};
}

void gen_runs_add_pulses(gen_runs *runs, size_t count, double high_us, double low_us)
{
    for (size_t i = 0; i < count; i++) {
        gen_runs_add(runs, true, high_us);
        gen_runs_add(runs, false, low_us);
    }
}

bool gen_runs_add_text(gen_runs *runs, const char *text)
{
    while (text[strspn(text, " ")]) {
        char *end;
        double us = strtod(text, &end);
        if (end == text || !isfinite(us)) {
            return false;
        }
        gen_runs_add(runs, us > 0, fabs(us));
        text = end;
    }
    return true;
}

void gen_runs_add_pwm(gen_runs *runs, const char *bits, double short_us, double long_us)
{
    for (; *bits; bits++) {
        bool one = *bits == '1';
        gen_runs_add_pulses(runs, 1, one ? long_us : short_us, one ? short_us : long_us);
    }
}

void gen_runs_add_ppm(gen_runs *runs, const char *bits, double pulse_us, double short_us,
                      double long_us)
{
    for (; *bits; bits++) {
        gen_runs_add_pulses(runs, 1, pulse_us, *bits == '1' ? long_us : short_us);
    }
    gen_runs_add(runs, true, pulse_us);
}

void gen_runs_add_manchester(gen_runs *runs, const char *bits, double half_us)
{
    for (; *bits; bits++) {
        gen_runs_add(runs, *bits == '1', half_us);
        gen_runs_add(runs, *bits != '1', half_us);
    }
}

void gen_runs_add_diff_manchester(gen_runs *runs, const char *bits, double half_us)
{
    bool level = runs->count && runs->items[runs->count - 1].high;
    for (; *bits; bits++) {
        bool first_half = *bits == '1' ? level : !level;
        level = !first_half;
        gen_runs_add(runs, first_half, half_us);
        gen_runs_add(runs, level, half_us);
    }
}

void gen_runs_add_nrz(gen_runs *runs, const char *bits, double bit_us)
{
    for (; *bits; bits++) {
        gen_runs_add(runs, *bits == '1', bit_us);
    }
}

double gen_runs_us(const gen_runs *runs)
{
    double total_us = 0;
    for (size_t i = 0; i < runs->count; i++) {
        total_us += runs->items[i].us;
    }
    return total_us;
}

void gen_runs_free(gen_runs *runs)
{
    free(runs->items);
    *runs = (gen_runs){0};
}
