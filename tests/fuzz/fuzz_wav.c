/* WAV and RF64 headers, auxi chunks and wrong sizes. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file("in.wav", data, size);
    read_file("in.wav", NULL);
    read_pipe(data, size, "wav");
    return 0;
}
