/* The files and folders that the settings were read from, or looked for in.
 *
 * They are polled by stat, not watched by inotify: that also sees a file that is replaced, a link
 * that is moved, a folder that appears later, and a change on a network mount. */
#ifndef FOBRX_CLI_OPTIONS_WATCHED_FILES_H
#define FOBRX_CLI_OPTIONS_WATCHED_FILES_H

#include <stdbool.h>
#include <stdint.h>

/* Call it before reading, so that no change is missed. A folder stands for its make files. */
void watch_path(const char *path);
void forget_watched_paths(void);

/* 0 while all are as they were. Otherwise a digest of how they are now. */
uint64_t watched_paths_change(void);

/* Such a one cannot be read again. */
bool watched_paths_include_pipe(void);

#endif
