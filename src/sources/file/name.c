#define _GNU_SOURCE /* the basename that leaves its argument alone */
#include "sources/file/name.h"

#include <ctype.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sources/file.h"
#include "sources/file/bounds.h"
#include "sources/file/text.h"
#include "sources/quantity.h"
#include "support/numeric.h"

#define RTL_433_RATE_HZ 250e3
#define PORTAPACK_RATE_HZ 500e3
/* Tuners start here. A smaller number with a bare M is a rate, or a distance in metres. */
#define LOWEST_TUNING_HZ 24e6
#define DIGITS "0123456789"

/* Any other extension counts if it is the name of a format. */
static const struct {
    const char *extension;
    const char *format;
    double usual_rate_hz;
} extensions[] = {{".cu8", "cu8", RTL_433_RATE_HZ},
                  {".data", "cu8", RTL_433_RATE_HZ},
                  {".cfile", "cf32", 0},
                  {".complex", "cf32", 0},
                  {".complex16u", "cu8", 0},
                  {".complex16s", "cs8", 0},
                  {".complex32u", "cu16", 0},
                  {".complex32s", "cs16", 0},
                  {".c8", "cs8", PORTAPACK_RATE_HZ},
                  {".c16", "cs16", PORTAPACK_RATE_HZ}};

const char *base_name(const char *path)
{
    return basename(path);
}

const char *extension_of(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

static void read_extension(const char *extension, name_hints *hints)
{
    const char *format = *extension ? extension + 1 : "";
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcasecmp(extension, extensions[i].extension) == 0) {
            format = extensions[i].format;
            hints->usual_rate_hz = extensions[i].usual_rate_hz;
        }
    }
    hints->format = parse_sample_format(format);
}

sample_format format_of_extension(const char *extension)
{
    name_hints hints = {0};
    read_extension(extension, &hints);
    return hints.format;
}

bool takes_text_sidecar(sample_format format)
{
    return (format.number == NUMBER_S8 || format.number == NUMBER_S16) &&
           format.layout == LAYOUT_IQ;
}

bool file_is_sidecar_of(const char *sidecar, const char *samples)
{
    const char *extension = extension_of(sidecar);
    size_t stem_length = (size_t)(extension - sidecar);
    if (strncmp(sidecar, samples, stem_length) != 0) {
        return false;
    }
    const char *other = samples + stem_length;
    if (strcasecmp(extension, ".txt") == 0) {
        return *other == '.' && takes_text_sidecar(format_of_extension(other));
    }
    return (strcasecmp(extension, ".hdr") == 0 && !*other) ||
           (strcasecmp(extension, ".sigmf-meta") == 0 && strcasecmp(other, ".sigmf-data") == 0);
}

/* Compiling a pattern is slow, so callers first look for a word that it needs. */
static bool matches(const char *pattern, const char *name, regmatch_t *groups, size_t group_count)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE) != 0) {
        return false;
    }
    bool found = regexec(&compiled, name, group_count, groups, 0) == 0;
    regfree(&compiled);
    return found;
}

/* strtod would read on past the digits, into an exponent. */
static double whole_number_at(const char *name, regmatch_t group)
{
    return (double)strtoull(name + group.rm_so, NULL, 10);
}

/* gqrx_20240706_092847_433920000_1800000_fc.raw */
static bool read_gqrx_name(const char *name, name_hints *hints)
{
    regmatch_t groups[3];
    if (!mentions(name, "_fc") ||
        !matches("_([0-9]{5,12})_([0-9]{4,9})_fc([^a-z0-9]|$)", name, groups, COUNT_OF(groups))) {
        return false;
    }
    hints->freq_hz = whole_number_at(name, groups[1]);
    hints->rate_hz = whole_number_at(name, groups[2]);
    if (hints->format.number == NUMBER_UNKNOWN) {
        hints->format = parse_sample_format("cf32");
    }
    return true;
}

/* gqrx_20240706_092847_433920000.wav, its demodulated audio */
static void read_gqrx_audio_name(const char *name, name_hints *hints)
{
    regmatch_t groups[2];
    if (mentions(name, "gqrx") &&
        matches("gqrx_[0-9]{8}_[0-9]{6}_([0-9]{5,12})([^0-9]|$)", name, groups, COUNT_OF(groups))) {
        hints->freq_hz = whole_number_at(name, groups[1]);
    }
}

/* SatDump's 2024-07-06_09-28-47_250000SPS_433920000Hz.s16 is IQ. rtl_433 gives the same extensions
 * to levels, and says which: g001_433.92M_250k.am.s16. */
