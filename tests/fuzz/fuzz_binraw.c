/* A Flipper's BinRAW blocks. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_pipe(data, size, "sub");
    return 0;
}
