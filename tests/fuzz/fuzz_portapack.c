/* The PortaPack's .TXT. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_samples("in.C16");
    put_file("in.TXT", data, size);
    read_file("in.C16", NULL);
    return 0;
}
