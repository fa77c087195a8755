#include "support/yaml_document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the one at hand */
    const char *text;
    size_t size;
    document_error *error;
} reader;

bool document_fail(document_error *error, size_t line, const char *format, ...)
{
    /* Half of the room, so that a long name cannot push the cause out. */
    const int name_room = DOCUMENT_ERROR_SIZE / 2;
    int used =
        line ? snprintf(error->text, sizeof error->text, "%.*s:%zu: ", name_room, error->name, line)
             : snprintf(error->text, sizeof error->text, "%.*s: ", name_room, error->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text + used, sizeof error->text - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

static size_t line_of_byte(const reader *self, size_t offset)
{
    size_t line = 1;
    for (size_t at = 0; at < offset && at < self->size; at++) {
        line += self->text[at] == '\n';
    }
    return line;
}

/* Whether `mark` stands on that line: anywhere, or else as the first thing after spaces. */
static bool line_has(const reader *self, size_t line, const char *mark, bool anywhere)
{
    size_t at = 0;
    for (; line > 1 && at < self->size; at++) {
        line -= self->text[at] == '\n';
    }
    for (; at + strlen(mark) <= self->size && self->text[at] != '\n'; at++) {
        if (memcmp(self->text + at, mark, strlen(mark)) == 0) {
            return true;
        }
        if (!anywhere && self->text[at] != ' ') {
            break;
        }
    }
    return false;
}

static bool explain_failure(const reader *self)
{
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return document_fail(self->error, 0, "out of memory");
    }
    if (parser->error == YAML_READER_ERROR) {
        return document_fail(self->error, line_of_byte(self, parser->problem_offset),
                             "%s; save the file as plain text in UTF-8", parser->problem);
    }
    const size_t line = parser->problem_mark.line + 1;
    if (line_has(self, line, "\t", false)) {
        return document_fail(self->error, line, "a tab indents this line, and YAML takes spaces");
    }
    if (line_has(self, line, "```", false)) {
        return document_fail(self->error, line, "remove the ``` that came with the pasted text");
    }
    /* It may look like a key's space, which the parser misses only on the next line. */
    for (size_t near = line; near > 0 && near + 1 >= line; near--) {
        if (line_has(self, near, "\xc2\xa0", true)) {
            return document_fail(self->error, near,
                                 "this line has a no-break space; type a plain one");
        }
    }
    if (parser->context && parser->context_mark.line != parser->problem_mark.line) {
        return document_fail(self->error, line, "not valid YAML: %s, %s that began on line %zu",
                             parser->problem, parser->context, parser->context_mark.line + 1);
    }
    return document_fail(self->error, line,
                         "not valid YAML: %s; check the indentation, and put text with "
                         "punctuation in quotes",
                         parser->problem);
}

static bool advance(reader *self)
{
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) || explain_failure(self);
}

static size_t current_line(const reader *self)
{
    return self->event.start_mark.line + 1;
}

static bool refuse(const reader *self, const char *cause)
{
    document_fail(self->error, current_line(self), "%s", cause);
    return false;
}

static bool is_plain_yaml(const reader *self)
{
    const yaml_event_t *event = &self->event;
    if (event->type == YAML_ALIAS_EVENT ||
        (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor)) {
        return refuse(self, "aliases are not supported; quote text that starts with * or &");
    }
    const yaml_char_t *tag = event->type == YAML_SCALAR_EVENT ? event->data.scalar.tag
                             : event->type == YAML_MAPPING_START_EVENT
                                 ? event->data.mapping_start.tag
                                 : event->data.sequence_start.tag;
    return !tag || strcmp((const char *)tag, YAML_STR_TAG) == 0 ||
           refuse(self, "tags are not supported; quote text that starts with !");
}