static void read_layout(const char *name, name_hints *hints)
{
    if (hints->format.number == NUMBER_UNKNOWN || hints->format.layout != LAYOUT_LEVEL ||
        matches("[._](am|fm|i|q|logic)\\.[a-z0-9]+$", name, NULL, 0)) {
        return;
    }
    hints->may_be_iq = true;
    if (matches("[0-9]{2}-[0-9]{2}-[0-9]{2}(-[0-9]+)?_[0-9]+sps_[0-9]+hz", name, NULL, 0)) {
        hints->format.layout = LAYOUT_IQ;
    }
}

/* In URH's "-433_92MHz-3_2MSps" the underscore is a point. Anywhere else it parts two numbers. */
static void restore_urh_points(char *name)
{
    regmatch_t whole;
    if (mentions(name, "hz-") &&
        matches("(^|-)[0-9]+(_[0-9]+)?[kmg]?hz-[0-9]+(_[0-9]+)?[kmg]?sps", name, &whole, 1)) {
        for (regoff_t i = whole.rm_so; i < whole.rm_eo; i++) {
            name[i] = name[i] == '_' ? (char)'.' : name[i];
        }
    }
}

typedef struct {
    double value;
    char unit[8];
    size_t length;
    bool has_fraction;
} name_quantity;

/* A number and the letters after it: "433.92M", "433,92 MHz", "250k". */
static bool read_quantity(const char *at, name_quantity *found)
{
    size_t digits = strspn(at, DIGITS);
    size_t point = digits;
    found->has_fraction = (at[point] == '.' || at[point] == ',') && isdigit((uint8_t)at[point + 1]);
    if (found->has_fraction) {
        digits += 1 + strspn(at + point + 1, DIGITS);
    }
    bool spaced = at[digits] == ' ';
    const char *unit = at + digits + spaced;
    size_t letters = 0;
    while (isalpha((uint8_t)unit[letters])) {
        letters++;
    }
    char text[32];
    found->length = digits + spaced + letters;
    if (letters < (spaced ? 2U : 1U) || letters >= sizeof found->unit ||
        found->length >= sizeof text || isdigit((uint8_t)unit[letters])) {
        return false;
    }
    snprintf(found->unit, sizeof found->unit, "%.*s", (int)letters, unit);
    snprintf(text, sizeof text, "%.*s", (int)found->length, at);
    if (found->has_fraction) {
        text[point] = '.';
    }
    return parse_quantity(text, &found->value);
}

/* How surely the quantity is the sample rate; 0 if it is not. */
static int rate_rank(const name_quantity *found, const name_hints *so_far)
{
    if (ends_with(found->unit, "sps")) {
        return 3;
    }
    if (found->value < FOBRX_MIN_RATE_HZ || found->value > FOBRX_MAX_RATE_HZ) {
        return 0;
    }
    if (strcasecmp(found->unit, "k") == 0) {
        return 2;
    }
    return strcmp(found->unit, "M") == 0 && found->value < LOWEST_TUNING_HZ && so_far->freq_hz > 0;
}

static bool is_frequency(const name_quantity *found)
{
    double least_hz = ends_with(found->unit, "Hz")        ? MIN_FREQUENCY_HZ
                      : strcasecmp(found->unit, "M") == 0 ? LOWEST_TUNING_HZ
                                                          : INFINITY;
    return found->value >= least_hz && found->value <= MAX_FREQUENCY_HZ;
}

static void read_quantities(const char *name, name_hints *hints)
{
    int best_rank = 1;
    for (const char *at = name; *(at += strcspn(at, DIGITS));) {
        name_quantity found;
        bool in_word = at > name && isalpha((uint8_t)at[-1]);
        /* "fob433.92M" and "fob2Msps" mean what they say; "ht12k" does not. */
        if (!read_quantity(at, &found) ||
            (in_word && !found.unit[1] && !(found.has_fraction && is_frequency(&found)))) {
            at += strspn(at, DIGITS);
            continue;
        }
        int rank = rate_rank(&found, hints);
        if (rank >= best_rank) {
            best_rank = rank;
            hints->rate_hz = found.value;
        } else if (is_frequency(&found)) {
            hints->freq_hz = GREATER(hints->freq_hz, found.value); /* the other is a bandwidth */
        }
        at += found.length;
    }
}

name_hints read_name(const char *path)
{
    name_hints hints = {0};
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", base_name(path));
    read_extension(extension_of(name), &hints);
    read_layout(name, &hints);
    if (!read_gqrx_name(name, &hints)) {
        read_gqrx_audio_name(name, &hints);
        restore_urh_points(name);
        read_quantities(name, &hints);
    }
    return hints;
}
