/* The exit status for a file or a folder that cannot be written at the start. */
#ifndef FOBRX_CLI_OPTIONS_OUTPUT_PATHS_H
#define FOBRX_CLI_OPTIONS_OUTPUT_PATHS_H

#include <stdbool.h>

/* `error` is an errno value. A configured path that no wait will mend is a mistake in the
 * configuration, on which systemd does not restart the service; a full disk is none. */
int output_path_status(int error, bool is_configured);

#endif
