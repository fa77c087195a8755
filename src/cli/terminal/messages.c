#include "cli/terminal/messages.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "output/safe_text.h"

enum {
    MESSAGE_SIZE = 8192, /* room for the longest path and its story */
    USUAL_COLUMNS = 80
};

static _Atomic verbosity chosen_verbosity;
static bool transient_line_shown; /* under message_lock */
static pthread_mutex_t message_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *chosen_stream;

void set_message_stream(FILE *stream)
{
    chosen_stream = stream;
}

static FILE *message_stream(void)
{
    return chosen_stream ? chosen_stream : stderr;
}

void set_verbosity(verbosity level)
{
    chosen_verbosity = level;
}

verbosity current_verbosity(void)
{
    return chosen_verbosity;
}

static bool is_capable_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && is_capable_terminal(stream);
}

bool can_show_transient_line(void)
{
    return chosen_verbosity > VERBOSITY_QUIET && is_capable_terminal(message_stream());
}

void show_transient_line(const char *text)
{
    if (!can_show_transient_line()) {
        return;
    }
    struct winsize window;
    bool known = ioctl(fileno(message_stream()), TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    pthread_mutex_lock(&message_lock);
    fprintf(message_stream(), "\r%.*s\033[K", (known ? window.ws_col : USUAL_COLUMNS) - 1, text);
    fflush(message_stream());
    transient_line_shown = true;
    pthread_mutex_unlock(&message_lock);
}

static void erase_transient_line(void)
{
    if (transient_line_shown) {
        fputs("\r\033[K", message_stream());
        fflush(message_stream());
        transient_line_shown = false;
    }
}

void clear_transient_line(void)
{
    pthread_mutex_lock(&message_lock);
    erase_transient_line();
    pthread_mutex_unlock(&message_lock);
}

static const struct {
    verbosity least;
    const char *label;
    const char *colour;
} levels[] = {[NOTICE_ERROR] = {VERBOSITY_QUIET, "error: ", "1;31"},
              [NOTICE_WARNING] = {VERBOSITY_QUIET, "warning: ", "1;33"},
              [NOTICE_NOTE] = {VERBOSITY_NORMAL, "", ""},
              [NOTICE_DETAIL] = {VERBOSITY_DETAILED, "", ""}};

__attribute__((format(printf, 2, 0))) static void say(notice_level level, const char *format,
                                                      va_list arguments)
{
    const char *label = levels[level].label;
    if (chosen_verbosity < levels[level].least) {
        return;
    }
    char text[MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    pthread_mutex_lock(&message_lock);
    erase_transient_line();
    if (*label && wants_colour(message_stream())) {
        fprintf(message_stream(), "fobrx: \033[%sm%s\033[0m", levels[level].colour, label);
    } else {
        fprintf(message_stream(), "fobrx: %s", label);
    }
    write_printable(message_stream(), text);
    fputc('\n', message_stream());
    pthread_mutex_unlock(&message_lock);
}

#define DEFINE_SAY(name, level)                                                                    \
    void name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(level, format, arguments);                                                             \
        va_end(arguments);                                                                         \
    }

DEFINE_SAY(say_error, NOTICE_ERROR)
DEFINE_SAY(say_warning, NOTICE_WARNING)
DEFINE_SAY(say_note, NOTICE_NOTE)
DEFINE_SAY(say_detail, NOTICE_DETAIL)

void say_at(notice_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(level, format, arguments);
    va_end(arguments);
}

void pass_on_warning(const char *text)
{
    say_warning("%s", text);
}

void pass_on_note(const char *text)
{
    say_note("%s", text);
}

int report_output_error(int error)
{
    if (error == EPIPE) {
        say_note("stopping: the output pipe was closed"); /* as "| head" does on purpose */
    } else {
        say_error("cannot write to standard output: %s", strerror(error));
    }
    return EXIT_FAILURE;
}

int finish_output(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : report_output_error(errno);
}
