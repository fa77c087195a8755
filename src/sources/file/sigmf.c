/* SigMF: the .sigmf-meta file's global object and captures. Annotations are not needed. */
#define _GNU_SOURCE /* strptime */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sources/file/json_sidecar.h"
#include "sources/file/reader.h"
#include "sources/quantity.h"
#include "support/numeric.h"

#define MAX_INDEX 0x1p53 /* exact in a double, and still in range once counted in bytes */
/* Timestamps come from the host's clock, so only a step larger than these is a gap. */
#define WHOLE_SECOND_SLACK_S 1.0
#define TIMESTAMP_SLACK_S 0.1

typedef struct {
    double start;        /* in samples from the first in the file */
    double global_index; /* NaN where not given, as is `time_s` */
    double time_s;
    double time_slack_s;
    double freq_hz;
    double header_bytes;
} capture;

typedef struct {
    capture *captures;
    size_t count;
    size_t current;
    double index_skew; /* the global index less the index in the file */
    uint64_t trailing_bytes;
    bool captures_are_breaks; /* fobrx starts a capture only after lost samples, counted or not */
} sigmf_state;

static void release(void *state)
{
    free(((sigmf_state *)state)->captures);
}

/* Leaves *value alone if the key is missing. */
static bool read_number(file_reader *reader, json_t *object, const char *key, double *value)
{
    json_t *member = json_member(object, key);
    if (json_is_number(member)) {
        *value = json_number_value(member);
        return true;
    }
    return !member ||
           (json_is_string(member) && parse_written_quantity(json_string_value(member), value)) ||
           reader_fail(reader, "%s in the SigMF metadata is not a number", key);
}

static bool read_count(file_reader *reader, json_t *object, const char *key, double *value)
{
    return read_number(reader, object, key, value) &&
           (isnan(*value) || (*value >= 0 && *value <= MAX_INDEX && *value == floor(*value)) ||
            reader_fail(reader, "%s in the SigMF metadata is %g, which is no count", key, *value));
}

/* "2024-07-06T09:28:47.25Z". Anything else leaves the time unknown. */
static void read_datetime(const char *text, capture *into)
{
    struct tm date = {0};
    text = strptime(text, "%Y-%m-%dT%H:%M:", &date); /* %S takes no fraction */
    if (!text) {
        return;
    }
    into->time_s = (double)timegm(&date) + strtod(text, NULL);
    into->time_slack_s = strchr(text, '.') ? TIMESTAMP_SLACK_S : WHOLE_SECOND_SLACK_S;
}

static bool read_capture(file_reader *reader, json_t *object, capture *into)
{
    *into = (capture){.global_index = NAN, .time_s = NAN};
    const char *datetime = json_string_value(json_member(object, "core:datetime"));
    if (datetime) {
        read_datetime(datetime, into);
    }
    return read_count(reader, object, "core:sample_start", &into->start) &&
           read_count(reader, object, "core:global_index", &into->global_index) &&
           read_count(reader, object, "core:header_bytes", &into->header_bytes) &&
           (reader->options.center_freq_hz > 0 ||
            read_number(reader, object, "core:frequency", &into->freq_hz));
}

/* Slot 0 stands for any samples before the first capture, and for a file with no captures. */
static bool read_captures(file_reader *reader, json_t *list, double first_index)
{
    sigmf_state *sigmf = reader->state;
    if (list && !json_is_array(list)) {
        return reader_fail(reader, "captures in the SigMF metadata is not a list");
    }
    sigmf->count = json_array_size(list) + 1;
    capture *captures = sigmf->captures = calloc(sigmf->count, sizeof *captures);
    if (!captures) {
        return reader_fail(reader, "%s", strerror(ENOMEM));
    }
    captures[0] = (capture){.global_index = NAN, .time_s = NAN};
    for (size_t i = 1; i < sigmf->count; i++) {
        if (!read_capture(reader, json_array_get(list, i - 1), &captures[i])) {
            return false;
        }
        if (i == 1 && captures[i].start < first_index) {
            first_index = 0; /* some writers count from the file, whatever core:offset says */
        }
        captures[i].start -= first_index;
        if (captures[i].start < captures[i - 1].start) {
            return reader_fail(reader, "the SigMF captures are not in order of core:sample_start");
        }
    }
    if (sigmf->count > 1) {
        captures[0].freq_hz = captures[1].freq_hz;
        sigmf->current = captures[1].start == 0;
        sigmf->index_skew =
            isnan(captures[1].global_index) ? 0 : captures[1].global_index - captures[1].start;
    }
    return true;
}

static void begin_capture(file_reader *reader)
{
    sigmf_state *sigmf = reader->state;
    const capture *current = &sigmf->captures[sigmf->current];
    segment *next = &reader->segment;
    stream_skip(&reader->stream, (uint64_t)current->header_bytes);
    next->freq_hz = current->freq_hz != 0 ? current->freq_hz : next->freq_hz;
    next->bytes = UNTIL_END;
    if (sigmf->current + 1 < sigmf->count) {
        sample_format format = reader->forced_format.number ? reader->forced_format : next->format;
        next->bytes = (uint64_t)(current[1].start - current->start) * sample_bytes(format);
    } else if (sigmf->trailing_bytes > 0 && reader->stream.seekable) {
        uint64_t left = stream_visible(&reader->stream);
        next->bytes = left - LESSER(left, sigmf->trailing_bytes);
    }
}

