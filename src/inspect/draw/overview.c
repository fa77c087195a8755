/* The spectrogram of the recording, with its bursts boxed and numbered. */
#include <inttypes.h>
#include <stdio.h>

#include "inspect/draw/panels.h"
#include "support/numeric.h"

static const double SPECTROGRAM_HEIGHT = 200;
static const double TIMELINE_HEIGHT = 56; /* for pulse input */
static const double BOX_MARGIN = 2;
enum {
    MOST_LABELS = 40 /* more would hide the spectrogram */
};

/* From night blue to cream, lighter all the way, so that it reads the same in grey. */
static uint32_t heat(double share)
{
    static const unsigned char stops[][3] = {{8, 12, 40},    {28, 52, 110},   {36, 104, 146},
                                             {78, 158, 154}, {176, 204, 138}, {255, 248, 196}};
    const size_t last = COUNT_OF(stops) - 1;
    const double place = fmin(fmax(share, 0), 1) * (double)last;
    const size_t below = LESSER((size_t)place, last - 1);
    uint32_t rgb = 0;
    for (size_t part = 0; part < 3; part++) {
        const double rise = stops[below + 1][part] - stops[below][part];
        rgb = rgb << 8U | (uint32_t)lround(stops[below][part] + rise * (place - (double)below));
    }
    return rgb;
}

