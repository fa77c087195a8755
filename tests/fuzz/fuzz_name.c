/* File names, and numbers as flags and sidecars give them. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

#include "sources/file/name.h"
#include "sources/quantity.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);
    name_hints hints = read_name(text);
    REQUIRE(isfinite(hints.rate_hz) && hints.rate_hz >= 0);
    REQUIRE(hints.freq_hz >= 0 && hints.freq_hz <= 1e12);
    sample_format format = parse_sample_format(text);
    if (format.number != NUMBER_UNKNOWN) {
        sample_format again = parse_sample_format(sample_format_name(format).text);
        REQUIRE(again.number == format.number && again.layout == format.layout &&
                again.big_endian == format.big_endian);
    }
    double value;
    REQUIRE(!parse_quantity(text, &value) || isfinite(value));
    REQUIRE(!parse_written_quantity(text, &value) || isfinite(value));
    free(text);
    return 0;
}
