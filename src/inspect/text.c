#include "inspect/text.h"

#include <string.h>

#include "inspect/values.h"
#include "inspect/why.h"
#include "output/safe_text.h"

/* rtl_433 listens at 433.92 MHz, and passes about this much either side. */
static const double RTL_433_FREQ_HZ = 433.92e6;
static const double RTL_433_REACH_HZ = 100e3;
/* Less than this may be a few samples of a click. */
static const double NOTABLE_CLIPPED_SHARE = 0.001;
enum {
    BAR_LENGTH = 32
};

void page_style(const text_page *page, const char *style)
{
    if (page->colour) {
        fprintf(page->stream, "\033[%sm", style);
    }
}

static void label(const text_page *page, const char *name)
{
    page_style(page, "2");
    fprintf(page->stream, "  %-11s", name);
    page_style(page, "0");
}

static void write_line(const text_page *page, const char *name, const char *text)
{
    if (*text) {
        label(page, name);
        fprintf(page->stream, "%s\n", text);
    }
}

const char *file_title(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

carrier_text format_carrier(const json_t *object)
{
    carrier_text words = {""};
    const double freq_hz = number_at(object, "freq_hz");
    const double offset_hz = number_at(object, "offset_hz");
    if (!isnan(freq_hz)) {
        snprintf(words.text, sizeof words.text, "%.3f MHz", freq_hz / 1e6);
    } else if (!isnan(offset_hz)) {
        snprintf(words.text, sizeof words.text, "%+.1f kHz", offset_hz / 1e3);
    }
    return words;
}

static void write_levels(const text_page *page, const json_t *recording)
{
    FILE *stream = page->stream;
    if (!isnan(number_at(recording, "noise_dbfs"))) {
        label(page, "noise");
        fprintf(stream, "%.1f dBFS over the whole band\n", number_at(recording, "noise_dbfs"));
    }
    const json_t *dc = json_object_get(recording, "dc");
    if (json_is_array(dc)) {
        label(page, "DC offset");
        fprintf(stream, "I %+.4f, Q %+.4f of full scale\n",
                json_number_value(json_array_get(dc, 0)), json_number_value(json_array_get(dc, 1)));
    }
    const double clipped = number_at(recording, "clipped");
    if (clipped >= 0) {
        label(page, "clipping");
        if (clipped == 0) {
            fputs("none\n", stream);
        } else if (clipped < NOTABLE_CLIPPED_SHARE) {
            fprintf(stream, "under %.1f%% of the samples\n", 100 * NOTABLE_CLIPPED_SHARE);
        } else {
            fprintf(stream, "%.1f%% of the samples; less gain would avoid it\n", 100 * clipped);
        }
    }
}

void write_recording_text(const text_page *page, const json_t *recording)
{
    FILE *stream = page->stream;
    page_style(page, "1");
    write_printable(stream, file_title(text_at(recording, "file")));
    page_style(page, "0");
    fputc('\n', stream);
    label(page, "format");
    write_printable(stream, text_at(recording, "format"));
    if (!isnan(number_at(recording, "rate_hz"))) {
        fprintf(stream, " at %.10g kS/s%s", number_at(recording, "rate_hz") / 1e3,
                flag_at(recording, "rate_assumed") ? " (assumed: give the true rate with -s)" : "");
    }
    if (!isnan(number_at(recording, "center_hz"))) {
        fprintf(stream, ", centred on %.10g MHz", number_at(recording, "center_hz") / 1e6);
    }
    fputc('\n', stream);
    label(page, "length");
    fprintf(stream, "%.3f s", number_at(recording, "duration"));
    if (!isnan(number_at(recording, "samples"))) {
        fprintf(stream, ", %.0f samples", number_at(recording, "samples"));
    }
    if (number_at(recording, "invalid_samples") > 0) {
        fprintf(stream, ", of which %.0f are NaN, infinite or absurdly large",
                number_at(recording, "invalid_samples"));
    }
    fputc('\n', stream);
    write_levels(page, recording);
    const double bursts = number_at(recording, "bursts");
    const double records = number_at(recording, "records");
    label(page, "found");
    fprintf(stream, "%.0f burst%s, %.0f record%s\n", bursts, plural(bursts), records,
            plural(records));
    write_line(page, "try", text_at(recording, "advice"));
}

static void write_signal(const text_page *page, const json_t *burst)
{
    FILE *stream = page->stream;
    const carrier_text carrier = format_carrier(burst);
    if (*carrier.text) {
        label(page, "carrier");
        fputs(carrier.text, stream);
        if (!isnan(number_at(burst, "freq_hz") + number_at(burst, "offset_hz"))) {
            fprintf(stream, " (%+.1f kHz)", number_at(burst, "offset_hz") / 1e3);
        }
        if (!isnan(number_at(burst, "bandwidth_hz"))) {
            fprintf(stream, ", %.0f kHz wide", number_at(burst, "bandwidth_hz") / 1e3);
        }
        fputc('\n', stream);
    }
    if (!isnan(number_at(burst, "snr_db") + number_at(burst, "level_dbfs"))) {
        label(page, "strength");
        fprintf(stream, "%.0f dBFS, SNR %.0f dB, spike %.0f dB, AGC %s\n",
                round(number_at(burst, "level_dbfs")) + 0.0,
                round(number_at(burst, "snr_db")) + 0.0, number_at(burst, "spike_db"),
                text_at(burst, "agc"));
    }
    if (!*text_at(burst, "modulation")) {
        return;
    }
    label(page, "modulation");
    fputs(text_at(burst, "modulation"), stream);
    if (!isnan(number_at(burst, "deviation_hz"))) {
        fprintf(stream, ", deviation %.1f kHz", number_at(burst, "deviation_hz") / 1e3);
    }
    fputc('\n', stream);
}

static void write_histogram(const text_page *page, const char *name, const json_t *burst)
{
    static const char bar[BAR_LENGTH + 1] = "################################";
    const json_t *histogram = json_object_get(burst, name);
    const json_t *widths = json_object_get(histogram, "widths");
    const double total = number_at(histogram, "count");
    double others = total;
    for (size_t at = 0; at < json_array_size(widths); at++) {
        const json_t *group = json_array_get(widths, at);
        const double count = number_at(group, "count");
        char spread[48];
        snprintf(spread, sizeof spread, "(%.0f to %.0f)", number_at(group, "min_us"),
                 number_at(group, "max_us"));
        label(page, at == 0 ? name : "");
        fprintf(page->stream, "%6.0f us %-18s%5.0f %.*s\n", number_at(group, "us"), spread, count,
                (int)ceil(BAR_LENGTH * count / total), bar);
        others -= count;
    }
    if (others > 0) {
        label(page, "");
        fprintf(page->stream, "%-28s%5.0f\n", " other widths", others);
    }
}

static void write_shape(FILE *stream, const json_t *shape)
{
    const char *separator = "";
    for (size_t run = 0; run < json_array_size(shape); run++) {
        const double width_us = json_number_value(json_array_get(shape, run));
        if (width_us > 0) {
            fprintf(stream, "%s%.0f %s", separator, width_us, run == 1 ? "high" : "low");
            separator = " + ";
        }
    }
}

static void write_code(const text_page *page, const json_t *burst)
{
    FILE *stream = page->stream;
    const json_t *clock = json_object_get(burst, "clock");
    const json_t *code = json_object_get(burst, "code");
    if (!json_is_object(code)) {
        return;
    }
    label(page, "clock");
    fprintf(stream, "%.1f us", number_at(clock, "symbol_us"));
    if (!isnan(number_at(clock, "bits_per_s"))) {
        fprintf(stream, ", %.0f bit/s", number_at(clock, "bits_per_s"));
    }
    fputc('\n', stream);
    label(page, "line code");
    const json_t *shapes = json_object_get(code, "symbols_us");
    const bool either_level = strcmp(text_at(code, "coding"), "piwm") == 0;
    fprintf(stream, "%s:", text_at(code, "coding"));
    for (size_t symbol = 0; symbol < json_array_size(shapes); symbol++) {
        fprintf(stream, "%s %zu is ", symbol > 0 ? "," : "", symbol);
        write_shape(stream, json_array_get(shapes, symbol));
        fputs(either_level ? " or low" : "", stream);
    }
    fputs(" (us)\n", stream);
    label(page, "");
    const double frames = number_at(burst, "frames");
    fprintf(stream, "%.0f frame%s, %.0f%% of the pulses, evidence %.0f\n", frames, plural(frames),
            100 * number_at(code, "explained"), number_at(code, "evidence"));
    const json_t *runner_up = json_object_get(code, "runner_up");
    label(page, "runner-up");
    if (json_is_object(runner_up)) {
        fprintf(stream, "%s, evidence %.0f\n", text_at(runner_up, "coding"),
                number_at(runner_up, "evidence"));
    } else {
        fputs("none\n", stream);
    }
}

static void write_make(const text_page *page, const json_t *record)
{
    if (!*text_at(record, "protocol")) {
        return;
    }
    label(page, "");
    fputs(text_at(record, "protocol"), page->stream);
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(record, "fields"), name, value)
    {
        fprintf(page->stream, "  %s ", name);
        if (json_is_string(value)) {
            write_printable(page->stream, json_string_value(value));
        } else {
            json_dumpf(value, page->stream, JSON_ENCODE_ANY);
        }
    }
    fputc('\n', page->stream);
}

