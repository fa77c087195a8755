/* A Flipper's BinRAW: each bit of a "Data_RAW:" line is one TE of carrier or of silence. */
#ifndef FOBRX_SOURCES_FILE_BINRAW_H
#define FOBRX_SOURCES_FILE_BINRAW_H

#include "sources/file/reader.h"

enum {
    BINRAW_BYTE_RUNS = 8 /* at most */
};

/* Start from {0}. */
typedef struct {
    double te_us;
    bool is_counted;       /* a "Bit_RAW:" line has given the block's length */
    long bytes_left;       /* of such a block */
    unsigned padding_bits; /* before the first bit, since a block is aligned to the right */
} binraw_state;

/* Takes note of the line if it is "TE:" or "Bit_RAW:". */
void read_binraw_header(file_reader *reader, binraw_state *state, char *line);

/* Appends the runs of the hex byte at *at, and steps over it. False after reader_fail. */
bool take_binraw_byte(file_reader *reader, binraw_state *state, char **at, int32_t *runs,
                      size_t *count);

/* Warns if the block was shorter or longer than stated. */
void finish_binraw_block(file_reader *reader, binraw_state *state);

#endif
