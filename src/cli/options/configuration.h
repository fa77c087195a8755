/* The configuration file. Its top-level keys are the rows of the command's option tables, so a new
 * option needs nothing here. It takes a list if its help says "may be repeated" or its value's name
 * ends in ",...", and a FILE, DIR or PATH starts from the configuration's folder. */
#ifndef FOBRX_CLI_OPTIONS_CONFIGURATION_H
#define FOBRX_CLI_OPTIONS_CONFIGURATION_H

#include <limits.h>

#include "cli/options/options.h"
#include "events/names.h"

/* Start from {0}. The settings point into it, so it must outlive them. */
typedef struct {
    const char *named_path; /* by --config */
    char path[PATH_MAX];    /* empty unless a file was read */
    document_item *root;
    device_names names;
    /* These are no options, since other users can read a command line. */
    const char *mqtt_password;
    const char *web_password;
} configuration;

extern const option configuration_options[]; /* configuration */

/* For a command's `fill_in`: finds and reads the file, and sets what no flag has set. One file
 * serves several commands, so keys that `is_for_another_command` are passed over. Returns false
 * after saying what is wrong. */
bool configuration_load(configuration *self, const option_parser *parser,
                        bool (*is_for_another_command)(const char *name));

/* What it may name beside the command's own options. */
typedef struct {
    bool (*is_for_another_command)(const char *name);
    make_vocabulary makes;
} configuration_words;

/* The same for text that has been read from `error->name`. It says nothing. */
bool configuration_apply(configuration *self, const char *text, size_t size,
                         const option_parser *parser, const configuration_words *words,
                         document_error *error);

/* The one from the environment variable, or else the configured one. Null if that is empty. */
const char *choose_password(const char *variable, const char *configured);

/* Whether a file with something in it was read. */
bool configuration_is_in_use(const configuration *self);

typedef struct {
    char text[128];
} names_text;

/* Such as "2 named buttons and 1 sensor". */
names_text describe_names(const device_names *names);

void configuration_free(configuration *self);

#endif
