/* Chooses the format of a file's samples, and checks it against them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/layout.h"
#include "sources/file/reader.h"
#include "sources/file/sniff.h"

enum {
    /* Of a pipe: enough to see past the railed samples with which some radios start. */
    PIPE_PROBE_BYTES = 512 * 1024,
    LEAST_PIPE_PROBE_BYTES = 4096
};

static bool guess_from_samples(file_reader *reader, sample_probe *probe)
{
    if (!reader->stream.seekable) {
        stream_fill(&reader->stream, LEAST_PIPE_PROBE_BYTES);
        stream_fill_while_flowing(&reader->stream, PIPE_PROBE_BYTES);
    }
    take_probe(&reader->stream, UNTIL_END, probe);
    format_guess guess = guess_format(probe);
    if (guess.best.number == NUMBER_UNKNOWN) {
        return reader_fail(reader, "neither its name nor its samples tell the format: give it with "
                                   "--format (cu8, cs8, cu16, cs16, cf32, cf64, timings, ...)");
    }
    if (guess.rival.number != NUMBER_UNKNOWN) {
        return reader_fail(reader, "its samples could be %s or %s: say which with --format",
                           sample_format_name(guess.best).text,
                           sample_format_name(guess.rival).text);
    }
    reader->segment.format = guess.best;
    reader->facts.format_reason = "from the samples";
    return true;
}

static void check_format(file_reader *reader, sample_probe *probe, bool is_from_name)
{
    sample_format *format = &reader->segment.format;
    take_probe(&reader->stream, reader->segment.bytes, probe);
    sample_format likely = contradicting_format(probe, *format);
    if (likely.number == NUMBER_UNKNOWN && format->layout == LAYOUT_LEVEL &&
        levels_are_iq(probe, *format, reader->conversion)) {
        likely = (sample_format){format->number, LAYOUT_IQ, format->big_endian};
        if (is_from_name && reader->name.may_be_iq) {
            *format = likely;
            reader->facts.format_reason = "from the name and the samples";
            return;
        }
    }
    if (likely.number != NUMBER_UNKNOWN) {
        reader_warn(reader, "the samples look like %s, not %s (%s): try --format %s",
                    sample_format_name(likely).text, sample_format_name(*format).text,
                    reader->facts.format_reason, sample_format_name(likely).text);
    }
}

static bool choose_format(file_reader *reader, sample_probe *probe)
{
    sample_format *format = &reader->segment.format;
    bool is_from_name = false;
    if (reader->forced_format.number) {
        *format = reader->forced_format;
    } else if (format->number) {
        reader->facts.format_reason = reader->metadata_reason;
    } else if (reader->name.format.number) {
        *format = reader->name.format;
        reader->facts.format_reason = "from the name";
        is_from_name = true;
    } else {
        return guess_from_samples(reader, probe);
    }
    /* The start of a pipe is too little to judge by: a radio may begin with railed samples. */
    if (reader->stream.seekable) {
        check_format(reader, probe, is_from_name);
    }
    return true;
}

bool reader_settle_format(file_reader *reader)
{
    sample_probe *probe = malloc(sizeof *probe);
    reader->conversion = malloc(sizeof *reader->conversion);
    bool settled = probe && reader->conversion ? choose_format(reader, probe)
                                               : reader_fail(reader, "%s", strerror(ENOMEM));
    free(probe);
    return settled;
}
