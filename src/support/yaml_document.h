/* YAML text as a tree in which every value is text and every item knows its line. No I/O.
 *
 * The text is UTF-8, or UTF-16 with a byte-order mark. Tags, aliases, a second document and a key
 * that comes twice are refused, since each would make the file mean other than it seems to. */
#ifndef FOBRX_SUPPORT_YAML_DOCUMENT_H
#define FOBRX_SUPPORT_YAML_DOCUMENT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    DOCUMENT_MAX_BYTES = 256 * 1024,
    DOCUMENT_MAX_DEPTH = 16,     /* of lists and maps within each other */
    DOCUMENT_MAX_ENTRIES = 1000, /* of one list or map */
    DOCUMENT_ERROR_SIZE = 1024
};

typedef enum {
    ITEM_BLANK, /* nothing was written: "key:", or a file of comments */
    ITEM_TEXT,
    ITEM_LIST,
    ITEM_MAP
} document_kind;

typedef struct document_item {
    document_kind kind;
    size_t line;                 /* from 1; in a map, the line of the key */
    char *key;                   /* null outside a map */
    char *text;                  /* UTF-8; null unless ITEM_TEXT */
    size_t count;                /* of entries */
    struct document_item *first; /* the entries, in the order written */
    struct document_item *next;
} document_item;

/* Set `name`, such as the file's path. A failure writes "NAME:LINE: cause" to `text`. */
typedef struct {
    const char *name;
    char text[DOCUMENT_ERROR_SIZE];
} document_error;

/* The root, or null on failure. Messages quote no value, which might be a password. */
document_item *document_parse(const char *text, size_t size, document_error *error);

/* Takes a root, or null. */
void document_free(document_item *root);

/* Null if `map` is no map, or lacks the key. */
const document_item *document_find(const document_item *map, const char *key);

/* For a reader's own objections. Line 0 is left out. Returns false. */
bool document_fail(document_error *error, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