static void write_records(const text_page *page, const json_t *burst)
{
    const json_t *records = json_object_get(burst, "records");
    for (size_t at = 0; at < json_array_size(records); at++) {
        const json_t *record = json_array_get(records, at);
        label(page, "record");
        page_style(page, "1");
        fputs(text_at(record, "hex"), page->stream);
        page_style(page, "0");
        fprintf(page->stream, "  %.0f bits  x%.0f  confidence %.2f%s\n", number_at(record, "nbits"),
                number_at(record, "repeats"), number_at(record, "confidence"),
                flag_at(record, "clipped") ? "  clipped" : "");
        write_make(page, record);
    }
    if (number_at(burst, "unlisted_records") > 0) {
        label(page, "");
        fprintf(page->stream, "and %.0f more, which fobrx decode prints\n",
                number_at(burst, "unlisted_records"));
    }
}

static void write_flex(const text_page *page, const json_t *burst)
{
    const json_t *flex = json_object_get(burst, "rtl_433");
    if (!json_is_object(flex)) {
        return;
    }
    label(page, "rtl_433");
    fputs("rtl_433", page->stream);
    if (fabs(number_at(burst, "freq_hz") - RTL_433_FREQ_HZ) > RTL_433_REACH_HZ) {
        fprintf(page->stream, " -f %.2fM", number_at(burst, "freq_hz") / 1e6);
    }
    fprintf(page->stream, " -X '%s'\n", text_at(flex, "spec"));
    write_line(page, "", text_at(flex, "note"));
}

void write_burst_text(const text_page *page, const json_t *burst)
{
    const double start_s = number_at(burst, "time");
    fputc('\n', page->stream);
    page_style(page, "1");
    fprintf(page->stream, "Burst %.0f", number_at(burst, "burst"));
    page_style(page, "0");
    fprintf(page->stream, ", %.4f to %.4f s\n", start_s, start_s + number_at(burst, "duration"));
    write_signal(page, burst);
    write_histogram(page, "pulses", burst);
    write_histogram(page, "gaps", burst);
    write_code(page, burst);
    write_records(page, burst);
    write_line(page, "no record", text_at(burst, "reason"));
    write_line(page, "try", text_at(burst, "advice"));
    write_flex(page, burst);
    const json_t *why = json_object_get(burst, "why");
    if (why) {
        char line[2 * WHY_TEXT_SIZE];
        snprintf(line, sizeof line, "%s: %s", text_at(why, "make"), text_at(why, "text"));
        write_line(page, *text_at(why, "test") ? "is not" : "is", line);
    }
}
