/* A record for people: a line of aligned measures, a line for each make, then the bits. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "output/printer.h"
#include "output/safe_text.h"

#define BOLD "1"
#define DIM "2"
#define RED "31"
#define BOLD_GREEN "1;32"
#define YELLOW "33"
#define CYAN "36"
#define PLAIN "0"

#define NOTABLE_SPIKE_DB 6.0    /* twice the settled level defeats a fixed threshold */
#define DOUBTFUL_CONFIDENCE 0.9 /* one such record in ten has a wrong bit */

enum {
    TIME_WIDTH = 12, /* "HH:MM:SS.mmm" */
    BITS_IN_GROUP = 8,
    BITS_IN_LINE = 64
};

static void paint(const printer *to, const char *colour)
{
    if (to->colour) {
        fprintf(to->stream, "\033[%sm", colour);
    }
}

static void write_painted(const printer *to, const char *colour, const char *text)
{
    paint(to, colour);
    write_printable(to->stream, text);
    paint(to, PLAIN);
}

static void indent(const printer *to)
{
    fprintf(to->stream, "%*s", TIME_WIDTH + 2, "");
}

static void write_time(FILE *stream, const fobrx_record *record, const record_origin *origin)
{
    const char *clock = origin && origin->utc ? strchr(origin->utc, 'T') : NULL;
    if (clock) {
        fprintf(stream, "%-*.*s", TIME_WIDTH, TIME_WIDTH, clock + 1);
    } else {
        fprintf(stream, "%*.3f s", TIME_WIDTH - 2, record->time_s);
    }
}

static void write_measures(FILE *stream, const fobrx_record *record)
{
    if (isfinite(record->freq_hz)) {
        fprintf(stream, "  %7.3f MHz", record->freq_hz / 1e6);
    } else if (isfinite(record->offset_hz)) {
        fprintf(stream, "  %+7.1f kHz", record->offset_hz / 1e3);
    }
    fprintf(stream, "  %s %-10s %5.0f us", fobrx_modulation_name(record->modulation),
            fobrx_coding_name(record->coding), record->symbol_us);
    if (isfinite(record->snr_db)) {
        fprintf(stream, "  snr %2.0f dB", record->snr_db);
    }
    fprintf(stream, "  x%-3u %3zu bits  ", record->repeats, record->bit_count);
}

static void write_remarks(const printer *to, const fobrx_record *record)
{
    paint(to, DIM);
    if (record->continued) {
        fputs("  continued", to->stream);
    }
    if (record->modulation == FOBRX_MODULATION_FSK && isfinite(record->deviation_hz)) {
        fprintf(to->stream, "  deviation %.1f kHz", record->deviation_hz / 1e3);
    }
    if (to->all_details && isfinite(record->level_dbfs)) {
        fprintf(to->stream, "  level %.0f dBFS", record->level_dbfs);
    }
    if (isfinite(record->spike_db) && (to->all_details || record->spike_db >= NOTABLE_SPIKE_DB)) {
        fprintf(to->stream, "  spike %.0f dB", record->spike_db);
    }
    if (record->clipped) {
        fputs("  clipped", to->stream);
    }
    paint(to, PLAIN);
    bool doubtful = record->confidence < DOUBTFUL_CONFIDENCE;
    if (doubtful || to->all_details) {
        paint(to, doubtful ? YELLOW : DIM);
        fprintf(to->stream, "  confidence %.2f", record->confidence);
        paint(to, PLAIN);
    }
}

static void write_field(const printer *to, const fobrx_field *field)
{
    fprintf(to->stream, "  %s ", field->name);
    paint(to, BOLD);
    if (field->type == FOBRX_FIELD_TEXT) {
        write_printable(to->stream, field->text ? field->text : "-");
    } else if (field->type == FOBRX_FIELD_FLAG) {
        fputs(field->number ? "yes" : "no", to->stream);
    } else {
        fprintf(to->stream, "%" PRId64, field->number);
    }
    paint(to, PLAIN);
}

static void write_reading(const printer *to, const fobrx_reading *reading, bool best)
{
    indent(to);
    fputs(best ? "" : "or ", to->stream);
    write_painted(to, best ? BOLD_GREEN : BOLD, reading->protocol);
    for (size_t i = 0; i < reading->field_count; i++) {
        write_field(to, reading->fields[i]);
    }
    if (reading->code) {
        fprintf(to->stream, "  %s code %s", reading->rolling ? "rolling" : "fixed", reading->code);
    }
    if (reading->check == FOBRX_CHECK_OK) {
        fputs("  check ok", to->stream);
    } else if (reading->check == FOBRX_CHECK_FAILED) {
        write_painted(to, RED, "  check failed");
    }
    fputc('\n', to->stream);
}

static void write_symbols(const printer *to, const fobrx_record *record)
{
    if (record->symbol_count > 0) {
        indent(to);
        fputs("symbols ", to->stream);
        for (size_t i = 0; i < record->symbol_count; i++) {
            fputc('0' + record->symbols[i], to->stream);
        }
        fputc('\n', to->stream);
    }
}

static void write_bits(const printer *to, const fobrx_record *record)
{
    for (size_t i = 0; i < record->bit_count; i++) {
        if (i % BITS_IN_LINE == 0) {
            indent(to);
        } else if (i % BITS_IN_GROUP == 0) {
            fputc(' ', to->stream);
        }
        fputc(record->bits[i] ? '1' : '0', to->stream);
        if ((i + 1) % BITS_IN_LINE == 0 || i + 1 == record->bit_count) {
            fputc('\n', to->stream);
        }
    }
}

void write_text_record(const printer *to, const fobrx_record *record, const record_origin *origin)
{
    write_time(to->stream, record, origin);
    write_measures(to->stream, record);
    paint(to, BOLD);
    for (size_t i = 0; 4 * i < record->bit_count; i++) {
        fputc(record_hex_digit(record, i), to->stream);
    }
    paint(to, PLAIN);
    write_remarks(to, record);
    if (to->name_files && origin && origin->file) {
        fputs("  ", to->stream);
        write_painted(to, CYAN, origin->file);
    }
    fputc('\n', to->stream);
    for (size_t i = 0; i < record->reading_count; i++) {
        write_reading(to, record->readings[i], i == 0);
    }
    write_symbols(to, record);
    write_bits(to, record);
}
