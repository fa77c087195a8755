/* The option tables that several commands use, with the type of their settings. */
#ifndef FOBRX_CLI_OPTIONS_SHARED_OPTIONS_H
#define FOBRX_CLI_OPTIONS_SHARED_OPTIONS_H

#include "cli/options/options.h"
#include "output/printer.h"
#include "sources/file.h"

extern const option input_options[];     /* file_options */
extern const option decoding_options[];  /* fobrx_config */
extern const option reporting_options[]; /* fobrx_config */
extern const option strength_options[];  /* double: the least SNR in dB, or 0 */
extern const option printing_options[];  /* print_style */
extern const option listing_options[];   /* bool: whether to print JSON */

/* Setters of a double, for commands with rows of their own. */
const char *set_rate_hz(const char *text, void *target);
const char *set_frequency_hz(const char *text, void *target);

/* Once the configuration is read. `flagged` is how the flags alone left the options. */
void input_note_configured(file_options *input, const file_options *flagged);

/* A printer on standard output. Call it after parse_options, since it heeds -v. */
printer standard_printer(print_style style);

#endif
