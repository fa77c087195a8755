/* The names and sizes behind the public enums. */
#include <fobrx/receiver.h>

#include "support/numeric.h"

const char *fobrx_version(void)
{
    return FOBRX_VERSION;
}

const char *fobrx_status_text(fobrx_status status)
{
    static const char *const texts[] = {"no error", "an argument is missing or out of range",
                                        "the sample rate is outside 8 kS/s to 64 MS/s",
                                        "out of memory"};
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown error";
}

const char *fobrx_modulation_name(fobrx_modulation modulation)
{
    static const char *const names[] = {"auto", "ook", "fsk"};
    return (size_t)modulation < COUNT_OF(names) ? names[modulation] : NULL;
}

const char *fobrx_coding_name(fobrx_coding coding)
{
    static const char *const names[] = {
        "auto", "pwm", "ppm", "manchester", "nrz", "diff-manchester", "slot", "piwm", "rz"};
    return (size_t)coding < COUNT_OF(names) ? names[coding] : NULL;
}

size_t fobrx_input_size(fobrx_input input)
{
    static const size_t sizes[] = {2 * sizeof(float),   2 * sizeof(uint8_t), 2 * sizeof(int8_t),
                                   2 * sizeof(int16_t), sizeof(float),       sizeof(int32_t)};
    return (size_t)input < COUNT_OF(sizes) ? sizes[input] : 0;
}
