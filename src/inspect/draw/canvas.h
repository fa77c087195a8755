/* What every panel is drawn with: colours, text, and axes with units. */
#ifndef FOBRX_INSPECT_DRAW_CANVAS_H
#define FOBRX_INSPECT_DRAW_CANVAS_H

#include <cairo.h>

#include "inspect/segment.h"

/* The hues are from Okabe and Ito's palette for colour-blind readers. No meaning rests on hue
 * alone: dashes, marks and lightness say the same. */
typedef enum {
    WHITE = 0xffffff,
    INK = 0x1c1c1c,
    GREY = 0x666666,
    RULE = 0xb4b4b4,
    GRID = 0xe6e6e6,
    BLUE = 0x0072b2,
    PALE_BLUE = 0xcde6f7,
    ORANGE = 0xe69f00,
    VERMILION = 0xd55e00
} colour;

/* In points; a PNG has more pixels than that. */
enum {
    PAGE_WIDTH = 1200,
    PLOT_LEFT = 84,
    PLOT_WIDTH = 1030,
    TITLE_HEIGHT = 26,
    TIME_AXIS_HEIGHT = 42
};

typedef enum {
    ALIGN_LEFT = 0,
    ALIGN_CENTER = 1,
    ALIGN_RIGHT = 2
} alignment;

typedef struct {
    double size;
    colour ink;
    alignment align;
    bool bold;
} font;

/* A plot's place on the page, and what its edges stand for. */
typedef struct {
    cairo_t *page;
    double top, height;
    time_range time;
    double low, high;
} panel;

void use_colour(cairo_t *page, colour ink);
void fill_box(cairo_t *page, colour ink, double x, double y, double width, double height);

/* Strokes the current path. */
void stroke_path(cairo_t *page, colour ink, double width, bool dashed);

void draw_line(cairo_t *page, colour ink, double x0, double y0, double x1, double y1);

/* `y` is the middle of a digit. The text is valid UTF-8. Returns its width. */
double draw_text(cairo_t *page, font style, double x, double y, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

double text_width(cairo_t *page, font style, const char *text);

double panel_x(const panel *plot, double time_s);
double panel_y(const panel *plot, double value);

/* Keeps the drawing inside the panel until cairo_restore. */
void panel_clip(const panel *plot);

void panel_outline(const panel *plot);
void panel_title(const panel *plot, const char *title);

/* One entry of a legend, above the panel. It ends at `*right`, which moves left for the next. */
typedef enum {
    KEY_LINE,
    KEY_DASHES,
    KEY_PATCH
} key_shape;

void panel_key(const panel *plot, double *right, key_shape shape, colour ink, const char *words);

/* A round step that gives at most so many ticks, and the decimals that its multiples need. */
double tick_step(double length, double most_ticks);
int tick_decimals(double step);

/* Ticks on the left, with lines across the panel if `ruled`. */
void draw_value_axis(const panel *plot, const char *unit, bool ruled);

/* Ticks underneath, with numbers and the unit if `labelled`. */
void draw_time_axis(const panel *plot, bool labelled);

#endif
