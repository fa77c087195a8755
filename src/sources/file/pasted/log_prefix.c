#include "sources/file/pasted/log_prefix.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "support/numeric.h"

enum {
    LONGEST_FIELD = 64,
    MOST_FIELDS = 16 /* bounds the work at each place in a line */
};

/* These return the end of what they find, or null. In a shape, 9 stands for any digit, and a dash
 * for any mark that parts a date. */
static const char *skip_shape(const char *at, const char *shape)
{
    for (; *shape; shape++, at++) {
        const bool fits = *shape == '9'   ? isdigit((unsigned char)*at)
                          : *shape == '-' ? *at && strchr("-./", *at)
                                          : *at == *shape;
        if (!fits) {
            return NULL;
        }
    }
    return at;
}

static const char *skip_timestamp(const char *at)
{
    const char *date_end = skip_shape(at, "9999-99-99");
    const char *clock = date_end && *date_end && strchr(" T_", *date_end) ? date_end + 1 : at;
    const char *end = skip_shape(clock, "99:99:99");
    if (end && skip_shape(end, ".9")) {
        end += 1 + strspn(end + 1, "0123456789");
    }
    return end ? end + (*end == 'Z') : NULL;
}

/* The first closing bracket, unless what comes before it could be a list. */
static const char *skip_to_bracket(const char *at)
{
    bool is_named = false;
    for (size_t i = 0; i < LONGEST_FIELD && at[i] && at[i] != ','; i++) {
        if (at[i] == ']') {
            return is_named ? at + i + 1 : NULL;
        }
        is_named |= isalpha((unsigned char)at[i]) || at[i] == ':';
    }
    return NULL;
}

static const char *skip_syslog_header(const char *at)
{
    static const char *const months[] = {"Jan 9", "Feb 9", "Mar 9", "Apr 9", "May 9", "Jun 9",
                                         "Jul 9", "Aug 9", "Sep 9", "Oct 9", "Nov 9", "Dec 9"};
    for (size_t i = 0; isupper((unsigned char)*at) && i < COUNT_OF(months); i++) {
        if (skip_shape(at, months[i])) {
            return skip_to_bracket(at);
        }
    }
    return NULL;
}

const char *skip_log_prefix(const char *at)
{
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        const char *end = *at == '['                    ? skip_to_bracket(at)
                          : isdigit((unsigned char)*at) ? skip_timestamp(at)
                                                        : skip_syslog_header(at);
        if (!end) {
            break;
        }
        at = end + strspn(end, ": ");
        if (strncmp(at, "->", 2) == 0) {
            at += 2 + strspn(at + 2, " ");
        }
    }
    return at;
}
