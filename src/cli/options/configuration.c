#include "cli/options/configuration.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/numeric.h"

/* Of each pair only one can hold, so a flag for either beats both keys. */
static const char *const rivals[][2] = {{"freq", "hop"}, {"quiet", "verbose"}};

typedef struct {
    configuration *config;
    const option_parser *parser;
    const configuration_words *words;
    document_error *error;
} loader;

static const char *rival_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (strcmp(name, rivals[i][0]) == 0 || strcmp(name, rivals[i][1]) == 0) {
            return rivals[i][strcmp(name, rivals[i][0]) == 0];
        }
    }
    return NULL;
}

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool set_switch(const loader *self, const document_item *item, const option *row,
                       void *target)
{
    const char *text = item->kind == ITEM_TEXT ? item->text : "";
    if (is_among(text, (const char *[]){"true", "yes", "on", "1", NULL})) {
        row->set(NULL, target);
        return true;
    }
    return is_among(text, (const char *[]){"false", "no", "off", "0", NULL}) ||
           document_fail(self->error, item->line, "%s takes true or false", row->name);
}

/* The document keeps the new text, and frees it with the rest. */
static bool rewrite(const loader *self, document_item *item, const char *head, size_t head_length,
                    const char *tail)
{
    const size_t size = head_length + strlen(tail) + 1;
    char *text = malloc(size);
    if (!text) {
        document_fail(self->error, 0, "out of memory");
        return false;
    }
    snprintf(text, size, "%.*s%s", (int)head_length, head, tail);
    free(item->text);
    item->text = text;
    return true;
}

static bool anchor_path(const loader *self, document_item *item)
{
    const char *home = getenv("HOME");
    if (home && strncmp(item->text, "~/", 2) == 0) {
        return rewrite(self, item, home, strlen(home), item->text + 1);
    }
    const char *file = self->error->name;
    const char *slash = strrchr(file, '/');
    return !slash || !item->text[0] || item->text[0] == '/' || strcmp(item->text, "-") == 0 ||
           rewrite(self, item, file, (size_t)(slash - file) + 1, item->text);
}

static bool check_text(const loader *self, const document_item *item, const char *name)
{
    if (item->kind == ITEM_TEXT) {
        return true;
    }
    document_fail(self->error, item->line,
                  item->kind == ITEM_BLANK ? "%s needs a value; quote one that starts with #"
                                           : "%s takes one value, on the same line",
                  name);
    return false;
}

static bool pass_to_setter(const loader *self, const document_item *item, const option *row,
                           void *target)
{
    const char *expected = row->set(item->text, target);
    return !expected || document_fail(self->error, item->line, "%s %s", row->name,
                                      describe_refusal(row, expected, item->text).text);
}

static bool set_value(const loader *self, document_item *item, const option *row, void *target)
{
    const bool is_path = strncmp(row->value_name, "FILE", strlen("FILE")) == 0 ||
                         is_among(row->value_name, (const char *[]){"DIR", "PATH", NULL});
    return check_text(self, item, row->name) && (!is_path || anchor_path(self, item)) &&
           pass_to_setter(self, item, row, target);
}

static bool set_joined(const loader *self, document_item *list, const option *row, void *target)
{
    for (const document_item *item = list->first; item; item = item->next) {
        if (!check_text(self, item, row->name) ||
            (list->text && !rewrite(self, list, list->text, strlen(list->text), ",")) ||
            !rewrite(self, list, list->text ? list->text : "", list->text ? strlen(list->text) : 0,
                     item->text)) {
            return false;
        }
    }
    return list->count == 0 || pass_to_setter(self, list, row, target);
}

static bool set_option(const loader *self, document_item *item, const option *row, void *target)
{
    if (!row->value_name) {
        return set_switch(self, item, row, target);
    }
    if (item->kind == ITEM_LIST && strstr(row->value_name, ",...")) {
        return set_joined(self, item, row, target);
    }
    if (item->kind != ITEM_LIST || !strstr(row->help, "repeated")) {
        return set_value(self, item, row, target);
    }
    for (document_item *entry = item->first; entry; entry = entry->next) {
        if (!set_value(self, entry, row, target)) {
            return false;
        }
    }
    return true;
}

