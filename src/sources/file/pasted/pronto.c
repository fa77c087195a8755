/* Pronto hex, in words of four digits:
 *
 *     0000 period once_pairs repeated_pairs pulse gap pulse gap ...
 *
 * A run is a count of carrier periods. The format was made for infrared, but it is all that ESPHome
 * prints of an unknown signal under "dump: all", over several lines of its log. */
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/log_prefix.h"
#include "sources/file/pasted/packet.h"

#define PERIOD_UNIT_US 0.241246

enum {
    MODULATED = 0x0000,
    UNMODULATED = 0x0100,
    LONGEST_PERIOD = 0xff, /* 16 kHz */
    MOST_PAIRS = 4096,
    WORD_DIGITS = 4,
    HEADER_WORDS = 4,
    /* ESPHome always claims 38 kHz, rounds its period down, and allows for an infrared receiver
     * that stretches each pulse. */
    ESPHOME_PERIOD = 0x6d,
    ESPHOME_TICK_US = 26,
    ESPHOME_EXCESS_US = 20
};

typedef struct {
    double tick_us;
    int32_t excess_us; /* taken from each pulse, and added to each gap */
    size_t run_count;
} pronto_header;

static bool read_header(const char **at, pronto_header *header)
{
    long words[HEADER_WORDS];
    for (size_t i = 0; i < HEADER_WORDS; i++) {
        *at += strspn(*at, " ,");
        *at += strncmp(*at, "0x", 2) == 0 ? 2 : 0;
        if (strspn(*at, HEX_DIGITS) != WORD_DIGITS) {
            return false;
        }
        words[i] = read_hex(at, WORD_DIGITS);
    }
    const long period = words[1], pairs = words[2] + words[3];
    const bool is_esphome = period == ESPHOME_PERIOD && words[3] == 0;
    *header = (pronto_header){is_esphome ? ESPHOME_TICK_US : (double)period * PERIOD_UNIT_US,
                              is_esphome ? ESPHOME_EXCESS_US : 0, 2 * (size_t)pairs};
    return (words[0] == MODULATED || words[0] == UNMODULATED) && period > 0 &&
           period <= LONGEST_PERIOD && pairs > 0 && pairs <= MOST_PAIRS;
}

/* No run is zero, so that word can only open the next code. */
static bool starts_next_code(const char *at)
{
    pronto_header header;
    return strncmp(at, "0000", WORD_DIGITS) == 0 && read_header(&at, &header);
}

static const char *skip_to_word(const char *at)
{
    at = skip_log_prefix(at + strspn(at, " ,\"'"));
    return at + strspn(at, " \"'");
}

bool continues_pronto(const char *line)
{
    const char *at = skip_to_word(line);
    if (starts_next_code(at)) {
        return false;
    }
    const size_t length = strspn(at, HEX_DIGITS); /* a terminal may have wrapped it in mid-word */
    return strncmp(at, "0x", 2) == 0 || (length <= WORD_DIGITS && strchr(" ,\"'", at[length]));
}

/* ESPHome drops the signs, and ends with the silence that closed the capture. Where that is at an
 * even place, the capture began with a gap. */
static void restore_signs(run_list *runs, const pronto_header *header)
{
    const bool starts_with_gap = runs->count + 1 == header->run_count &&
                                 runs->us[runs->count - 1] == find_longest_runs(runs).us;
    for (size_t i = 0; i < runs->count; i++) {
        const bool is_gap = (i % 2 == 1) != starts_with_gap;
        runs->us[i] = (is_gap ? -runs->us[i] : runs->us[i]) + header->excess_us;
    }
}

packet_status read_pronto(const char **at, run_queue *queue, run_list *runs)
{
    const char *next = *at;
    pronto_header header;
    if (*next != '0' || !read_header(&next, &header)) {
        return PACKET_NONE;
    }
    while (runs->count < header.run_count) {
        next = skip_to_word(next);
        const long ticks = starts_next_code(next) ? -1 : read_hex(&next, WORD_DIGITS);
        if (ticks < 0) {
            break;
        }
        add_run(queue, runs, (double)ticks * header.tick_us);
    }
    *at = next;
    restore_signs(runs, &header);
    /* ESPHome rounds an odd count of runs up to whole pairs. */
    const size_t missing = header.run_count - runs->count;
    return missing == 0 ? PACKET_WHOLE : missing == 1 ? PACKET_MAY_GO_ON : PACKET_CUT;
}
