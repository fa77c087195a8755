/* Flipper Zero .sub text. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file("in.sub", data, size);
    read_file("in.sub", NULL);
    read_pipe(data, size, "sub");
    return 0;
}
