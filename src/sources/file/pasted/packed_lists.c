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

static const struct packet_format {
    const char *kind;
    packet_status (*read)(const char **at, run_queue *queue, run_list *runs);
    bool (*continues)(const char *line);
} formats[] = {{"RfRaw", read_rfraw, continues_hex_or_base64},
               {"Broadlink", read_broadlink_hex, continues_hex_or_base64},
               {"Broadlink", read_broadlink_base64, continues_hex_or_base64},
               {"pilight", read_pilight_train, continues_hex_or_base64},
               {"Pronto", read_pronto, continues_pronto},
               {"SIGNALduino", read_signalduino, continues_signalduino}};

typedef struct {
    packet_status status;
    const struct packet_format *format;
    const char *start;
    const char *end;
} packet;

/* Leaves the runs in `lists`. */
static packet packet_at(packed_lists *lists, run_queue *queue, const char *start)
{
    packet found = {.start = start, .end = start};
    for (size_t i = 0; i < COUNT_OF(formats) && found.status == PACKET_NONE; i++) {
        clear_list(&lists->runs);
        found.format = &formats[i];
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
    const char *kind = found->format->kind;
    if (found->status == PACKET_DECODED) {
        if (!lists->has_named_decoded) {
            reader_warn(queue->reader,
                        "line %lu: a %s MC message holds decoded bits and no timings, "
                        "so those are left out; with Manchester decoding off it prints MU",
                        lists->first_line_number, kind);
        }
        lists->has_named_decoded = true;
        return;
    }
    if (found->status == PACKET_CUT || found->status == PACKET_DAMAGED) {
        reader_warn(queue->reader, "line %lu: the %s code is %s", lists->first_line_number, kind,
                    found->status == PACKET_CUT ? "cut off" : "damaged");
    }
    if (found->status != PACKET_DAMAGED) {
        queue_list(queue, &lists->runs, kind);
    }
}

static void read_packets(packed_lists *lists, run_queue *queue, const char *text)
{
    for (packet found; (found = next_packet(lists, queue, text)).status != PACKET_NONE;
         text = found.end) {
        if ((found.status == PACKET_CUT || found.status == PACKET_MAY_GO_ON) && !*found.end &&
            found.end - found.start < LONGEST_WRAPPED_PACKET) {
            lists->continues = found.format->continues;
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

bool continue_packet(packed_lists *lists, run_queue *queue, const char *line)
{
    if (!lists->unfinished) {
        return false;
    }
    if (queue->line_number - lists->first_line_number >= MOST_WRAPPED_LINES ||
        !lists->continues(line) || packet_at(lists, queue, line).status == PACKET_WHOLE) {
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
