#include "makes/registry.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(FOBRX_MAX_MAKE_BYTES == DOCUMENT_MAX_BYTES, "the public limit is the parser's");

static fobrx_status insert(fobrx_makes *makes, const char *origin, const char *text, size_t size,
                           bool built_in)
{
    makes->error.name = origin;
    makes->error.text[0] = '\0';
    make *kind = make_compile(text, size, &makes->error);
    if (!kind) {
        return FOBRX_ERROR_ARGUMENT;
    }
    kind->built_in = built_in;
    size_t at = 0;
    while (at < makes->count && strcmp(makes->sorted[at]->name, kind->name) < 0) {
        at++;
    }
    if (at < makes->count && strcmp(makes->sorted[at]->name, kind->name) == 0) {
        make_free(makes->sorted[at]);
    } else if (makes->count == FOBRX_MAX_MAKES) {
        make_free(kind);
        document_fail(&makes->error, 0, "more than %d makes", FOBRX_MAX_MAKES);
        return FOBRX_ERROR_ARGUMENT;
    } else {
        for (size_t later = makes->count++; later > at; later--) {
            makes->sorted[later] = makes->sorted[later - 1];
        }
    }
    makes->sorted[at] = kind;
    return FOBRX_OK;
}

fobrx_status fobrx_makes_create(fobrx_makes **makes)
{
    if (!makes) {
        return FOBRX_ERROR_ARGUMENT;
    }
    *makes = calloc(1, sizeof **makes);
    for (const embedded_file *file = built_in_make_files; *makes && file->name; file++) {
        if (insert(*makes, file->name, (const char *)file->text, file->size, true) != FOBRX_OK) {
            fobrx_makes_destroy(*makes);
            *makes = NULL;
        }
    }
    return *makes ? FOBRX_OK : FOBRX_ERROR_MEMORY;
}

fobrx_status fobrx_makes_add(fobrx_makes *makes, const char *origin, const char *text, size_t size)
{
    return makes ? insert(makes, origin ? origin : "make", text, text ? size : 0, false)
                 : FOBRX_ERROR_ARGUMENT;
}

const char *fobrx_makes_error(const fobrx_makes *makes)
{
    return makes ? makes->error.text : "";
}

const char *fobrx_makes_name(const fobrx_makes *makes, size_t index)
{
    return makes && index < makes->count ? makes->sorted[index]->name : NULL;
}

void fobrx_makes_destroy(fobrx_makes *makes)
{
    for (size_t at = 0; makes && at < makes->count; at++) {
        make_free(makes->sorted[at]);
    }
    free(makes);
}

void makes_borrow(fobrx_makes *borrowed, const fobrx_makes *owner, const char *name,
                  make *replacement)
{
    *borrowed = (fobrx_makes){0};
    size_t at = 0;
    for (; at < owner->count && strcmp(owner->sorted[at]->name, name) < 0; at++) {
        borrowed->sorted[borrowed->count++] = owner->sorted[at];
    }
    if (replacement && borrowed->count < FOBRX_MAX_MAKES) {
        borrowed->sorted[borrowed->count++] = replacement;
    }
    for (; at < owner->count && borrowed->count < FOBRX_MAX_MAKES; at++) {
        if (strcmp(owner->sorted[at]->name, name) != 0) {
            borrowed->sorted[borrowed->count++] = owner->sorted[at];
        }
    }
}

/* The next letter in lower case, passing over what only joins words; 0 at the end. */
static int take_letter(const char **text, const char *end)
{
    while (*text < end && strchr(" -_/", **text)) {
        (*text)++;
    }
    const int letter = *text < end ? (unsigned char)*(*text)++ : 0;
    return letter >= 'A' && letter <= 'Z' ? letter | ' ' : letter;
}

static bool are_spelt_alike(const char *known, const char *name, size_t length)
{
    const char *known_end = known + strlen(known);
    const char *name_end = name + length;
    int letter;
    do {
        letter = take_letter(&known, known_end);
        if (letter != take_letter(&name, name_end)) {
            return false;
        }
    } while (letter);
    return true;
}

const make *makes_find(const fobrx_makes *makes, const char *name, size_t length)
{
    const make *alike = NULL;
    for (size_t at = 0; at < makes->count; at++) {
        const make *kind = makes->sorted[at];
        if (strlen(kind->name) == length && memcmp(kind->name, name, length) == 0) {
            return kind;
        }
        alike = are_spelt_alike(kind->name, name, length) ? kind : alike;
        for (const document_item *alias = kind->aliases; alias && !alike; alias = alias->next) {
            alike = are_spelt_alike(alias->text, name, length) ? kind : NULL;
        }
    }
    return alike;
}
