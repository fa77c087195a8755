#include "events/remotes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const make_vocabulary *makes;
    remote_list *list;
    document_error *error;
} reader;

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

static bool add_button(const reader *self, const char *remote, const document_item *button,
                       bool is_doorbell)
{
    remote_list *list = self->list;
    char topic[2 * LABEL_TOPIC_SIZE];
    char *end = label_write_topic(topic, remote);
    *end++ = '/';
    label_write_topic(end, button->key);
    for (size_t i = 0; i < list->button_count; i++) {
        if (strcmp(list->buttons[i].topic, topic) == 0) {
            return document_fail(self->error, button->line,
                                 "this button would share the topic %s with the one on line %zu; "
                                 "rename one",
                                 topic, list->buttons[i].line);
        }
    }
    named_button *named = &list->buttons[list->button_count++];
    *named = (named_button){remote, button->key, strdup(topic), button->line, is_doorbell};
    if (!named->topic) {
        return document_fail(self->error, 0, "out of memory");
    }
    for (const document_item *match = match_first(button); match;
         match = match_next(button, match)) {
        if (!add_rule(self, match, named)) {
            return false;
        }
    }
    return true;
}

static bool add_remote(const reader *self, const document_item *remote)
{
    if (!label_check(remote, self->error)) {
        return false;
    }
    if (remote->kind != ITEM_MAP) {
        return document_fail(self->error, remote->line,
                             "the remote '%s' needs its buttons indented under it, as in 'ring: "
                             "{protocol: ev1527, code: 91568f}'",
                             remote->key);
    }
    /* With a match after it, `class` is a button's name like any other. */
    const document_item *kind = document_find(remote, "class");
    kind = kind && kind->kind == ITEM_TEXT ? kind : NULL;
    const bool is_doorbell = kind && strcasecmp(kind->text, "doorbell") == 0;
    if (kind && !is_doorbell && strcasecmp(kind->text, "button") != 0) {
        return document_fail(self->error, kind->line,
                             "a remote's class is button or doorbell, not '%.100s'; what has a "
                             "state goes under sensors",
                             kind->text);
    }
    for (const document_item *button = remote->first; button; button = button->next) {
        if (button != kind && (!label_check(button, self->error) ||
                               !add_button(self, remote->key, button, is_doorbell))) {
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

const named_button *remotes_find_button(const remote_list *list, const named_button *other)
{
    for (size_t i = 0; i < list->button_count; i++) {
        const named_button *named = &list->buttons[i];
        if (strcmp(named->remote, other->remote) == 0 &&
            strcmp(named->button, other->button) == 0) {
            return named;
        }
    }
    return NULL;
}
