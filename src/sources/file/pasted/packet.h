/* Timings that a bridge has packed into hex, base64 or indices. */
#ifndef FOBRX_SOURCES_FILE_PASTED_PACKET_H
#define FOBRX_SOURCES_FILE_PASTED_PACKET_H

#include "sources/file/pasted/run_list.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

typedef enum {
    PACKET_NONE,
    PACKET_WHOLE,
    PACKET_MAY_GO_ON, /* whole as it is, though its header allows for more */
    PACKET_CUT,       /* the runs so far are good */
    PACKET_DAMAGED,
    PACKET_DECODED /* it holds bits in place of timings */
} packet_status;

/* Each reads a packet that starts at *at into `runs`, and moves *at to where it stopped. */
packet_status read_rfraw(const char **at, run_queue *queue, run_list *runs);
packet_status read_broadlink_hex(const char **at, run_queue *queue, run_list *runs);
packet_status read_broadlink_base64(const char **at, run_queue *queue, run_list *runs);
packet_status read_pilight_train(const char **at, run_queue *queue, run_list *runs);
packet_status read_pronto(const char **at, run_queue *queue, run_list *runs);
packet_status read_signalduino(const char **at, run_queue *queue, run_list *runs);

/* Whether the line can be the rest of a packet that was wrapped. */
bool continues_hex_or_base64(const char *line);
bool continues_pronto(const char *line);
bool continues_signalduino(const char *line);

/* Reads a number of `digit_count` hex digits, passing over spaces, commas and "0x". It is -1 if
 * they run out first, and *at is then at what stopped it. */
long read_hex(const char **at, size_t digit_count);

#endif