static void paint_cells(const panel *plot, const spectrogram *grid, colour_range range)
{
    /* Whole cells are repeated, so that a viewer which smooths an SVG's image blurs only edges. */
    const size_t across = SPECTROGRAM_COLUMNS / grid->columns;
    const size_t down = SPECTROGRAM_ROWS / grid->rows;
    const size_t width = across * grid->columns;
    const size_t height = down * grid->rows;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    unsigned char *bytes = cairo_image_surface_get_data(image);
    for (size_t y = 0; bytes && y < height; y++) {
        uint32_t *pixels = (uint32_t *)(bytes + y * (size_t)cairo_image_surface_get_stride(image));
        for (size_t x = 0; x < width; x++) {
            const float power = grid->power[x / across][grid->rows - 1 - y / down];
            pixels[x] =
                power > 0 ? heat((power_db(power) - range.low_db) / (range.high_db - range.low_db))
                          : GRID;
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_t *page = plot->page;
    const double column_width = PLOT_WIDTH * grid->column_s / range_length_s(plot->time);
    panel_clip(plot);
    cairo_translate(page, panel_x(plot, grid->start_s), plot->top);
    cairo_scale(page, column_width / (double)across, plot->height / (double)height);
    cairo_set_source_surface(page, image, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(page), CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(cairo_get_source(page), CAIRO_FILTER_NEAREST);
    cairo_rectangle(page, 0, 0, (double)width, (double)height);
    cairo_fill(page);
    cairo_restore(page);
    cairo_surface_destroy(image);
}

static void draw_colour_bar(const panel *plot, colour_range range)
{
    cairo_t *page = plot->page;
    const double left = PLOT_LEFT + PLOT_WIDTH + 12;
    const double width = 12;
    const font style = {12, GREY, ALIGN_LEFT, false};
    for (int y = 0; y < (int)plot->height; y++) {
        fill_box(page, (colour)heat(1 - y / plot->height), left, plot->top + y, width,
                 fmin(2, plot->height - y));
    }
    panel scale = *plot;
    scale.low = range.low_db;
    scale.high = range.high_db;
    const int step_db = (int)tick_step(range.high_db - range.low_db, 6);
    for (int db = (int)ceil(range.low_db / step_db) * step_db; db <= range.high_db; db += step_db) {
        draw_text(page, style, left + width + 4, panel_y(&scale, db), "%d", db);
    }
    draw_text(page, style, left + width + 4, plot->top - 15, "dBFS");
}

/* The panel counts in MHz where the centre is known, else in kHz from it. */
static double axis_value(const spectrogram *grid, double offset_hz)
{
    return grid->center_hz > 0 ? (grid->center_hz + offset_hz) / 1e6 : offset_hz / 1e3;
}

typedef struct {
    double left, top, right, bottom;
} corners;

/* A burst lights every column that it touches, and its box should go round them all. */
static time_range whole_columns(const spectrogram *grid, time_range lasting)
{
    if (grid->rows == 0) {
        return lasting;
    }
    const double first = floor((lasting.from_s - grid->start_s) / grid->column_s);
    const double end = ceil((lasting.to_s - grid->start_s) / grid->column_s);
    return (time_range){grid->start_s + first * grid->column_s,
                        grid->start_s + end * grid->column_s};
}

static corners box_corners(const panel *plot, const spectrogram *grid, const burst_box *box)
{
    const double reach_hz = box->bandwidth_hz / 2;
    const double inset = grid->rows > 0 ? BOX_MARGIN : plot->height / 3;
    const double top = plot->top + inset;
    const double bottom = plot->top + plot->height - (grid->rows > 0 ? inset : 6);
    const time_range lasting = whole_columns(grid, box->lasting);
    corners place = {fmax(panel_x(plot, lasting.from_s) - BOX_MARGIN, PLOT_LEFT + 1), top,
                     fmin(panel_x(plot, lasting.to_s) + BOX_MARGIN, PLOT_LEFT + PLOT_WIDTH - 1),
                     bottom};
    if (!isnan(box->offset_hz + reach_hz)) {
        place.top =
            fmax(panel_y(plot, axis_value(grid, box->offset_hz + reach_hz)) - BOX_MARGIN, top);
        place.bottom =
            fmin(panel_y(plot, axis_value(grid, box->offset_hz - reach_hz)) + BOX_MARGIN, bottom);
    }
    return place;
}

typedef struct {
    corners taken[MOST_LABELS];
    size_t count;
} label_places;

/* A number that would cover another is left out. */
static void draw_number(const panel *plot, label_places *labels, corners box, uint64_t number,
                        colour paper)
{
    const font style = {11, INK, ALIGN_LEFT, true};
    const double height = 14;
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    const double width = text_width(plot->page, style, text) + 6;
    const double left = CLAMPED(box.left, PLOT_LEFT, PLOT_LEFT + PLOT_WIDTH - width);
    const double top = fmax(box.top - height, plot->top);
    const corners label = {left, top, left + width, top + height};
    for (const corners *other = labels->taken; other < labels->taken + labels->count; other++) {
        if (label.left < other->right + 3 && other->left < label.right + 3 &&
            label.top < other->bottom && other->top < label.bottom) {
            return;
        }
    }
    if (labels->count < MOST_LABELS) {
        labels->taken[labels->count++] = label;
        fill_box(plot->page, paper, left, top, width, height);
        draw_text(plot->page, style, left + 3, top + height / 2, "%s", text);
    }
}

static void outline(cairo_t *page, corners box, colour ink, double width, bool dashed)
{
    cairo_rectangle(page, box.left, box.top, box.right - box.left, box.bottom - box.top);
    stroke_path(page, ink, width, dashed);
}

static void draw_boxes(const panel *plot, const inspection *seen)
{
    const spectrogram *grid = &seen->overview;
    label_places labels = {0};
    panel_clip(plot);
    const double width = seen->box_count > MOST_LABELS ? 0.5 : 1;
    size_t decoded_count = 0;
    for (size_t index = 0; index < seen->box_count; index++) {
        const burst_box *box = &seen->boxes[index];
        decoded_count += box->decoded;
        outline(plot->page, box_corners(plot, grid, box), WHITE, width, !box->decoded);
    }
    if (seen->shown) {
        const burst_box box = inspection_box_of(seen, seen->shown);
        outline(plot->page, box_corners(plot, grid, &box), ORANGE, 2, !box.decoded);
        draw_number(plot, &labels, box_corners(plot, grid, &box), box.number, ORANGE);
    }
    for (int decoded = 1;
         decoded >= 0 && (decoded ? decoded_count : seen->box_count) <= MOST_LABELS; decoded--) {
        for (size_t index = 0; index < seen->box_count; index++) {
            const burst_box *box = &seen->boxes[index];
            if (box->decoded == decoded) {
                draw_number(plot, &labels, box_corners(plot, grid, box), box->number, WHITE);
            }
        }
    }
    cairo_restore(plot->page);
}

static void draw_keys(const panel *plot, const inspection *seen)
{
    double right = PLOT_LEFT + PLOT_WIDTH;
    bool found[2] = {false, false};
    for (size_t at = 0; at < seen->box_count; at++) {
        found[seen->boxes[at].decoded] = true;
    }
    if (seen->shown) {
        const time_range shown = seen->shown->view->shown;
        const double left = panel_x(plot, shown.from_s);
        fill_box(plot->page, ORANGE, left - 1, plot->top + plot->height,
                 panel_x(plot, shown.to_s) - left + 2, 5);
        panel_key(plot, &right, KEY_PATCH, ORANGE, "shown below");
    }
    if (found[false]) {
        panel_key(plot, &right, KEY_DASHES, GREY, "burst with no record");
    }
    if (found[true]) {
        panel_key(plot, &right, KEY_LINE, GREY, "decoded burst");
    }
}

double draw_overview(cairo_t *page, double top, const inspection *seen, double duration_s)
{
    const spectrogram *grid = &seen->overview;
    const bool has_band = grid->rows > 0;
    panel plot = {.page = page,
                  .top = top + TITLE_HEIGHT,
                  .height = has_band ? SPECTROGRAM_HEIGHT : TIMELINE_HEIGHT,
                  .time = inspection_overview_range(seen),
                  .low = axis_value(grid, grid->low_hz),
                  .high = axis_value(grid, grid->low_hz + (double)grid->rows * grid->row_hz)};
    plot.time.to_s = fmax(fmin(plot.time.to_s, duration_s), plot.time.from_s + 1e-6);
    fill_box(page, has_band ? GRID : (colour)heat(0.2), PLOT_LEFT, plot.top, PLOT_WIDTH,
             plot.height);
    if (has_band) {
        const colour_range range = spectrogram_colour_range(grid);
        paint_cells(&plot, grid, range);
        draw_colour_bar(&plot, range);
        draw_value_axis(&plot, grid->center_hz > 0 ? "frequency (MHz)" : "from the centre (kHz)",
                        false);
    }
    panel_title(&plot, seen->lost_boxes ? "Spectrogram (too many bursts to box them all)"
                       : has_band       ? "Spectrogram"
                                        : "Bursts");
    draw_boxes(&plot, seen);
    draw_keys(&plot, seen);
    draw_time_axis(&plot, true);
    return plot.top + plot.height + TIME_AXIS_HEIGHT;
}
