#include "output/printer.h"

#include <errno.h>

int flush_printed(FILE *stream)
{
    if (fflush(stream) == 0 && !ferror(stream)) {
        return 0;
    }
    return errno ? errno : EIO;
}

int print_header(const printer *to)
{
    if (to->style == PRINT_CSV) {
        write_csv_header(to->stream);
    }
    return flush_printed(to->stream);
}

bool write_json_line(FILE *stream, const json_t *record)
{
    bool written = json_dumpf(record, stream, RECORD_JSON_FLAGS) == 0;
    fputc('\n', stream);
    return written;
}

int print_record(const printer *to, const fobrx_record *record, const record_origin *origin)
{
    if (to->style == PRINT_TEXT) {
        write_text_record(to, record, origin);
        return flush_printed(to->stream);
    }
    json_t *json = record_to_json(record, origin);
    bool written = json && (to->style == PRINT_CSV ? write_csv_row(to->stream, json)
                                                   : write_json_line(to->stream, json));
    json_decref(json);
    int error = flush_printed(to->stream);
    return error || written ? error : ENOMEM;
}
