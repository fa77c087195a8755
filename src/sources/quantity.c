#include "sources/quantity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

#define DIGITS "0123456789"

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

/* Whether `mark` stands between thousands: "500,000", "1 000 000" or "433.920.000". */
static bool groups_thousands(const char *text, char mark)
{
    const char *at = text + strspn(text, DIGITS);
    size_t groups = 0;
    for (; at > text && *at == mark && strspn(at + 1, DIGITS) == 3; at += 4) {
        groups++;
    }
    bool has_prefix = strpbrk(at, "kKmMgG"); /* "433,920 MHz" has a decimal comma */
    return groups > 1 || (groups == 1 && mark != '.' && !has_prefix);
}

bool parse_written_quantity(const char *text, double *value)
{
    static const char padding[] = " \"',;";
    char plain[64];
    text += strspn(text, padding);
    size_t length = strcspn(text, "#");
    while (length > 0 && strchr(padding, text[length - 1])) {
        length--;
    }
    char mark = text[strspn(text, DIGITS)];
    bool grouped = mark && strchr(",. '_", mark) && groups_thousands(text, mark);
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + 1 < sizeof plain; i++) {
        if (!grouped || text[i] != mark) {
            plain[kept++] = text[i] == ',' ? (char)'.' : text[i];
        }
    }
    plain[kept] = '\0';
    return length < sizeof plain && parse_quantity(plain, value);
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

bool parse_modulation(const char *text, fobrx_modulation *modulation)
{
    for (fobrx_modulation each = 0; fobrx_modulation_name(each); each++) {
        if (strcasecmp(text, fobrx_modulation_name(each)) == 0) {
            *modulation = each;
            return true;
        }
    }
    return false;
}

bool parse_coding(const char *text, fobrx_coding *coding)
{
    for (fobrx_coding each = 0; fobrx_coding_name(each); each++) {
        if (strcasecmp(text, fobrx_coding_name(each)) == 0) {
            *coding = each;
            return true;
        }
    }
    return false;
}
