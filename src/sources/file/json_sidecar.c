#include "sources/file/json_sidecar.h"

#include <string.h>
#include <strings.h>

#include "sources/file/bounds.h"
#include "sources/file/text.h"
#include "support/numeric.h"

#define BLANKS " \t\n"

/* Python writes these words, which JSON lacks. Each becomes an empty string. */
static void blank_special_number(char *at)
{
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (*at == *words[i] && strncmp(at, words[i], strlen(words[i])) == 0) {
            memset(at, ' ', strlen(words[i]));
            at[0] = at[1] = '"';
        }
    }
}

static void replace_lookalike(char *at)
{
    const char *after = at;
    char plain = plain_character(&after);
    size_t length = (size_t)(after - at);
    if (length > 1) {
        memset(at, ' ', length);
        at[length - 1] = plain;
    }
}

/* iconv passes some sequences past Unicode's last plane, which jansson refuses. */
static void blank_unassigned_character(char *at)
{
    if ((unsigned char)*at >= 0xf4) {
        do {
            *at++ = ' ';
        } while ((*at & 0xc0) == 0x80);
    }
}

/* Checks the limits before anything is built, and blanks the commas that editing leaves before a
 * closing bracket. Returns null, or the limit that was passed. */
static const char *prepare(char *text)
{
    long depth = 0;
    long values = 0;
    bool in_string = false;
    for (char *at = text; *at; at++) {
        if (in_string) {
            blank_unassigned_character(at);
            in_string = *at != '"';
            at += *at == '\\' && at[1];
            continue;
        }
        replace_lookalike(at);
        blank_special_number(at);
        in_string = *at == '"';
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        values += *at == '[' || *at == '{' || *at == ',';
        if (*at == ',') {
            char next = at[1 + strspn(at + 1, BLANKS)];
            *at = next == ']' || next == '}' ? ' ' : ',';
        }
        if (depth > MAX_NESTING) {
            return "nests deeper than the limit of 64 levels";
        }
        if (values > MAX_JSON_VALUES) {
            return "holds more than the limit of 1,000,000 values";
        }
    }
    return NULL;
}

static json_t *parse(char *text, char error[SOURCE_ERROR_SIZE])
{
    const char *limit = prepare(text);
    if (limit) {
        snprintf(error, SOURCE_ERROR_SIZE, "%s", limit);
        return NULL;
    }
    json_error_t fault;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!root) {
        snprintf(error, SOURCE_ERROR_SIZE, "is not valid JSON: line %d: %s", fault.line,
                 fault.text);
    }
    return root;
}

json_t *load_json_sidecar(const char *path, char error[SOURCE_ERROR_SIZE])
{
    byte_stream stream = {0};
    int failure = stream_open_sidecar(&stream, path);
    text_reader text = {.too_long = stream.size > MAX_JSON_BYTES};
    char *whole = NULL;
    if (!failure && !text.too_long) {
        text_open(&text, &stream);
        whole = text_read_all(&text, MAX_JSON_BYTES);
        failure = stream.error;
    }
    json_t *root = whole ? parse(whole, error) : NULL;
    if (failure) {
        snprintf(error, SOURCE_ERROR_SIZE, "cannot be read: %s", stream_error_text(failure));
    } else if (!whole) {
        snprintf(error, SOURCE_ERROR_SIZE,
                 text.too_long ? "is over the limit of 16 MiB" : "is empty");
    }
    text_close(&text);
    stream_close(&stream);
    return root;
}

json_t *json_member(json_t *object, const char *key)
{
    json_t *found = json_object_get(object, key);
    for (void *each = json_object_iter(object); each && !found;
         each = json_object_iter_next(object, each)) {
        if (strcasecmp(json_object_iter_key(each), key) == 0) {
            found = json_object_iter_value(each);
        }
    }
    return json_is_null(found) ? NULL : found;
}
