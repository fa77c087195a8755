/* SigMF metadata. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_samples("in.sigmf-data");
    put_samples("in.bin");
    put_file("in.sigmf-meta", data, size);
    read_file("in.sigmf-meta", NULL);
    read_file("in.bin", NULL);
    return 0;
}
