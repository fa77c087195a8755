/* A progress bar for a recording that takes a while, on a terminal only. */
#ifndef FOBRX_CLI_TERMINAL_PROGRESS_H
#define FOBRX_CLI_TERMINAL_PROGRESS_H

#include "station/pipeline.h"

typedef struct {
    bool enabled;
    double started_s;
    double next_draw_s;
} progress_bar;

progress_bar progress_start(void);

/* Cheap enough for every step. The pipeline's source must be a file. */
void progress_update(progress_bar *bar, const pipeline *run);

typedef struct {
    double signal_s;
    uint64_t count;
    const char *noun; /* for what is counted, in the singular */
} progress_count;

/* The same for a command that has no pipeline. */
void progress_show(progress_bar *bar, const source *file, progress_count so_far);

#endif
