#include "sources/file/pulse_text.h"

#include <stdlib.h>
#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/text.h"
#include "support/numeric.h"

#define SEPARATORS " ,;\""
/* rtl_433 measures each package's carrier anew. Within this it is still the same transmitter. */
#define SAME_CARRIER_HZ 100e3

enum {
    BLOCK_PULSES = 1024,
    LONGEST_QUOTE = 40
};

typedef struct {
    const pulse_dialect *dialect;
    text_reader text;
    pulse_headers headers;
    char *timings; /* the rest of the current line, or null */
    size_t taken_from_line;
    int32_t pulses[BLOCK_PULSES];
} pulse_state;

static void release(void *state)
{
    text_close(&((pulse_state *)state)->text);
}

static bool has_timings(pulse_state *state)
{
    if (state->timings) {
        state->timings += strspn(state->timings, SEPARATORS);
    }
    return state->timings && *state->timings && *state->timings != '#';
}

/* Reads on to the next timing. False at the end, or on a failure. */
static bool find_timings(file_reader *reader)
{
    pulse_state *state = reader->state;
    while (!reader_failed(reader) && !has_timings(state)) {
        state->timings = NULL;
        char *line = text_read_line(&state->text);
        if (!line) {
            finish_binraw_block(reader, &state->headers.binraw);
            return state->text.too_long &&
                   reader_fail(reader, "line %lu is over the limit of 1 MiB",
                               state->text.line_number);
        }
        state->taken_from_line = 0;
        state->timings =
            *line == '#' ? NULL : state->dialect->read_line(reader, line, &state->headers);
    }
    return !reader_failed(reader);
}

/* A fault at the very end of a file with no last line break is where the file was cut. */
static bool reject_timing(file_reader *reader, size_t length)
{
    pulse_state *state = reader->state;
    const char *word = state->timings;
    state->timings = NULL;
    if (state->text.unterminated && !word[length] && reader->sample_count > 0) {
        reader_warn(reader, "it is cut off in line %lu", state->text.line_number);
        return false;
    }
    return reader_fail(reader, "line %lu: '%.*s' is not a time in microseconds",
                       state->text.line_number, (int)LESSER(length, LONGEST_QUOTE), word);
}

static bool take_timing(file_reader *reader, int32_t *pulse)
{
    pulse_state *state = reader->state;
    bool in_pairs = state->dialect->in_pairs;
    size_t length = strcspn(state->timings, SEPARATORS);
    char *end;
    double us = strtod(state->timings, &end) * state->headers.unit_us;
    if (end != state->timings + length || strspn(state->timings, "+-.0123456789eE") < length ||
        (in_pairs && us < 0)) {
        return reject_timing(reader, length);
    }
    if (fabs(us) > MAX_PULSE_US) {
        return reader_fail(reader,
                           "line %lu: %g us is over the limit of 2,000 s for a pulse or gap",
                           state->text.line_number, fabs(us));
    }
    state->timings = end;
    bool is_gap = state->taken_from_line++ % 2 == 1;
    *pulse = (int32_t)lround(in_pairs && is_gap ? -us : us);
    if (in_pairs && !is_gap && !has_timings(state) && !state->text.unterminated) {
        return reader_fail(reader, "line %lu: a pulse has no gap after it",
                           state->text.line_number);
    }
    return true;
}

/* Appends the next word's runs to the block, which holds `count`. */
static bool take_runs(file_reader *reader, size_t *count)
{
    pulse_state *state = reader->state;
    if (state->headers.is_binraw) {
        return take_binraw_byte(reader, &state->headers.binraw, &state->timings, state->pulses,
                                count);
    }
    int32_t pulse = 0;
    const bool taken = take_timing(reader, &pulse);
    state->pulses[*count] = pulse;
    *count += taken && pulse != 0;
    return taken;
}

/* Brings the source up to date with the headers. Returns whether that changed it. */
static bool apply_headers(file_reader *reader)
{
    const pulse_headers *headers = &((pulse_state *)reader->state)->headers;
    source *base = &reader->base;
    bool two_tones = headers->modulation == FOBRX_MODULATION_FSK && headers->second_tone_hz > 0;
    double carrier_hz =
        two_tones ? (headers->freq_hz + headers->second_tone_hz) / 2 : headers->freq_hz;
    double centre_hz = base->center_freq_hz;
    fobrx_modulation modulation = base->modulation;
    if (!base->read || fabs(carrier_hz - reader->segment.freq_hz) > SAME_CARRIER_HZ) {
        reader->segment.freq_hz = carrier_hz;
        reader_settle_frequency(reader);
    }
    base->modulation = headers->modulation;
    return centre_hz != base->center_freq_hz || modulation != base->modulation;
}

static source_event read_pulses(source *self, source_block *block)
{
    file_reader *reader = (file_reader *)self;
    pulse_state *state = reader->state;
    *block = (source_block){state->pulses, 0};
    if (!find_timings(reader)) {
        return reader_failed(reader) ? SOURCE_LOST : SOURCE_END;
    }
    if (apply_headers(reader)) {
        return SOURCE_GAP;
    }
    while (block->count + BINRAW_BYTE_RUNS <= BLOCK_PULSES && has_timings(state) &&
           take_runs(reader, &block->count)) {
        reader->sample_count++;
    }
    for (size_t i = 0; reader->options.swap_levels && i < block->count; i++) {
        state->pulses[i] = -state->pulses[i];
    }
    return SOURCE_SAMPLES; /* what came before a fault still counts */
}

bool open_pulse_text(file_reader *reader, const pulse_dialect *dialect)
{
    pulse_state *state = reader_allocate_state(reader, sizeof *state, release);
    if (!state) {
        return false;
    }
    state->dialect = dialect;
    text_open(&state->text, &reader->stream);
    state->headers = (pulse_headers){.modulation = FOBRX_MODULATION_OOK, .unit_us = 1};
    if (!find_timings(reader)) {
        return reader_fail(reader, "there are no pulses in it");
    }
    reader->metadata_reason = "from the header";
    apply_headers(reader);
    reader_start_pulses(reader, state->headers.is_binraw ? "Flipper BinRAW" : dialect->name,
                        read_pulses);
    return true;
}
