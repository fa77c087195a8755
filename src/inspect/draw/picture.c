/* Lays the page out, words its headings, and writes it as PNG or SVG. */
#include "inspect/picture.h"

#include <cairo-svg.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/draw/panels.h"
#include "inspect/text.h"
#include "inspect/values.h"
#include "output/safe_text.h"

static const double PIXELS_PER_POINT = 1.5;
static const double MARGIN = 14;
static const double LINE_HEIGHT = 21;
static const font HEADING = {16, INK, ALIGN_LEFT, true};
static const font DETAILS = {13, GREY, ALIGN_LEFT, false};
enum {
    MOST_NAME_BYTES = 400,
    MOST_HEX_DIGITS = 48
};

/* Cairo fails for good on text that it will not take, such as U+FFFF, so that is tried apart. */
static bool can_show(cairo_t *page, const char *text)
{
    cairo_t *trial = cairo_create(cairo_get_target(page));
    text_width(trial, DETAILS, text);
    const bool taken = cairo_status(trial) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(trial);
    return taken;
}

static void draw_name(cairo_t *page, double y, const char *path)
{
    char *name = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&name, &length);
    if (!stream) {
        return;
    }
    const char *slash = strrchr(path, '/');
    write_printable(stream, slash ? slash + 1 : file_title(path));
    if (fclose(stream) == 0) {
        for (size_t at = can_show(page, name) ? length : 0; at < length; at++) {
            name[at] = isascii(name[at]) ? name[at] : '?';
        }
        const size_t whole = length;
        while (length > MOST_NAME_BYTES || text_width(page, HEADING, name) > PLOT_WIDTH) {
            while (((unsigned char)name[--length] & 0xc0U) == 0x80) {
                /* back to the start of a character */
            }
            name[length] = '\0';
        }
        draw_text(page, HEADING, PLOT_LEFT, y, "%s%s", name, length < whole ? "..." : "");
    }
    free(name);
}

/* A line of details, each after a dot. */
typedef struct {
    cairo_t *page;
    double x, y;
    bool started;
} detail_line;

static void add_words(detail_line *line, const char *words)
{
    if (*words) {
        line->x += draw_text(line->page, DETAILS, line->x, line->y, "%s%s",
                             line->started ? "  \xc2\xb7  " : "", words);
        line->started = true;
    }
}

/* Leaves out a measure that is unknown. */
static void add_measure(detail_line *line, const char *name, double value, int decimals,
                        const char *unit)
{
    if (!isnan(value)) {
        const double scale = pow(10, decimals);
        char words[128];
        snprintf(words, sizeof words, "%s%.12g%s", name, round(value * scale) / scale + 0.0, unit);
        add_words(line, words);
    }
}

static double draw_recording_heading(cairo_t *page, double top, const json_t *recording)
{
    draw_name(page, top + LINE_HEIGHT / 2, text_at(recording, "file"));
    detail_line line = {page, PLOT_LEFT, top + 1.5 * LINE_HEIGHT, false};
    const double clipped = number_at(recording, "clipped");
    const double bursts = number_at(recording, "bursts");
    add_words(&line, text_at(recording, "format"));
    add_measure(&line, "", number_at(recording, "rate_hz") / 1e3, 3,
                flag_at(recording, "rate_assumed") ? " kS/s (assumed)" : " kS/s");
    add_measure(&line, "", number_at(recording, "duration"), 3, " s");
    add_measure(&line, "noise ", number_at(recording, "noise_dbfs"), 0, " dBFS");
    add_measure(&line, "", clipped >= 0.001 ? 100 * clipped : NAN, 1, "% of samples clipped");
    add_measure(&line, "", bursts, 0, bursts == 1 ? " burst" : " bursts");
    return top + 2 * LINE_HEIGHT;
}

static void draw_result(cairo_t *page, double x, double y, const json_t *record)
{
    const char *hex = text_at(record, "hex");
    x += draw_text(page, HEADING, x, y, "%.*s%s", MOST_HEX_DIGITS, hex,
                   strlen(hex) > MOST_HEX_DIGITS ? "..." : "");
    detail_line line = {page, x + 14, y + 1, false};
    const double repeats = number_at(record, "repeats");
    add_measure(&line, "", number_at(record, "nbits"), 0, " bits");
    add_measure(&line, "", repeats, 0, repeats == 1 ? " frame" : " frames");
    add_words(&line, text_at(record, "protocol"));
}

