#include "events/label.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Control characters, and the two ranges of non-characters for which brokers hang up. */
static bool is_forbidden(const unsigned char *at)
{
    const bool control = at[0] < 0x20 || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
    const bool in_first_range = at[0] == 0xef && at[1] == 0xb7 && at[2] >= 0x90 && at[2] < 0xb0;
    const bool ends_a_plane =
        (at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe) ||
        (at[0] >= 0xf0 && (at[1] & 0xf) == 0xf && at[2] == 0xbf && at[3] >= 0xbe);
    return control || in_first_range || ends_a_plane;
}

bool label_check(const document_item *item, document_error *error)
{
    const size_t length = strlen(item->key);
    if (length == 0 || length > LABEL_MAX_BYTES) {
        return document_fail(error, item->line, "a name takes from 1 to %d bytes", LABEL_MAX_BYTES);
    }
    for (size_t at = 0; at < length; at++) {
        if (is_forbidden((const unsigned char *)item->key + at)) {
            return document_fail(error, item->line, "a name cannot hold control characters");
        }
    }
    return true;
}

place_text label_place(size_t line)
{
    place_text place = {"named on the page"};
    if (line > 0) {
        snprintf(place.text, sizeof place.text, "on line %zu of the configuration", line);
    }
    return place;
}

char *label_write_topic(char *topic, const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at >= 0x80 || isalnum(*at) || strchr("-_. ", *at)) {
            *topic++ = (char)(*at == ' ' ? '_' : *at);
        } else {
            topic += snprintf(topic, sizeof "%FF", "%%%02X", *at);
        }
    }
    *topic = '\0';
    return topic;
}
