/* CSV as in RFC 4180, with the JSON keys as columns. */
#include <stdlib.h>
#include <string.h>

#include "output/printer.h"
#include "support/numeric.h"

/* Scripts count columns: new ones go at the end. */
static const char *const columns[] = {
    "time",   "utc",        "duration", "freq_hz", "offset_hz",  "modulation", "deviation_hz",
    "coding", "symbol_us",  "nbits",    "bits",    "hex",        "repeats",    "continued",
    "snr_db", "level_dbfs", "spike_db", "clipped", "confidence", "protocol",   "code",
    "fields", "rolling",    "check",    "also",    "file",       "symbols"};

void write_csv_header(FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        fprintf(stream, "%s%c", columns[i], i + 1 < COUNT_OF(columns) ? ',' : '\n');
    }
}

static void write_cell(FILE *stream, const char *prefix, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, prefix);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

/* A spreadsheet runs such a cell. With "./" in front it is text, and names the same file. */
static bool looks_like_formula(const char *path)
{
    return path[0] && strchr("=+-@\t\r\n ", path[0]) && strcmp(path, "-") != 0;
}

static bool write_value(FILE *stream, const char *column, const json_t *value)
{
    if (!value || json_is_null(value)) {
        return true;
    }
    const char *text = json_string_value(value);
    if (text) {
        bool defuse = strcmp(column, "file") == 0 && looks_like_formula(text);
        write_cell(stream, defuse ? "./" : "", text);
        return true;
    }
    char *encoded = json_dumps(value, RECORD_JSON_FLAGS | JSON_ENCODE_ANY | JSON_COMPACT);
    if (!encoded) {
        return false;
    }
    write_cell(stream, "", encoded);
    free(encoded);
    return true;
}

bool write_csv_row(FILE *stream, const json_t *record)
{
    bool complete = true;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        complete &= write_value(stream, columns[i], json_object_get(record, columns[i]));
        fputc(i + 1 < COUNT_OF(columns) ? ',' : '\n', stream);
    }
    return complete;
}
