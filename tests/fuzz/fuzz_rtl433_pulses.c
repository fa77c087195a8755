/* rtl_433's .ook text. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file("in.ook", data, size);
    read_file("in.ook", NULL);
    read_pipe(data, size, "ook");
    return 0;
}
