/* Prints records as text, JSON lines or CSV. */
#ifndef FOBRX_OUTPUT_PRINTER_H
#define FOBRX_OUTPUT_PRINTER_H

#include <stdio.h>

#include "output/json.h"

typedef enum {
    PRINT_TEXT,
    PRINT_JSON,
    PRINT_CSV
} print_style;

typedef struct {
    FILE *stream;
    print_style style;
    bool colour;      /* text only */
    bool name_files;  /* text only: the other styles always do */
    bool all_details; /* text only: level, spike and confidence even where they are unremarkable */
} printer;

/* Both flush, and return 0 or an errno value. Call print_header once, before any record. */
int print_header(const printer *to);
int print_record(const printer *to, const fobrx_record *record, const record_origin *origin);

/* For other printers. The first returns 0 or an errno value. */
int flush_printed(FILE *stream);
bool write_json_line(FILE *stream, const json_t *record);

/* The styles, for printer.c. write_csv_row returns false if memory ran out. */
void write_text_record(const printer *to, const fobrx_record *record, const record_origin *origin);
void write_csv_header(FILE *stream);
bool write_csv_row(FILE *stream, const json_t *record);

#endif
