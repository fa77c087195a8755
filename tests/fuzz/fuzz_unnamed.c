/* A file whose name says nothing: signatures, and the format from the samples. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file("in", data, size);
    read_file("in", NULL);
    read_pipe(data, size, NULL);
    put_file("in.s16", data, size); /* levels or IQ */
    read_file("in.s16", NULL);
    return 0;
}
