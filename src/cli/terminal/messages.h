/* Everything that the program says on standard error. Each call makes one line, in which control
 * characters are escaped, so users' text is safe to pass. */
#ifndef FOBRX_CLI_TERMINAL_MESSAGES_H
#define FOBRX_CLI_TERMINAL_MESSAGES_H

#include <stdbool.h>
#include <stdio.h>

#include "station/notice.h"

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

typedef enum {
    VERBOSITY_QUIET = -1,
    VERBOSITY_NORMAL = 0,
    VERBOSITY_DETAILED = 1
} verbosity;

/* For a command that diverts standard error. The stream should be line-buffered. */
void set_message_stream(FILE *stream);

void set_verbosity(verbosity level);
verbosity current_verbosity(void);

void say_error(const char *format, ...) PRINTF_LIKE;   /* always */
void say_warning(const char *format, ...) PRINTF_LIKE; /* always: the records may be wrong */
void say_note(const char *format, ...) PRINTF_LIKE;    /* unless -q */
void say_detail(const char *format, ...) PRINTF_LIKE;  /* with -v */

/* The same as callbacks. Any thread may say things. */
void say_at(notice_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pass_on_warning(const char *text);
void pass_on_note(const char *text);

/* A line that is redrawn in place, such as a progress bar: only on a terminal, and not with -q.
 * It is cut to the terminal's width. Messages clear it; clear it before printing anything else. */
bool can_show_transient_line(void);
void show_transient_line(const char *text);
void clear_transient_line(void);

/* A terminal, unless NO_COLOR is set or TERM is "dumb". */
bool wants_colour(FILE *stream);

/* Tells of a failed write to standard output, given its errno value. Returns EXIT_FAILURE. */
int report_output_error(int error);

/* Flushes standard output and returns the exit status. */
int finish_output(void);

#endif
