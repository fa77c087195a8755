#include "sources/quantity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

static const struct {
    const char *letter;
    double factor;
} prefixes[] = {{"G", 1e9}, {"M", 1e6}, {"k", 1e3}, {"", 1}};

bool parse_quantity(const char *text, double *value)
{
    static const char *const units[] = {"", "Hz", "sps", "S/s"};
    char *end;
    double number = strtod(text, &end);
    if (end == text || strpbrk(text, "xX")) {
        return false;
    }
    end += strspn(end, " ");
    for (size_t p = 0; p < COUNT_OF(prefixes); p++) {
        size_t length = strlen(prefixes[p].letter);
        if (strncasecmp(end, prefixes[p].letter, length) != 0) {
            continue;
        }
        for (size_t u = 0; u < COUNT_OF(units); u++) {
            if (strcasecmp(end + length, units[u]) == 0) {
                /* To a thousandth, so that 433.92M is 433920000 exactly. */
                *value = round(number * prefixes[p].factor * 1e3) / 1e3;
                return isfinite(*value);
            }
        }
    }
    return false;
}

quantity_text format_quantity(double value, const char *unit)
{
    size_t p = 0;
    while (p + 1 < COUNT_OF(prefixes) && !(fabs(value) >= prefixes[p].factor)) {
        p++;
    }
    quantity_text result;
    snprintf(result.text, sizeof result.text, "%.9g %s%s", value / prefixes[p].factor,
             prefixes[p].letter, unit);
    return result;
}
