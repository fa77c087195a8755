#include "sources/file/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sources/file/bounds.h"
#include "sources/quantity.h"
#include "support/numeric.h"

/* URH's default, and within a factor of four of what most people record at. */
#define ASSUMED_RATE_HZ 1e6
#define MICROSECOND_RATE_HZ 1e6
/* Sample numbers must stay exact in a double. A longer gap counts as one of unknown length. */
#define MAX_LOST_SAMPLES 0x1p52

bool reader_fail(file_reader *reader, const char *format, ...)
{
    if (!reader_failed(reader)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reader->base.error, sizeof reader->base.error, format, arguments);
        va_end(arguments);
    }
    return false;
}

void reader_warn(file_reader *reader, const char *format, ...)
{
    char text[SOURCE_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (reader->options.on_warning) {
        reader->options.on_warning(text, reader->options.user);
    }
}

bool reader_failed(file_reader *reader)
{
    if (!reader->base.error[0] && reader->stream.error) {
        snprintf(reader->base.error, sizeof reader->base.error, "cannot read: %s",
                 strerror(reader->stream.error));
    }
    return reader->base.error[0];
}

void *reader_allocate_state(file_reader *reader, size_t size, void (*release)(void *state))
{
    reader->state = calloc(1, size);
    reader->release_state = reader->state ? release : NULL;
    if (!reader->state) {
        reader_fail(reader, "%s", strerror(ENOMEM));
    }
    return reader->state;
}

bool find_sibling(const char *path, size_t stem_length, const char *extension,
                  char sibling[PATH_MAX])
{
    const size_t capital_counts[] = {0, strlen(extension), 2};
    for (size_t i = 0; i < COUNT_OF(capital_counts); i++) {
        if (snprintf(sibling, PATH_MAX, "%.*s%s", (int)stem_length, path, extension) >= PATH_MAX) {
            return false;
        }
        for (size_t at = stem_length; at < stem_length + capital_counts[i]; at++) {
            sibling[at] = (char)toupper((unsigned char)sibling[at]);
        }
        if (access(sibling, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

bool reader_switch_to(file_reader *reader, const char *path)
{
    stream_close(&reader->stream);
    int error = stream_open_sidecar(&reader->stream, path);
    if (error) {
        return reader_fail(reader, "cannot open its samples, %s: %s", base_name(path),
                           stream_error_text(error));
    }
    snprintf(reader->path, sizeof reader->path, "%s", path);
    reader->name = read_name(path);
    return true;
}

/* A flag beats metadata, which beats the name, which beats the configuration. */
static double choose(const file_reader *reader, double flag, const char *flag_reason,
                     double metadata, double name, double configured, const char **reason)
{
    *reason = flag != 0         ? flag_reason
              : metadata != 0   ? reader->metadata_reason
              : name != 0       ? "from the name"
              : configured != 0 ? "from the configuration"
                                : NULL;
    return flag != 0 ? flag : metadata != 0 ? metadata : name != 0 ? name : configured;
}

void reader_settle_frequency(file_reader *reader)
{
    double stated_hz = reader->segment.freq_hz;
    bool usable = stated_hz >= MIN_FREQUENCY_HZ && stated_hz <= MAX_FREQUENCY_HZ;
    if (!usable && stated_hz != 0 && !reader->base.read && reader->options.center_freq_hz == 0) {
        reader_warn(reader, "%g Hz (%s) is no centre frequency; give it with -f", stated_hz,
                    reader->metadata_reason);
    }
    reader->base.center_freq_hz = choose(
        reader, reader->options.center_freq_hz, "from --freq", usable ? stated_hz : 0,
        reader->name.freq_hz, reader->options.configured_freq_hz, &reader->facts.freq_reason);
}

static bool settle_segment(file_reader *reader)
{
    file_facts *facts = &reader->facts;
    double rate_hz =
        choose(reader, reader->options.sample_rate_hz, "from --rate", reader->segment.rate_hz,
               reader->name.rate_hz, reader->options.configured_rate_hz, &facts->rate_reason);
    facts->rate_assumed = !facts->rate_reason;
    if (facts->rate_assumed) {
        facts->rate_reason = "assumed";
        rate_hz = reader->name.usual_rate_hz > 0 ? reader->name.usual_rate_hz : ASSUMED_RATE_HZ;
    }
    if (!(rate_hz >= FOBRX_MIN_RATE_HZ && rate_hz <= FOBRX_MAX_RATE_HZ)) {
        return reader_fail(reader,
                           "the sample rate of %s (%s) is outside the limits of 8 kS/s to 64 MS/s; "
                           "if it is wrong, give the true one with -s",
                           format_quantity(rate_hz, "S/s").text, facts->rate_reason);
    }
    reader->base.sample_rate_hz = rate_hz;
    reader_settle_frequency(reader);
    reader->format = reader->forced_format.number ? reader->forced_format : reader->segment.format;
    reader->base.input = sample_input(reader->format);
    return true;
}

static source_event finish(file_reader *reader)
{
    if (reader->sample_count == 0) {
        reader_fail(reader, "there are no samples in it");
    }
    return reader_failed(reader) ? SOURCE_LOST : SOURCE_END;
}

/* Gives a gap if the next segment needs one, and otherwise no samples. */
static source_event start_next_segment(file_reader *reader, source_block *block)
{
    fobrx_input input = reader->base.input;
    double rate_hz = reader->base.sample_rate_hz;
    double freq_hz = reader->base.center_freq_hz;
    segment *next = &reader->segment;
    next->after_break = false;
    next->lost_samples = 0;
    if (!reader->next_segment || !reader->next_segment(reader) || !settle_segment(reader)) {
        reader->next_segment = NULL;
        return finish(reader);
    }
    double room = LESSER(MAX_LOST_SAMPLES - reader->lost_samples, (double)(SIZE_MAX / 2));
    if (reader->sample_count > 0 && next->lost_samples > 0 && next->lost_samples < room) {
        block->count = (size_t)round(next->lost_samples);
        reader->lost_samples += (double)block->count;
    }
    bool changed = input != reader->base.input || rate_hz != reader->base.sample_rate_hz ||
                   freq_hz != reader->base.center_freq_hz;
    return next->after_break || changed ? SOURCE_GAP : SOURCE_SAMPLES;
}

static source_event reach_end_of_input(file_reader *reader)
{
    size_t stray_bytes = stream_available(&reader->stream);
    if (reader->sample_count > 0 && !reader_failed(reader)) {
        if (stray_bytes > 0) {
            reader_warn(reader, "it is cut off in mid-sample; ignoring the last %zu %s",
                        stray_bytes, stray_bytes == 1 ? "byte" : "bytes");
        } else if (reader->segment.bytes != UNTIL_END) {
            reader_warn(reader, "it is shorter than its metadata says, so it may be cut off");
        }
    }
    reader->segment.bytes = 0;
    reader->next_segment = NULL;
    return finish(reader);
}

static source_event read_samples(source *self, source_block *block)
{
    file_reader *reader = (file_reader *)self;
    byte_stream *stream = &reader->stream;
    uint64_t *bytes_left = &reader->segment.bytes;
    size_t size = sample_bytes(reader->format);
    *block = (source_block){reader->conversion, 0};
    if (*bytes_left < size) {
        stream_skip(stream, *bytes_left);
        *bytes_left = 0;
        return start_next_segment(reader, block);
    }
    size_t available = stream_fill(stream, size);
    if (available < size) {
        return reach_end_of_input(reader);
    }
    block->count = LESSER(available, *bytes_left) / size;
    block->elements = convert_samples(reader->format, reader->options.swap_iq, stream_data(stream),
                                      &block->count, reader->conversion);
    if (reader->options.swap_levels && self->input == FOBRX_INPUT_ENVELOPE) {
        float *levels = reader->conversion->floats;
        for (size_t i = 0; i < block->count; i++) {
            levels[i] = -levels[i];
        }
    }
    stream_consume(stream, block->count * size);
    *bytes_left -= *bytes_left == UNTIL_END ? 0 : block->count * size;
    reader->sample_count += block->count;
    return SOURCE_SAMPLES;
}

uint64_t file_source_skip(source *file, uint64_t most)
{
    file_reader *reader = (file_reader *)file;
    if (file->read != read_samples) {
        return 0;
    }
    uint64_t *bytes_left = &reader->segment.bytes;
    const size_t size = sample_bytes(reader->format);
    const uint64_t count =
        LESSER(most, LESSER(stream_visible(&reader->stream), *bytes_left) / size);
    stream_skip(&reader->stream, count * size);
    *bytes_left -= *bytes_left == UNTIL_END ? 0 : count * size;
    reader->sample_count += count;
    return count;
}

bool reader_start_samples(file_reader *reader)
{
    static const char *const layout_names[] = {[LAYOUT_IQ] = "",
                                               [LAYOUT_LEVEL] = " levels",
                                               [LAYOUT_LEFT] = " levels, left channel",
                                               [LAYOUT_RIGHT] = " levels, right channel"};
    if (stream_fill(&reader->stream, 1) == 0) {
        return reader_fail(reader, "there are no samples in it");
    }
    if (!reader_settle_format(reader) || !settle_segment(reader)) {
        return false;
    }
    if (stream_fill(&reader->stream, sample_bytes(reader->format)) < sample_bytes(reader->format)) {
        return reader_fail(reader, "there are no samples in it");
    }
    snprintf(reader->facts.format, sizeof reader->facts.format, "%s%s%s%s",
             reader->container ? reader->container : "", reader->container ? " " : "",
             sample_format_name(reader->format).text, layout_names[reader->format.layout]);
    reader->base.read = read_samples;
    return true;
}

void reader_start_pulses(file_reader *reader, const char *kind,
                         source_event (*read_pulses)(source *self, source_block *block))
{
    if (reader->options.sample_rate_hz > 0) {
        reader_warn(reader, "--rate has no effect, since it holds times and not samples");
    }
    snprintf(reader->facts.format, sizeof reader->facts.format, "%s pulses", kind);
    if (!reader->facts.format_reason) {
        reader->facts.format_reason = "from the contents";
    }
    reader->base.input = FOBRX_INPUT_PULSES;
    reader->base.sample_rate_hz = MICROSECOND_RATE_HZ;
    reader->base.read = read_pulses;
}