static bool is_blank(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0 &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool copy_text(const reader *self, char **copy)
{
    const char *value = (const char *)self->event.data.scalar.value;
    if (strlen(value) != self->event.data.scalar.length) {
        return refuse(self, "text cannot hold a NUL character");
    }
    *copy = strdup(value);
    return *copy || refuse(self, "out of memory");
}

static bool read_key(reader *self, const document_item *map, document_item *entry)
{
    if (!is_plain_yaml(self)) {
        return false;
    }
    if (self->event.type != YAML_SCALAR_EVENT) {
        return refuse(self, "a key must be text; quote one that starts with [ or {");
    }
    if (!copy_text(self, &entry->key)) {
        return false;
    }
    for (const document_item *earlier = map->first; earlier != entry; earlier = earlier->next) {
        if (earlier->key && strcmp(earlier->key, entry->key) == 0) {
            return document_fail(self->error, entry->line, "'%.100s' is already on line %zu",
                                 entry->key, earlier->line);
        }
    }
    return advance(self);
}

/* From the item's first event to its last. */
static bool read_item(reader *self, document_item *item, size_t depth)
{
    if (!is_plain_yaml(self)) {
        return false;
    }
    if (self->event.type == YAML_SCALAR_EVENT) {
        item->kind = is_blank(&self->event) ? ITEM_BLANK : ITEM_TEXT;
        return item->kind == ITEM_BLANK || copy_text(self, &item->text);
    }
    if (depth == DOCUMENT_MAX_DEPTH) {
        return document_fail(self->error, current_line(self), "nested more than %d deep",
                             DOCUMENT_MAX_DEPTH);
    }
    item->kind = self->event.type == YAML_MAPPING_START_EVENT ? ITEM_MAP : ITEM_LIST;
    for (document_item **link = &item->first; advance(self); link = &(*link)->next) {
        if (self->event.type == YAML_MAPPING_END_EVENT ||
            self->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        if (++item->count > DOCUMENT_MAX_ENTRIES) {
            return document_fail(self->error, current_line(self),
                                 "more than %d entries in one list or map", DOCUMENT_MAX_ENTRIES);
        }
        document_item *entry = *link = calloc(1, sizeof *entry);
        if (!entry) {
            return refuse(self, "out of memory");
        }
        entry->line = current_line(self);
        if ((item->kind == ITEM_MAP && !read_key(self, item, entry)) ||
            !read_item(self, entry, depth + 1)) {
            return false;
        }
    }
    return false;
}

/* A stray "---" makes an empty document, which does no harm. */
static bool read_stream(reader *self, document_item *root)
{
    while (advance(self)) {
        if (self->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (self->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        if (!advance(self)) {
            return false;
        }
        if (is_blank(&self->event)) {
            continue;
        }
        if (root->kind != ITEM_BLANK) {
            return refuse(self, "a second document begins here; remove the --- before it");
        }
        root->line = current_line(self);
        if (!read_item(self, root, 0)) {
            return false;
        }
    }
    return false;
}

document_item *document_parse(const char *text, size_t size, document_error *error)
{
    if (size > DOCUMENT_MAX_BYTES) {
        document_fail(error, 0, "larger than the limit of %d KiB", DOCUMENT_MAX_BYTES / 1024);
        return NULL;
    }
    reader self = {.text = text, .size = size, .error = error};
    document_item *root = calloc(1, sizeof *root);
    if (!root || !yaml_parser_initialize(&self.parser)) {
        free(root);
        document_fail(error, 0, "out of memory");
        return NULL;
    }
    root->line = 1;
    yaml_parser_set_input_string(&self.parser, (const unsigned char *)(size ? text : ""), size);
    const bool complete = read_stream(&self, root);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    if (!complete) {
        document_free(root);
        return NULL;
    }
    return root;
}

void document_free(document_item *root)
{
    while (root) {
        document_item *next = root->next;
        document_free(root->first);
        free(root->key);
        free(root->text);
        free(root);
        root = next;
    }
}

const document_item *document_find(const document_item *map, const char *key)
{
    const document_item *entry = map && map->kind == ITEM_MAP ? map->first : NULL;
    while (entry && strcmp(entry->key, key) != 0) {
        entry = entry->next;
    }
    return entry;
}
