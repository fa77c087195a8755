/* The program's makes: the built-in ones, those in the configuration folders, and --makes. */
#ifndef FOBRX_CLI_OPTIONS_MAKE_FILES_H
#define FOBRX_CLI_OPTIONS_MAKE_FILES_H

#include "cli/options/options.h"
#include "makes/registry.h"

extern const option make_options[]; /* needs no settings */

/* The one set, which lasts until the program ends. Null, after saying why once, if a file in the
 * configuration folders is wrong. */
const fobrx_makes *loaded_makes(void);

/* Where a user's files are loaded from without a flag. False if the user has no home. */
bool users_make_folder(char *path, size_t size);

#endif
