/* The recovered clock, with each bit written over its symbol. */
#include "inspect/draw/panels.h"
#include "support/numeric.h"

static const double DIGIT_ROW_HEIGHT = 20;
static const double NUMBER_ROW_HEIGHT = 15;
static const double LARGEST_DIGIT = 15;
static const double NUMBER_SPACING = 34;
/* Lines closer than this would merge into a grey wash. */
static const double RULED_SYMBOL_WIDTH = 5;

double symbol_width(const trace *view, time_range shown)
{
    double sums_s[MOST_SYMBOLS] = {0};
    double counts[MOST_SYMBOLS] = {0};
    for (size_t index = 0; index < view->symbols.count; index++) {
        const trace_symbol *next = &view->symbols.at[index];
        if (ranges_overlap(next->whole, shown)) {
            sums_s[next->bit] += range_length_s(next->whole);
            counts[next->bit]++;
        }
    }
    double width = INFINITY;
    for (size_t bit = 0; bit < MOST_SYMBOLS; bit++) {
        if (counts[bit] > 0) {
            width = fmin(width, PLOT_WIDTH * sums_s[bit] / counts[bit] / range_length_s(shown));
        }
    }
    return width;
}

void draw_clock_lines(const panel *plot, const trace *view)
{
    if (symbol_width(view, plot->time) < RULED_SYMBOL_WIDTH) {
        return;
    }
    panel_clip(plot);
    for (size_t at = 0; at < view->symbols.count; at++) {
        const time_range whole = view->symbols.at[at].whole;
        const bool last = at + 1 == view->symbols.count || view->symbols.at[at + 1].first;
        for (int edge = 0; edge <= last && ranges_overlap(whole, plot->time); edge++) {
            const double x = panel_x(plot, edge ? whole.to_s : whole.from_s);
            cairo_move_to(plot->page, x, plot->top);
            cairo_line_to(plot->page, x, plot->top + plot->height);
        }
    }
    stroke_path(plot->page, RULE, 0.5, false);
    cairo_restore(plot->page);
}

static bool is_doubtful_bit(const trace_symbol *symbol, bool numbered)
{
    return symbol->doubtful && (symbol->number != NOT_A_BIT || !numbered);
}

static void draw_cell(const panel *plot, const trace_symbol *symbol, bool doubtful, double width)
{
    cairo_t *page = plot->page;
    const double left = panel_x(plot, symbol->whole.from_s);
    const double right = panel_x(plot, symbol->whole.to_s);
    const bool counted = symbol->number != NOT_A_BIT;
    const bool legible = width >= LEGIBLE_SYMBOL_WIDTH;
    const colour one = legible ? PALE_BLUE : BLUE;
    const colour paper = doubtful ? ORANGE : !counted ? GRID : symbol->bit ? one : WHITE;
    fill_box(page, paper, left, plot->top, right - left, DIGIT_ROW_HEIGHT);
    const double seen_left = fmax(left, PLOT_LEFT);
    const double seen_right = fmin(right, PLOT_LEFT + PLOT_WIDTH);
    const double middle = (seen_left + seen_right) / 2;
    if (seen_right - seen_left < fmin(right - left, LEGIBLE_SYMBOL_WIDTH) / 2) {
        return; /* only a sliver of it is in view */
    }
    if (legible) {
        const font style = {fmin(1.3 * width, LARGEST_DIGIT), counted || doubtful ? INK : GREY,
                            ALIGN_CENTER, doubtful};
        draw_text(page, style, middle, plot->top + DIGIT_ROW_HEIGHT / 2, "%d", symbol->bit);
    }
    if (doubtful) {
        draw_text(page, (font){12, VERMILION, ALIGN_CENTER, true}, middle,
                  plot->top + DIGIT_ROW_HEIGHT + 8, "?");
    }
}

static void trace_shape(const panel *plot, const trace_symbol *symbol)
{
    const double high = plot->top + DIGIT_ROW_HEIGHT + 16;
    const double low = plot->top + plot->height - NUMBER_ROW_HEIGHT - 2;
    const double left = panel_x(plot, symbol->pulse.from_s);
    cairo_rectangle(plot->page, left, high, panel_x(plot, symbol->pulse.to_s) - left, low - high);
    const double start = panel_x(plot, symbol->whole.from_s);
    cairo_rectangle(plot->page, start, low - 1, panel_x(plot, symbol->whole.to_s) - start, 1);
}

static void draw_numbers(const panel *plot, const trace *view, double width)
{
    const size_t every = power_of_two_from(fmin(NUMBER_SPACING / width, TRACE_SYMBOLS));
    const int step = (int)(every > 1 ? GREATER(every, 4) : 1);
    double free_from = PLOT_LEFT;
    for (size_t index = 0; index < view->symbols.count; index++) {
        const trace_symbol *next = &view->symbols.at[index];
        const double x = panel_x(plot, next->whole.from_s) + 2;
        if (next->number != NOT_A_BIT && next->number % step == 0 && x >= free_from &&
            x < PLOT_LEFT + PLOT_WIDTH - 20) {
            const double y = plot->top + plot->height - NUMBER_ROW_HEIGHT / 2;
            draw_line(plot->page, GREY, x - 2, y - NUMBER_ROW_HEIGHT / 2, x - 2, y + 4);
            free_from = x + 6 +
                        draw_text(plot->page, (font){10, GREY, ALIGN_LEFT, false}, x, y, "%d",
                                  next->number);
        }
    }
}

void draw_symbols(const panel *plot, const trace *view, bool shapes)
{
    const double width = symbol_width(view, plot->time);
    const bool numbered = view->symbols.record != NULL;
    const trace_symbol *end = view->symbols.at + view->symbols.count;
    panel_clip(plot);
    for (const trace_symbol *next = view->symbols.at; next < end; next++) {
        if (ranges_overlap(next->whole, plot->time)) {
            draw_cell(plot, next, is_doubtful_bit(next, numbered), width);
        }
    }
    panel ruled = *plot;
    ruled.height = shapes ? plot->height - NUMBER_ROW_HEIGHT : DIGIT_ROW_HEIGHT;
    draw_clock_lines(&ruled, view);
    for (const trace_symbol *next = view->symbols.at; shapes && next < end; next++) {
        if (ranges_overlap(next->whole, plot->time)) {
            trace_shape(plot, next);
        }
    }
    use_colour(plot->page, GREY);
    cairo_fill(plot->page);
    draw_numbers(plot, view, width);
    cairo_restore(plot->page);
}

void draw_symbol_keys(const panel *plot, const trace *view)
{
    const bool numbered = view->symbols.record != NULL;
    bool doubts = false;
    bool extras = false;
    for (size_t index = 0; index < view->symbols.count; index++) {
        const trace_symbol *next = &view->symbols.at[index];
        if (ranges_overlap(next->whole, plot->time)) {
            doubts |= is_doubtful_bit(next, numbered);
            extras |= next->number == NOT_A_BIT;
        }
    }
    double right = PLOT_LEFT + PLOT_WIDTH;
    if (doubts) {
        panel_key(plot, &right, KEY_PATCH, ORANGE, "? doubtful");
    }
    if (extras) {
        panel_key(plot, &right, KEY_PATCH, GRID, numbered ? "sync or stray" : "in no record");
    }
    if (numbered && symbol_width(view, plot->time) < LEGIBLE_SYMBOL_WIDTH) {
        panel_key(plot, &right, KEY_PATCH, BLUE, "bit 1");
    }
}
