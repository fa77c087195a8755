/* SDRangel's files. The input has no CRC, which no fuzzer would guess: it is put in here. */
#include "harness.h"

#include <endian.h>
#include <liquid/liquid.h>
#include <stdlib.h>
#include <string.h>

enum {
    CRC_OFFSET = 28
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < CRC_OFFSET) {
        return 0;
    }
    uint32_t crc;
    uint8_t *file = malloc(size + sizeof crc);
    REQUIRE(file);
    memcpy(file, data, CRC_OFFSET);
    crc = htole32(crc_generate_key(LIQUID_CRC_32, file, CRC_OFFSET));
    memcpy(file + CRC_OFFSET, &crc, sizeof crc);
    memcpy(file + CRC_OFFSET + sizeof crc, data + CRC_OFFSET, size - CRC_OFFSET);
    put_file("in.sdriq", file, size + sizeof crc);
    read_file("in.sdriq", NULL);
    read_pipe(file, size + sizeof crc, NULL);
    free(file);
    return 0;
}
