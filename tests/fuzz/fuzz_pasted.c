/* Lists of microseconds amid log text. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file("in.txt", data, size);
    read_file("in.txt", NULL);
    read_pipe(data, size, "timings");
    return 0;
}
