/* The program's makes: the built-in ones, those in the configuration folders, and --makes. */
#ifndef FOBRX_CLI_OPTIONS_MAKE_FILES_H
#define FOBRX_CLI_OPTIONS_MAKE_FILES_H

#include "cli/options/options.h"
#include "makes/registry.h"

extern const option make_options[]; /* needs no settings */

/* The one set, which lasts until the program ends or it is set aside. Null, after saying why once,
 * if a file in the configuration folders is wrong. */
const fobrx_makes *loaded_makes(void);

/* Hands the set to the caller, so that the next use reads the files into a new one. */
fobrx_makes *set_makes_aside(void);

/* Undoes that, and destroys the new set. */
void put_makes_back(fobrx_makes *earlier);

/* Where a user's files are loaded from without a flag. False if the user has no home. */
bool users_make_folder(char *path, size_t size);

#endif
