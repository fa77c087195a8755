/* One burst on a shared time axis: before the AGC, at the threshold, and as bits. */
#include <float.h>

#include "inspect/draw/panels.h"
#include "support/numeric.h"
#include "support/vector.h"

static const double PLOT_HEIGHT = 140;
static const double BITS_HEIGHT = 72;
static const double PLOT_SPACING = 8;
/* A long frame is drawn once more, wrapped over rows in which its digits can be read. */
static const double ROW_SYMBOL_WIDTH = 9.5;
static const double ROW_HEIGHT = 88;
static const double ROW_SIGNAL_TOP = 32;
static const double ROW_SIGNAL_HEIGHT = 41;
static const double MOST_ROWS = 12;
/* The envelope's axis reaches down to the noise: to the dips of this share of its stretches. */
static const double DIP_SHARE = 0.1;
static const double LEAST_RANGE_DB = 30;
static const double MOST_RANGE_DB = 80;
/* A spike may leave the plot rather than squeeze the threshold out of sight. */
static const double HIGHEST_LEVEL = 3;
enum {
    STEPS_ACROSS = 2 * PLOT_WIDTH,
    DIP_STRETCHES = 200
};

static double plotted_y(const panel *plot, trace_channel channel, float value)
{
    const double scaled = channel == TRACE_SIGNAL ? value : amplitude_db(fmaxf(value, FLT_MIN));
    return panel_y(plot, scaled);
}

/* Goes through the lowest and the highest value of each step, so that no pulse is lost. */
static void trace_path(const panel *plot, const trace *view, trace_channel channel)
{
    const double step_s = range_length_s(plot->time) / STEPS_ACROSS;
    double last_y = NAN;
    for (int step = 0; step < STEPS_ACROSS; step++) {
        const double from_s = plot->time.from_s + step * step_s;
        const extent seen = trace_extent(view, channel, (time_range){from_s, from_s + step_s});
        if (isnan(seen.low) || from_s > view->shown.to_s) {
            last_y = NAN;
            continue;
        }
        const double x = panel_x(plot, from_s + step_s / 2);
        const double ys[2] = {plotted_y(plot, channel, seen.low),
                              plotted_y(plot, channel, seen.high)};
        const size_t nearer = fabs(ys[1] - last_y) < fabs(ys[0] - last_y);
        if (isnan(last_y)) {
            cairo_move_to(plot->page, x, ys[nearer]);
        } else {
            cairo_line_to(plot->page, x, ys[nearer]);
        }
        last_y = ys[!nearer];
        if (ys[0] != ys[1]) {
            cairo_line_to(plot->page, x, last_y);
        }
    }
}

static void draw_trace(const panel *plot, const trace *view, trace_channel channel)
{
    const bool dense = symbol_width(view, plot->time) < LEGIBLE_SYMBOL_WIDTH;
    panel_clip(plot);
    trace_path(plot, view, channel);
    cairo_set_line_join(plot->page, CAIRO_LINE_JOIN_BEVEL);
    if (channel == TRACE_LEVEL) {
        stroke_path(plot->page, VERMILION, 2, false);
    } else {
        stroke_path(plot->page, BLUE, dense ? 0.6 : 1.1, false);
    }
    cairo_restore(plot->page);
}

static double dips_db(const trace *view)
{
    const double step_s = range_length_s(view->shown) / DIP_STRETCHES;
    float dips[DIP_STRETCHES];
    for (int at = 0; at < DIP_STRETCHES; at++) {
        const double from_s = view->shown.from_s + at * step_s;
        const extent seen =
            trace_extent(view, TRACE_ENVELOPE, (time_range){from_s, from_s + step_s});
        dips[at] = fmaxf(seen.low, FLT_MIN);
    }
    return amplitude_db(vector_quantile(dips, DIP_STRETCHES, DIP_SHARE));
}

static void draw_envelope(panel plot, const trace *view)
{
    const float peak = fmaxf(trace_extent(view, TRACE_ENVELOPE, plot.time).high,
                             trace_extent(view, TRACE_LEVEL, plot.time).high);

    plot.high = amplitude_db(fmaxf(peak, FLT_MIN)) + 4;
    plot.low = plot.high - fmin(fmax(plot.high - dips_db(view) + 4, LEAST_RANGE_DB), MOST_RANGE_DB);
    draw_value_axis(&plot, "level (dBFS)", true);
    draw_trace(&plot, view, TRACE_ENVELOPE);
    draw_trace(&plot, view, TRACE_LEVEL);
    panel_outline(&plot);
    panel_title(&plot, "Envelope before the AGC");
    double right = PLOT_LEFT + PLOT_WIDTH;
    panel_key(&plot, &right, KEY_LINE, VERMILION, "level that the AGC tracked");
    draw_time_axis(&plot, false);
}

/* Sets the panel's range in the trace's units. */
static void fit_signal(panel *plot, const burst_summary *burst)
{
    const trace *view = burst->view;
    if (view->has_frequency) {
        plot->high = 1.7 * fmax(burst->measures.deviation_hz, 500);
        plot->low = -plot->high;
    } else {
        const float peak = trace_extent(view, TRACE_SIGNAL, view->shown).high;
        plot->high = fmin(fmax(peak, 1) + 0.3, HIGHEST_LEVEL);
        plot->low = -0.15 * plot->high;
    }
}