static void notice_break(file_reader *reader, const capture *last, const capture *current)
{
    sigmf_state *sigmf = reader->state;
    segment *next = &reader->segment;
    if (!isnan(current->global_index)) {
        double skew = current->global_index - current->start;
        next->lost_samples = skew - sigmf->index_skew;
        next->after_break = next->lost_samples != 0 || sigmf->captures_are_breaks;
        sigmf->index_skew = skew;
        return;
    }
    double rate_hz = reader->base.sample_rate_hz;
    double step_s = current->time_s - last->time_s - (current->start - last->start) / rate_hz;
    if (step_s > GREATER(current->time_slack_s, last->time_slack_s)) {
        next->after_break = true;
        next->lost_samples = step_s * rate_hz;
    }
}

static bool next_capture(file_reader *reader)
{
    sigmf_state *sigmf = reader->state;
    if (sigmf->current + 1 == sigmf->count || stream_fill(&reader->stream, 1) == 0) {
        return false;
    }
    sigmf->current++;
    notice_break(reader, &sigmf->captures[sigmf->current - 1], &sigmf->captures[sigmf->current]);
    begin_capture(reader);
    return true;
}

static bool read_datatype(file_reader *reader, json_t *global)
{
    const char *datatype = json_string_value(json_member(global, "core:datatype"));
    if (reader->forced_format.number) {
        return true;
    }
    if (!datatype) {
        return reader_fail(reader, "the SigMF metadata has no core:datatype: give --format");
    }
    char name[sizeof(sample_format_text) + 1];
    datatype += strspn(datatype, " ");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(datatype, " "), datatype);
    reader->segment.format = parse_sample_format(name);
    return reader->segment.format.number != NUMBER_UNKNOWN ||
           reader_fail(reader, "core:datatype '%.40s' is no SigMF datatype: give --format",
                       datatype);
}

static const char *dataset_of(json_t *root)
{
    return json_string_value(json_member(json_member(root, "global"), "core:dataset"));
}

static bool switch_to_samples(file_reader *reader, json_t *root)
{
    char path[PATH_MAX];
    const char *meta_path = reader->path;
    const char *dataset = dataset_of(root);
    if (json_is_true(json_member(json_member(root, "global"), "core:metadata_only"))) {
        return reader_fail(reader, "it is SigMF metadata only, with no samples");
    }
    if (!dataset || !*dataset) {
        return find_sibling(meta_path, (size_t)(extension_of(meta_path) - meta_path), ".sigmf-data",
                            path)
                   ? reader_switch_to(reader, path)
                   : reader_fail(reader, "its .sigmf-data file is missing");
    }
    int folder_length = (int)(base_name(meta_path) - meta_path);
    if (strchr(dataset, '/') ||
        snprintf(path, sizeof path, "%.*s%s", folder_length, meta_path, dataset) >= PATH_MAX) {
        return reader_fail(reader, "core:dataset must name a file in the same folder, not '%.200s'",
                           dataset);
    }
    return reader_switch_to(reader, path);
}

static bool read_metadata(file_reader *reader, json_t *root)
{
    json_t *global = json_member(root, "global");
    if (!json_is_object(global)) {
        return reader_fail(reader, "the SigMF metadata has no global object");
    }
    sigmf_state *sigmf = reader_allocate_state(reader, sizeof *sigmf, release);
    double channels = 1, first_index = 0, trailing_bytes = 0;
    if (!sigmf || !read_datatype(reader, global) ||
        !(reader->options.sample_rate_hz > 0 ||
          read_number(reader, global, "core:sample_rate", &reader->segment.rate_hz)) ||
        !read_count(reader, global, "core:num_channels", &channels) ||
        !read_count(reader, global, "core:offset", &first_index) ||
        !read_count(reader, global, "core:trailing_bytes", &trailing_bytes)) {
        return false;
    }
    if (channels != 1) {
        return reader_fail(reader, "it has %g interleaved channels, and only one can be read",
                           channels);
    }
    sigmf->captures_are_breaks = json_member(global, "fobrx:version");
    sigmf->trailing_bytes = (uint64_t)trailing_bytes;
    return read_captures(reader, json_member(root, "captures"), first_index);
}

bool open_sigmf(file_reader *reader, const char *meta_path)
{
    char fault[SOURCE_ERROR_SIZE];
    json_t *root = load_json_sidecar(meta_path ? meta_path : reader->path, fault);
    if (!root) {
        return reader_fail(reader, "the SigMF metadata %s", fault);
    }
    reader->container = "SigMF";
    reader->metadata_reason = "from the metadata";
    reader->next_segment = next_capture;
    bool opened = read_metadata(reader, root) && (meta_path || switch_to_samples(reader, root));
    json_decref(root);
    if (opened) {
        begin_capture(reader);
    }
    return opened;
}

bool sigmf_describes(const char *meta_path, const char *data_path)
{
    char fault[SOURCE_ERROR_SIZE];
    json_t *root = load_json_sidecar(meta_path, fault);
    const char *dataset = dataset_of(root);
    bool describes = dataset && strcmp(dataset, base_name(data_path)) == 0;
    json_decref(root);
    return describes;
}
