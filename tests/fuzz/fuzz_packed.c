/* RfRaw, Broadlink and pilight codes: the input as text, and as the body of each kind of code. */
#include "harness.h"

#include <stdio.h>

enum {
    MOST_BODY_BYTES = 1024,
    HEADER_ROOM = 32
};

static void read_as_hex(const char *header, const uint8_t *data, size_t size)
{
    char text[HEADER_ROOM + 2 * MOST_BODY_BYTES];
    size_t length = (size_t)snprintf(text, HEADER_ROOM, "%s", header);
    for (size_t i = 0; i < size && i < MOST_BODY_BYTES; i++) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%02x", data[i]);
    }
    read_pipe((const uint8_t *)text, length, "timings");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_pipe(data, size, "timings");
    read_as_hex("AA B1 08 ", data, size);
    read_as_hex("b2004000", data, size);
    return 0;
}
