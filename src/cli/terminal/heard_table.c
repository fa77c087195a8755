#include "cli/terminal/heard_table.h"

#include <inttypes.h>
#include <string.h>

#include "cli/terminal/messages.h"
#include "support/numeric.h"

enum {
    MOST_ROWS = 20, /* so that the strongest stays on the screen */
    CELL_SIZE = 32
};

static const char *make_of(const heard_transmitter *sender)
{
    return sender->id.make[0] ? sender->id.make : "unknown";
}

static void say_row(const heard_transmitter *sender, int make_width)
{
    char frequency[CELL_SIZE] = "-";
    if (isfinite(sender->freq_hz)) {
        snprintf(frequency, sizeof frequency, "%.3f MHz", sender->freq_hz / 1e6);
    }
    say_note("%12s  %4.0f dBFS  %3.0f dB  %7" PRIu64 "  %-*s  %s%s%s", frequency,
             sender->level_dbfs, sender->snr_db, sender->presses, make_width, make_of(sender),
             sender->remote, sender->remote[0] ? ", " : "", sender->id.label);
}

void say_heard_table(const heard_list *heard)
{
    const size_t rows = LESSER(heard->count, (size_t)MOST_ROWS);
    if (rows == 0) {
        return;
    }
    int make_width = 0;
    for (size_t at = 0; at < rows; at++) {
        make_width = GREATER(make_width, (int)strlen(make_of(&heard->transmitters[at])));
    }
    say_note("%12s  %9s  %6s  %7s  %-*s  %s", "frequency", "level", "snr", "presses", make_width,
             "make", "transmitter");
    for (size_t at = 0; at < rows; at++) {
        say_row(&heard->transmitters[at], make_width);
    }
    if (heard->count > rows) {
        say_note("and %s%zu weaker", heard->count == MOST_HEARD ? "at least " : "",
                 heard->count - rows);
    }
}
