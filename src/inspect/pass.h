/* One pass over a source, with the pipeline's taps wired to an inspection:
 *
 *     inspection_pass pass = {.seen = ...};
 *     pass_start(&pass, source, &config);
 *     while (pass_step(&pass)) { ... }
 *     pass_finish(&pass); */
#ifndef FOBRX_INSPECT_PASS_H
#define FOBRX_INSPECT_PASS_H

#include "inspect/close_up.h"
#include "inspect/inspection.h"
#include "station/pipeline.h"

/* Set the first four members and zero the rest. */
typedef struct {
    inspection *seen;
    bool redraws_overview; /* from the samples, where it is short */
    /* May be null. What it adds to `object` goes into the burst's records too. */
    void (*on_record)(json_t *object, const fobrx_record *record, void *user);
    void *user;

    pipeline run;
    close_up samples;
} inspection_pass;

void pass_start(inspection_pass *self, source *input, const fobrx_config *config);
bool pass_step(inspection_pass *self);
void pass_finish(inspection_pass *self);

#endif
