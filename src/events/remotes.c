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
            return document_fail(self->error, match->line, "this match already names a button, %s",
                                 label_place(rule->match->line).text);
        }
    }
    if (list->rule_count == REMOTES_MAX_MATCHES) {
        return document_fail(self->error, match->line, "more than %d matches", REMOTES_MAX_MATCHES);
    }
    list->rules[list->rule_count++] = (naming_rule){match, named};
    return true;
}

/* Every button has a match, but for the one that is refused. */
static bool make_room(remote_list *list)
{
    if (!list->buttons) {
        list->buttons = reallocarray(NULL, REMOTES_MAX_MATCHES + 1, sizeof *list->buttons);
        list->rules = reallocarray(NULL, REMOTES_MAX_MATCHES, sizeof *list->rules);
    }
    return list->buttons && list->rules;
}

bool remotes_add(remote_list *list, named_button named, const document_item *matches,
                 const make_vocabulary *makes, document_error *error)
{
    char topic[2 * LABEL_TOPIC_SIZE];
    char *end = label_write_topic(topic, named.remote);
    *end++ = '/';
    label_write_topic(end, named.button);
    for (size_t i = 0; i < list->button_count; i++) {
        if (strcmp(list->buttons[i].topic, topic) == 0) {
            return document_fail(error, matches->line,
                                 "this button would share the topic %s with the one %s; rename one",
                                 topic, label_place(list->buttons[i].line).text);
        }
    }
    named.line = matches->line;
    if (!make_room(list) || !(named.topic = strdup(topic))) {
        return document_fail(error, 0, "out of memory");
    }
    list->buttons[list->button_count] = named;
    const size_t rules_before = list->rule_count;
    for (const document_item *match = match_first(matches); match;
         match = match_next(matches, match)) {
        if (!add_rule(&(reader){makes, list, error}, match, &list->buttons[list->button_count])) {
            list->rule_count = rules_before;
            free(named.topic);
            return false;
        }
    }
    list->button_count++;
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
        const named_button named = {.remote = remote->key,
                                    .button = button->key,
                                    .is_doorbell = is_doorbell,
                                    .remote_id = remote->key,
                                    .button_id = button->key};
        if (button != kind && (!label_check(button, self->error) ||
                               !remotes_add(self->list, named, button, self->makes, self->error))) {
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
        if (best && rule->named->is_from_page && !best->named->is_from_page) {
            break; /* the page's rules come last */
        }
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
        if (strcmp(named->remote_id, other->remote_id) == 0 &&
            strcmp(named->button_id, other->button_id) == 0) {
            return named;
        }
    }
    return NULL;
}
