/* Opens a recording for a command, and tells the user how it is being read. */
#ifndef FOBRX_CLI_COMMANDS_RECORDING_H
#define FOBRX_CLI_COMMANDS_RECORDING_H

#include "sources/file.h"

/* Returns null after saying why. `path` must outlive the source. */
source *open_recording(const char *path, const file_options *options);

/* The path, or "standard input" for "-". */
const char *recording_name(const char *path);

/* For a command that makes several passes. Opens it once, to say how it will be read or why not. */
bool recording_can_be_reread(const char *path, const file_options *options);

/* Moves the sidecars that a wildcard named beside their samples to the end. Returns the count of
 * the rest. */
int drop_sidecars(char **paths, int count);

#endif
