#include "output/subscribers/journal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define QUIET_S 60.0

/* systemd names the stream by device and inode, since a child may inherit the variable alone. */
bool standard_output_is_journal(void)
{
    const char *named = getenv("JOURNAL_STREAM");
    struct stat facts;
    if (!named || fstat(STDOUT_FILENO, &facts) != 0) {
        return false;
    }
    char own[2 * sizeof "18446744073709551615"];
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
    return strcmp(named, own) == 0;
}

/* With no make there is no serial, and the hex of a thermometer changes with each reading. */
static bool is_same(const transmitter_id *one, const transmitter_id *other)
{
    return strcmp(one->make, other->make) == 0 &&
           (one->make[0] ? strcmp(one->label, other->label) == 0
                         : one->coding == other->coding && one->bit_count == other->bit_count);
}

bool journal_admits(journal_limiter *self, const transmitter_id *id, double time_s)
{
    for (size_t i = self->count; i-- > 0;) {
        if (fabs(time_s - self->recent[i].told_s) >= QUIET_S) {
            self->recent[i] = self->recent[--self->count];
        } else if (is_same(&self->recent[i].id, id)) {
            return false;
        }
    }
    if (self->count == JOURNAL_MOST_TRANSMITTERS) {
        return false;
    }
    self->recent[self->count].id = *id;
    self->recent[self->count++].told_s = time_s;
    return true;
}