static double draw_burst_heading(cairo_t *page, double top, const burst_summary *shown,
                                 const json_t *burst)
{
    const double y = top + LINE_HEIGHT / 2;
    const double x = PLOT_LEFT + draw_text(page, HEADING, PLOT_LEFT, y,
                                           "Burst %.0f: ", number_at(burst, "burst"));
    const json_t *record = shown->view->symbols.record;
    record = record ? record : burst_main_record(shown);
    if (record) {
        draw_result(page, x, y, record);
    } else {
        draw_text(page, HEADING, x, y, "no record, since %s", text_at(burst, "reason"));
    }
    detail_line line = {page, PLOT_LEFT, y + LINE_HEIGHT, false};
    add_words(&line, format_carrier(burst).text);
    add_words(&line, text_at(burst, "modulation"));
    add_measure(&line, "deviation ", number_at(burst, "deviation_hz") / 1e3, 1, " kHz");
    add_words(&line, text_at(json_object_get(burst, "code"), "coding"));
    add_measure(&line, "clock ", number_at(json_object_get(burst, "clock"), "symbol_us"), 0,
                " \xc2\xb5s");
    add_measure(&line, "SNR ", number_at(burst, "snr_db"), 0, " dB");
    add_measure(&line, "spike ", number_at(burst, "spike_db"), 0, " dB");
    add_words(&line, flag_at(record, "clipped") ? "clipped" : "");
    return top + 2 * LINE_HEIGHT;
}

/* Returns the page's height. `burst` is the JSON of the burst shown, or null. */
static double draw_page(cairo_t *page, const inspection *seen, const json_t *recording,
                        const json_t *burst)
{
    /* Unhinted, so that text has the same width at every scale. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(page, options);
    cairo_font_options_destroy(options);
    use_colour(page, WHITE);
    cairo_paint(page);
    double y = draw_recording_heading(page, MARGIN, recording);
    y = draw_overview(page, y + 4, seen, number_at(recording, "duration"));
    if (burst) {
        y = draw_burst_heading(page, y + 6, seen->shown, burst);
        y = draw_stages(page, y + 4, seen->shown);
    } else {
        const char *words = number_at(recording, "bursts") > 0
                                ? "No burst lies in the chosen time."
                                : "Nothing stands out of the noise, so there is no burst to show.";
        draw_text(page, (font){14, INK, ALIGN_LEFT, false}, PLOT_LEFT, y + LINE_HEIGHT / 2, "%s",
                  words);
        y += LINE_HEIGHT;
    }
    return ceil(y + MARGIN / 2);
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned count)
{
    return fwrite(bytes, 1, count, stream) == count ? CAIRO_STATUS_SUCCESS
                                                    : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *create_surface(FILE *stream, picture_format format, double height)
{
    if (format == PICTURE_SVG) {
        cairo_surface_t *surface =
            cairo_svg_surface_create_for_stream(write_bytes, stream, PAGE_WIDTH, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        return surface;
    }
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(PAGE_WIDTH * PIXELS_PER_POINT), (int)(height * PIXELS_PER_POINT));
    cairo_surface_set_device_scale(surface, PIXELS_PER_POINT, PIXELS_PER_POINT);
    return surface;
}

const char *picture_write(FILE *stream, picture_format format, const inspection *seen,
                          const json_t *recording)
{
    json_t *burst = seen->shown ? burst_to_json(seen->shown, seen->file) : NULL;
    cairo_status_t status = seen->shown && !burst ? CAIRO_STATUS_NO_MEMORY : CAIRO_STATUS_SUCCESS;
    /* The first pass draws on a sliver, only to learn the height. */
    double height = 1;
    for (int pass = 0; pass < 2 && !status; pass++) {
        cairo_surface_t *surface = create_surface(stream, pass ? format : PICTURE_PNG, height);
        cairo_t *page = cairo_create(surface);
        height = draw_page(page, seen, recording, burst);
        status = cairo_status(page);
        cairo_destroy(page);
        if (!status && pass && format == PICTURE_PNG) {
            status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
        }
        cairo_surface_finish(surface);
        status = status ? status : cairo_surface_status(surface);
        cairo_surface_destroy(surface);
    }
    json_decref(burst);
    return status ? cairo_status_to_string(status) : NULL;
}
