/* The headers of GNU Radio's file meta sink, inline and detached. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_pipe(data, size, "cf32");
    put_samples("in");
    put_file("in.hdr", data, size);
    read_file("in", NULL);
    return 0;
}
