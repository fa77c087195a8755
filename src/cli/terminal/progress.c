#include "cli/terminal/progress.h"

#include <inttypes.h>
#include <time.h>

#include "cli/terminal/messages.h"
#include "sources/file.h"
#include "support/numeric.h"

#define FIRST_DRAW_S 0.5 /* a shorter wait needs no explaining */
#define REDRAW_S 0.1

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

progress_bar progress_start(void)
{
    double started_s = now_s();
    return (progress_bar){can_show_transient_line(), started_s, started_s + FIRST_DRAW_S};
}

static void draw(const source *file, const progress_count *so_far, double spent_s)
{
    static const char filled[] = "########################";
    const int width = sizeof filled - 1;
    char counts[64];
    char line[160];
    snprintf(counts, sizeof counts, "%.0f s of signal, %" PRIu64 " %s%s", so_far->signal_s,
             so_far->count, so_far->noun, so_far->count == 1 ? "" : "s");
    file_facts facts = file_source_facts(file);
    if (facts.size_bytes == 0 || facts.read_bytes == 0) {
        show_transient_line(counts);
        return;
    }
    double done = LESSER((double)facts.read_bytes / (double)facts.size_bytes, 1);
    snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  %s, %.0f s left", width, (int)(done * width),
             filled, 100 * done, counts, ceil(spent_s * (1 - done) / done));
    show_transient_line(line);
}

void progress_show(progress_bar *bar, const source *file, progress_count so_far)
{
    double time_s = bar->enabled ? now_s() : 0;
    if (bar->enabled && time_s >= bar->next_draw_s) {
        bar->next_draw_s = time_s + REDRAW_S;
        draw(file, &so_far, time_s - bar->started_s);
    }
}

void progress_update(progress_bar *bar, const pipeline *run)
{
    if (bar->enabled) {
        progress_show(
            bar, run->source,
            (progress_count){pipeline_elapsed_s(run), pipeline_stats(run).records, "record"});
    }
}
