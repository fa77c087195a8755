#include "sources/file/pasted/packed_lists.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sources/file/pasted/packet.h"
#include "support/numeric.h"

enum {
    /* An unfinished packet is read again with each line, so both are bounded. */
    MOST_WRAPPED_LINES = 64,
    LONGEST_WRAPPED_PACKET = 16384
};

static const struct {
    const char *kind;
    packet_status (*read)(const char **at, run_queue *queue, run_list *runs);
} formats[] = {{"RfRaw", read_rfraw},
               {"Broadlink", read_broadlink_hex},
               {"Broadlink", read_broadlink_base64},
               {"pilight", read_pilight_train}};

typedef struct {
    packet_status status;
    const char *kind;
    const char *start;
    const char *end;
} packet;

/* Leaves the runs in `lists`. */
static packet packet_at(packed_lists *lists, run_queue *queue, const char *start)
{
    packet found = {.start = start, .end = start};
    for (size_t i = 0; i < COUNT_OF(formats) && found.status == PACKET_NONE; i++) {
        clear_list(&lists->runs);
        found.kind = formats[i].kind;
        found.status = formats[i].read(&found.end, queue, &lists->runs);
    }
    return found;
}

/* A packet starts a word. */
static packet next_packet(packed_lists *lists, run_queue *queue, const char *from)
{
    packet found = {.status = PACKET_NONE};
    for (const char *at = from; *at && found.status == PACKET_NONE; at++) {
        if (isalnum((unsigned char)*at) && (at == from || !isalnum((unsigned char)at[-1]))) {
            found = packet_at(lists, queue, at);
        }
    }
    return found;
}

bool line_has_packet(packed_lists *lists, run_queue *queue, const char *line)
{
    return next_packet(lists, queue, line).status != PACKET_NONE;
}

static void take_packet(packed_lists *lists, run_queue *queue, const packet *found)
{
    if (found->status != PACKET_WHOLE) {
        reader_warn(queue->reader, "line %lu: the %s code is %s", lists->first_line_number,
                    found->kind, found->status == PACKET_CUT ? "cut off" : "damaged");
    }
    if (found->status != PACKET_DAMAGED) {
        queue_list(queue, &lists->runs, found->kind);
    }
}

static void read_packets(packed_lists *lists, run_queue *queue, const char *text)
{
    for (packet found; (found = next_packet(lists, queue, text)).status != PACKET_NONE;
         text = found.end) {
        if (found.status == PACKET_CUT && !*found.end &&
            found.end - found.start < LONGEST_WRAPPED_PACKET) {
            lists->unfinished = strdup(found.start);
            if (!lists->unfinished) {
                reader_fail(queue->reader, "%s", strerror(ENOMEM));
            }
            return;
        }
        take_packet(lists, queue, &found);
        lists->first_line_number = queue->line_number;
    }
}

void read_packed_line(packed_lists *lists, run_queue *queue, const char *line)
{
    lists->first_line_number = queue->line_number;
    read_packets(lists, queue, line);
}

void finish_packet(packed_lists *lists, run_queue *queue)
{
    if (lists->unfinished) {
        packet found = packet_at(lists, queue, lists->unfinished);
        take_packet(lists, queue, &found);
        free(lists->unfinished);
        lists->unfinished = NULL;
    }
}

/* One word of base64, or words of hex, and after that no more than the end of a quotation. */
static bool is_rest_of_packet(const char *line)
{
    const char *hex_end = line + strspn(line, "0123456789abcdefABCDEFx ,");
    const char *word_end = line;
    while (isalnum((unsigned char)*word_end) || (*word_end && strchr("+/\\=", *word_end))) {
        word_end++;
    }
    return strchr("\"']})", *GREATER(hex_end, word_end));
}

bool continue_packet(packed_lists *lists, run_queue *queue, const char *line)
{
    if (!lists->unfinished) {
        return false;
    }
    if (queue->line_number - lists->first_line_number >= MOST_WRAPPED_LINES ||
        !is_rest_of_packet(line) || packet_at(lists, queue, line).status == PACKET_WHOLE) {
        finish_packet(lists, queue);
        return false;
    }
    size_t size = strlen(lists->unfinished) + strlen(line) + 1;
    char *joined = malloc(size);
    if (!joined) {
        return reader_fail(queue->reader, "%s", strerror(ENOMEM));
    }
    snprintf(joined, size, "%s%s", lists->unfinished, line);
    free(lists->unfinished);
    lists->unfinished = NULL;
    read_packets(lists, queue, joined);
    free(joined);
    return true;
}

void free_packed_lists(packed_lists *lists)
{
    free(lists->runs.us);
    free(lists->unfinished);
}
