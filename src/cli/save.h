/* --save: cuts each burst out of a pipeline's samples, as an annotated SigMF recording.
 * Bursts that overlap or follow closely, such as the frames of one press, share a recording.
 * Every call accepts a null saver, and does nothing then. */
#ifndef FOBRX_CLI_SAVE_H
#define FOBRX_CLI_SAVE_H

#include "cli/options/options.h"
#include "output/json.h"
#include "station/pipeline.h"

typedef struct saver saver;

extern const option saving_options[]; /* const char *: the folder */

/* Makes the folder if need be. Returns null, with errno set, after saying why it cannot be used. So
 * that Ctrl-C loses no burst, it catches the stop signals: the command must heed stop_requested. */
saver *saver_create(const char *folder);

/* Before a pipeline's first step. `path` is the recording that it reads, or null for a radio. */
void saver_attach(saver *self, const pipeline *run, const char *path);

/* From the pipeline's hooks. */
void saver_take_samples(saver *self, const source_block *block);
void saver_take_burst(saver *self, const tap_burst *burst);
void saver_take_record(saver *self, const fobrx_record *record, const record_origin *origin);

/* At a gap, and after pipeline_finish. */
void saver_flush(saver *self);

/* After a failure it saves nothing more, and the command should stop. */
bool saver_has_failed(const saver *self);

/* Says what was saved, and what failed. Returns false if anything did. */
bool saver_finish(saver *self);

#endif