static void draw_signal_line(const panel *plot, const trace *view)
{
    draw_clock_lines(plot, view);
    draw_trace(plot, view, TRACE_SIGNAL);
    if (view->has_envelope) {
        const double y = panel_y(plot, view->has_frequency ? 0 : 0.5);
        cairo_move_to(plot->page, PLOT_LEFT, y);
        cairo_line_to(plot->page, PLOT_LEFT + PLOT_WIDTH, y);
        stroke_path(plot->page, INK, 1, true);
    }
}

static const char *signal_title(const burst_summary *burst)
{
    const trace *view = burst->view;
    if (view->has_frequency || !view->has_envelope) {
        return view->has_frequency ? "Frequency" : "Pulses";
    }
    return view->flattened        ? "Flattened by the AGC, and filtered"
           : burst->config.no_agc ? "Filtered, with the AGC bypassed"
                                  : "Filtered (the AGC was not needed)";
}

static void draw_signal(panel plot, const burst_summary *burst)
{
    const trace *view = burst->view;
    fit_signal(&plot, burst);
    panel axis = plot;
    if (view->has_frequency) {
        axis.low /= 1e3;
        axis.high /= 1e3;
    }
    draw_value_axis(&axis, view->has_frequency ? "from the carrier (kHz)" : "level (on = 1)", true);
    draw_signal_line(&plot, view);
    panel_outline(&plot);
    panel_title(&plot, signal_title(burst));
    if (view->has_envelope) {
        double right = PLOT_LEFT + PLOT_WIDTH;
        panel_key(&plot, &right, KEY_DASHES, INK, "threshold");
    }
    draw_time_axis(&plot, isinf(symbol_width(view, plot.time)));
}

static time_range symbols_range(const trace *view)
{
    time_range range = {INFINITY, -INFINITY};
    for (size_t at = 0; at < view->symbols.count; at++) {
        if (ranges_overlap(view->symbols.at[at].whole, view->shown)) {
            range.from_s = fmin(range.from_s, view->symbols.at[at].whole.from_s);
            range.to_s = fmax(range.to_s, view->symbols.at[at].whole.to_s);
        }
    }
    return (time_range){fmax(range.from_s, view->shown.from_s), fmin(range.to_s, view->shown.to_s)};
}

/* The start of the symbol in which a time falls, so that no row ends in the middle of a digit. */
static double symbol_start_s(const trace *view, double time_s)
{
    for (size_t at = 0; at < view->symbols.count; at++) {
        if (ranges_overlap(view->symbols.at[at].whole, (time_range){time_s, time_s})) {
            return view->symbols.at[at].whole.from_s;
        }
    }
    return time_s;
}

static double draw_rows(cairo_t *page, double top, const burst_summary *burst)
{
    const trace *view = burst->view;
    const time_range all = symbols_range(view);
    const double rows = ceil(ROW_SYMBOL_WIDTH / symbol_width(view, all));
    if (rows > MOST_ROWS || view->symbols.lost) {
        draw_text(page, (font){13, INK, ALIGN_LEFT, false}, PLOT_LEFT, top + 10,
                  "There are too many bits to write out: zoom in with --from and --to.");
        return top + TITLE_HEIGHT;
    }
    panel row = {.page = page, .top = top + TITLE_HEIGHT, .height = ROW_HEIGHT};
    panel_title(&row, "The same, closer");
    const double row_s = range_length_s(all) / rows;
    const font style = {11, GREY, ALIGN_RIGHT, false};
    const int decimals = tick_decimals(row_s / 10);
    for (int index = 0; index < rows; index++) {
        row.time.from_s = index > 0 ? row.time.to_s : all.from_s;
        row.time.to_s =
            index + 1 < rows ? symbol_start_s(view, all.from_s + (index + 1) * row_s) : all.to_s;
        panel signal = {page, row.top + ROW_SIGNAL_TOP, ROW_SIGNAL_HEIGHT, row.time, 0, 0};
        fit_signal(&signal, burst);
        draw_signal_line(&signal, view);
        draw_symbols(&row, view, false);
        panel_outline(&row);
        draw_text(page, style, PLOT_LEFT - 6, row.top + 10, "%.*f s", decimals, row.time.from_s);
        row.top += ROW_HEIGHT + PLOT_SPACING;
    }
    return row.top;
}

double draw_stages(cairo_t *page, double top, const burst_summary *burst)
{
    const trace *view = burst->view;
    panel plot = {page, top + TITLE_HEIGHT, PLOT_HEIGHT, view->shown, 0, 1};
    if (view->has_envelope) {
        draw_envelope(plot, view);
        plot.top += PLOT_HEIGHT + PLOT_SPACING + TITLE_HEIGHT;
    }
    draw_signal(plot, burst);
    const double width = symbol_width(view, plot.time);
    if (isinf(width)) {
        return plot.top + PLOT_HEIGHT + TIME_AXIS_HEIGHT;
    }
    plot.top += PLOT_HEIGHT + PLOT_SPACING + TITLE_HEIGHT;
    plot.height = BITS_HEIGHT;
    draw_symbols(&plot, view, true);
    panel_outline(&plot);
    panel_title(&plot, "Recovered clock and bits");
    draw_symbol_keys(&plot, view);
    draw_time_axis(&plot, true);
    const double bottom = plot.top + plot.height + TIME_AXIS_HEIGHT;
    return width < LEGIBLE_SYMBOL_WIDTH ? draw_rows(page, bottom, burst) : bottom;
}