/* Where a key's password goes, or null for any other key. */
static const char **password_of(configuration *config, const char *key)
{
    return strcmp(key, "mqtt-password") == 0  ? &config->mqtt_password
           : strcmp(key, "web-password") == 0 ? &config->web_password
                                              : NULL;
}

static bool is_setting(const loader *self, const char *name)
{
    void *target;
    if (is_among(name, (const char *[]){"check", "config", "help", "version", NULL})) {
        return false;
    }
    return names_have_key(name) || password_of(self->config, name) ||
           option_named(self->parser, name, &target) || self->words->is_for_another_command(name);
}

static bool refuse_key(const loader *self, const document_item *item)
{
    char respelt[64];
    snprintf(respelt, sizeof respelt, "%s", item->key + strspn(item->key, "-"));
    for (char *at = respelt; *at; at++) {
        *at = (char)(*at == '_' || *at == ' ' ? '-' : *at >= 'A' && *at <= 'Z' ? *at | ' ' : *at);
    }
    /* What follows a colon may be a password that lacks the space before it. */
    const int length = (int)LESSER(strcspn(item->key, ":="), 100);
    const char *no_break_space = "\xc2\xa0";
    if (strstr(item->key, no_break_space)) {
        return document_fail(self->error, item->line,
                             "this line has a no-break space; type a plain one");
    }
    if (is_setting(self, respelt)) {
        return document_fail(self->error, item->line, "'%.*s' is spelt %s", length, item->key,
                             respelt);
    }
    return document_fail(
        self->error, item->line, "'%.*s' is no setting; %s", length, item->key,
        item->kind == ITEM_MAP
            ? "a remote goes under 'remotes:' and a sensor under 'sensors:', indented"
            : "a key is a long option of fobrx listen or decode, remotes, sensors or ignore");
}

static bool apply_entry(const loader *self, document_item *item)
{
    if (!is_setting(self, item->key)) {
        return refuse_key(self, item);
    }
    if (names_have_key(item->key)) {
        return names_read(&self->config->names, item, &self->words->makes, self->error);
    }
    const char **password = password_of(self->config, item->key);
    if (password) {
        *password = item->text;
        return check_text(self, item, item->key);
    }
    void *target;
    const option *row = option_named(self->parser, item->key, &target);
    const char *rival = rival_of(item->key);
    if (!row || option_was_given(self->parser, item->key) ||
        (rival && option_was_given(self->parser, rival))) {
        return true;
    }
    if (rival && row->value_name && document_find(self->config->root, rival)) {
        return document_fail(self->error, item->line, "give %s or %s, not both", item->key, rival);
    }
    return set_option(self, item, row, target);
}

bool configuration_apply(configuration *self, const char *text, size_t size,
                         const option_parser *parser, const configuration_words *words,
                         document_error *error)
{
    self->root = document_parse(text, size, error);
    if (!self->root) {
        return false;
    }
    if (self->root->kind != ITEM_MAP && self->root->kind != ITEM_BLANK) {
        return document_fail(error, self->root->line,
                             "expected lines of 'key: value', with a space after the colon");
    }
    const loader state = {self, parser, words, error};
    /* Makes go first, since other keys may name them. */
    const document_item *makes = document_find(self->root, "makes");
    for (int pass = 0; pass < 2; pass++) {
        for (document_item *item = self->root->first; item; item = item->next) {
            if ((item == makes) == (pass == 0) && !apply_entry(&state, item)) {
                return false;
            }
        }
    }
    return true;
}

const char *choose_password(const char *variable, const char *configured)
{
    const char *password = getenv(variable);
    password = password && *password ? password : configured;
    return password && *password ? password : NULL;
}

bool configuration_is_in_use(const configuration *self)
{
    return self->root && self->root->kind == ITEM_MAP;
}

names_text describe_names(const device_names *names)
{
    const size_t buttons = names->remotes.button_count;
    const size_t sensors = names->sensors.count;
    names_text said;
    const int length = snprintf(said.text, sizeof said.text, "%zu named button%s", buttons,
                                buttons == 1 ? "" : "s");
    if (sensors > 0) {
        snprintf(said.text + length, sizeof said.text - (size_t)length, " and %zu sensor%s",
                 sensors, sensors == 1 ? "" : "s");
    }
    return said;
}

void configuration_free(configuration *self)
{
    names_free(&self->names);
    document_free(self->root);
    self->root = NULL;
}
