/* Runs a fuzz target on the files named, in builds without libFuzzer. */
#include <stdio.h>

#include "harness.h"

int main(int argc, char **argv)
{
    static uint8_t data[64 * 1024];
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "r");
        REQUIRE(file);
        size_t size = fread(data, 1, sizeof data, file);
        REQUIRE(feof(file));
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
