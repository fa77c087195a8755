#include "inspect/draw/canvas.h"

#include <stdarg.h>
#include <stdio.h>

#include "support/numeric.h"

static const double DIGIT_HEIGHT_EMS = 0.73;
static const double TICK_LENGTH = 4;
/* Under this, times are in milliseconds, unless they lie far into the recording. */
static const double MILLISECONDS_UNDER_S = 1;
static const double MILLISECONDS_UP_TO_S = 10;
static const font TICK_FONT = {12, GREY, ALIGN_CENTER, false};

void use_colour(cairo_t *page, colour ink)
{
    const unsigned rgb = ink;
    cairo_set_source_rgb(page, (rgb >> 16U) / 255.0, (rgb >> 8U & 0xffU) / 255.0,
                         (rgb & 0xffU) / 255.0);
}

void fill_box(cairo_t *page, colour ink, double x, double y, double width, double height)
{
    use_colour(page, ink);
    cairo_rectangle(page, x, y, width, height);
    cairo_fill(page);
}

void stroke_path(cairo_t *page, colour ink, double width, bool dashed)
{
    static const double dashes[] = {5, 3};
    use_colour(page, ink);
    cairo_set_line_width(page, width);
    cairo_set_dash(page, dashes, dashed ? (int)COUNT_OF(dashes) : 0, 0);
    cairo_stroke(page);
}

void draw_line(cairo_t *page, colour ink, double x0, double y0, double x1, double y1)
{
    cairo_move_to(page, x0, y0);
    cairo_line_to(page, x1, y1);
    stroke_path(page, ink, 0.8, false);
}

double text_width(cairo_t *page, font style, const char *text)
{
    cairo_select_font_face(page, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(page, style.size);
    cairo_text_extents_t extents;
    cairo_text_extents(page, text, &extents);
    return extents.x_advance;
}

double draw_text(cairo_t *page, font style, double x, double y, const char *format, ...)
{
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    const double width = text_width(page, style, text);
    use_colour(page, style.ink);
    cairo_move_to(page, x - width * style.align / 2, y + style.size * DIGIT_HEIGHT_EMS / 2);
    cairo_show_text(page, text);
    cairo_new_path(page);
    return width;
}

/* Cairo's coordinates overflow far outside the page, so these two stop a panel's size away. */
double panel_x(const panel *plot, double time_s)
{
    const double share = (time_s - plot->time.from_s) / range_length_s(plot->time);
    return PLOT_LEFT + PLOT_WIDTH * fmin(fmax(share, -1), 2);
}

double panel_y(const panel *plot, double value)
{
    const double share = (plot->high - value) / (plot->high - plot->low);
    return plot->top + plot->height * fmin(fmax(share, -1), 2);
}

void panel_clip(const panel *plot)
{
    cairo_save(plot->page);
    cairo_rectangle(plot->page, PLOT_LEFT, plot->top, PLOT_WIDTH, plot->height);
    cairo_clip(plot->page);
}

void panel_outline(const panel *plot)
{
    cairo_rectangle(plot->page, PLOT_LEFT, plot->top, PLOT_WIDTH, plot->height);
    stroke_path(plot->page, RULE, 0.8, false);
}

void panel_title(const panel *plot, const char *title)
{
    draw_text(plot->page, (font){13, INK, ALIGN_LEFT, true}, PLOT_LEFT, plot->top - 11, "%s",
              title);
}

void panel_key(const panel *plot, double *right, key_shape shape, colour ink, const char *words)
{
    cairo_t *page = plot->page;
    const double y = plot->top - 11;
    const double length = shape == KEY_PATCH ? 12 : 21;
    *right -= draw_text(page, (font){12, GREY, ALIGN_RIGHT, false}, *right, y, "%s", words) + 6;
    if (shape == KEY_PATCH) {
        fill_box(page, ink, *right - length, y - length / 2, length, length);
    } else {
        cairo_move_to(page, *right - length, y);
        cairo_line_to(page, *right, y);
        stroke_path(page, ink, 2, shape == KEY_DASHES);
    }
    *right -= length + 16;
}

double tick_step(double length, double most_ticks)
{
    const double least = length / most_ticks;
    const double decade = pow(10, floor(log10(least)));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

int tick_decimals(double step)
{
    return (int)fmin(fmax(ceil(-log10(step) - 1e-6), 0), 9);
}

/* The tick with this index from the low end. Adding zero turns -0 into 0. */
static double tick_value(double low, double step, int index)
{
    return (ceil(low / step - 1e-9) + index) * step + 0.0;
}

void draw_value_axis(const panel *plot, const char *unit, bool ruled)
{
    cairo_t *page = plot->page;
    const int most_ticks = (int)(plot->height / 24);
    const double step = tick_step(plot->high - plot->low, most_ticks);
    font style = TICK_FONT;
    style.align = ALIGN_RIGHT;
    for (int index = 0; index <= most_ticks; index++) {
        const double value = tick_value(plot->low, step, index);
        if (value <= plot->high) {
            const double y = panel_y(plot, value);
            draw_line(page, GRID, PLOT_LEFT, y, PLOT_LEFT + (ruled ? PLOT_WIDTH : 0), y);
            draw_line(page, RULE, PLOT_LEFT - TICK_LENGTH, y, PLOT_LEFT, y);
            draw_text(page, style, PLOT_LEFT - TICK_LENGTH - 3, y, "%.*f", tick_decimals(step),
                      value);
        }
    }
    cairo_save(page);
    cairo_translate(page, 16, plot->top + plot->height / 2);
    cairo_rotate(page, -M_PI / 2);
    draw_text(page, TICK_FONT, 0, 0, "%s", unit);
    cairo_restore(page);
}

void draw_time_axis(const panel *plot, bool labelled)
{
    const int most_ticks = 12;
    const bool brief =
        range_length_s(plot->time) < MILLISECONDS_UNDER_S && plot->time.to_s < MILLISECONDS_UP_TO_S;
    const double scale = brief ? 1e3 : 1;
    const double step_s = tick_step(range_length_s(plot->time), most_ticks);
    const double bottom = plot->top + plot->height;
    for (int index = 0; index <= most_ticks; index++) {
        const double time_s = tick_value(plot->time.from_s, step_s, index);
        if (time_s > plot->time.to_s + step_s * 1e-6) {
            break;
        }
        const double x = panel_x(plot, time_s);
        draw_line(plot->page, RULE, x, bottom, x, bottom + TICK_LENGTH);
        if (labelled) {
            draw_text(plot->page, TICK_FONT, x, bottom + 14, "%.*f", tick_decimals(step_s * scale),
                      time_s * scale);
        }
    }
    if (labelled) {
        draw_text(plot->page, TICK_FONT, PLOT_LEFT + PLOT_WIDTH / 2.0, bottom + 31, "time (%s)",
                  brief ? "ms" : "s");
    }
}
