#include "events/remotes.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TOPIC_SIZE = 2 * (3 * REMOTES_MAX_NAME_BYTES + 1) /* two names of escapes alone */
};

typedef struct {
    const make_vocabulary *makes;
    remote_list *list;
    document_error *error;
} reader;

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

static bool check_name(const reader *self, const document_item *item)
{
    const size_t length = strlen(item->key);
    if (length == 0 || length > REMOTES_MAX_NAME_BYTES) {
        return document_fail(self->error, item->line, "a name takes from 1 to %d bytes",
                             REMOTES_MAX_NAME_BYTES);
    }
    for (size_t at = 0; at < length; at++) {
        if (is_forbidden((const unsigned char *)item->key + at)) {
            return document_fail(self->error, item->line, "a name cannot hold control characters");
        }
    }
    return true;
}

/* Users' automations hold these topics, so the spelling can never change. Returns the end. */
static char *write_topic_level(char *topic, const char *name)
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

static bool add_rule(const reader *self, const document_item *match, const named_button *named)
{
    remote_list *list = self->list;
    if (!match_check(match, self->makes, self->error)) {
        return false;
    }
    for (size_t i = 0; i < list->rule_count; i++) {
        const naming_rule *rule = &list->rules[i];
        if (rule->named != named && match_equals(rule->match, match)) {
            return document_fail(self->error, match->line,
                                 "this match already names a button, on line %zu",
                                 rule->match->line);
        }
    }
    if (list->rule_count == REMOTES_MAX_MATCHES) {
        return document_fail(self->error, match->line, "more than %d matches", REMOTES_MAX_MATCHES);
    }
    list->rules[list->rule_count++] = (naming_rule){match, named};
    return true;
}

static bool add_button(const reader *self, const char *remote, const document_item *button)
{
    remote_list *list = self->list;
    char topic[TOPIC_SIZE];
    char *end = write_topic_level(topic, remote);
    *end++ = '/';
    write_topic_level(end, button->key);
    for (size_t i = 0; i < list->button_count; i++) {
        if (strcmp(list->buttons[i].topic, topic) == 0) {
            return document_fail(self->error, button->line,
                                 "this button would share the topic %s with the one on line %zu; "
                                 "rename one",
                                 topic, list->buttons[i].line);
        }
    }
    named_button *named = &list->buttons[list->button_count++];
    *named = (named_button){remote, button->key, strdup(topic), button->line};
    if (!named->topic) {
        return document_fail(self->error, 0, "out of memory");
    }
    if (button->kind != ITEM_LIST || button->count == 0) {
        return add_rule(self, button, named);
    }
    for (const document_item *match = button->first; match; match = match->next) {
        if (!add_rule(self, match, named)) {
            return false;
        }
    }
    return true;
}

static bool add_remote(const reader *self, const document_item *remote)
{
    if (!check_name(self, remote)) {
        return false;
    }
    if (remote->kind != ITEM_MAP) {
        return document_fail(self->error, remote->line,
                             "the remote '%s' needs its buttons indented under it, as in 'ring: "
                             "{protocol: ev1527, code: 91568f}'",
                             remote->key);
    }
    for (const document_item *button = remote->first; button; button = button->next) {
        if (!check_name(self, button) || !add_button(self, remote->key, button)) {
            return false;
        }
    }
    return true;
}

bool remotes_read(const document_item *remotes, const make_vocabulary *makes, remote_list *list,
                  document_error *error)
{
    if (!remotes || remotes->kind == ITEM_BLANK) {
        return true;
    }
    if (remotes->kind != ITEM_MAP) {
        return document_fail(error, remotes->line,
                             "remotes needs names indented under it, as in 'Front door:', with no "
                             "dashes");
    }
    /* Every button has a match, but for the one that is refused. */
    list->buttons = reallocarray(NULL, REMOTES_MAX_MATCHES + 1, sizeof *list->buttons);
    list->rules = reallocarray(NULL, REMOTES_MAX_MATCHES, sizeof *list->rules);
    if (!list->buttons || !list->rules) {
        return document_fail(error, 0, "out of memory");
    }
    const reader self = {makes, list, error};
    for (const document_item *remote = remotes->first; remote; remote = remote->next) {
        if (!add_remote(&self, remote)) {
            return false;
        }
    }
    return true;
}

void remotes_free(remote_list *list)
{
    for (size_t i = 0; i < list->button_count; i++) {
        free(list->buttons[i].topic);
    }
    free(list->buttons);
    free(list->rules);
    *list = (remote_list){0};
}

const naming_rule *remotes_find(const remote_list *list, const fobrx_record *record)
{
    const naming_rule *best = NULL;
    match_fit best_fit = MATCH_MISSES;
    for (size_t i = 0; i < list->rule_count; i++) {
        const naming_rule *rule = &list->rules[i];
        const match_fit fit = match_fits(rule->match, record);
        if (fit != MATCH_MISSES && (!best || rule->match->count > best->match->count ||
                                    (rule->match->count == best->match->count && fit > best_fit))) {
            best = rule;
            best_fit = fit;
        }
    }
    return best;
}
