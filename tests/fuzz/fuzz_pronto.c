/* Pronto hex amid log text. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_pipe(data, size, "timings");
    return 0;
}
