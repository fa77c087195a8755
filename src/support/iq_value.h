/* One I or Q value of any IQ input, with full scale at 1. */
#ifndef FOBRX_SUPPORT_IQ_VALUE_H
#define FOBRX_SUPPORT_IQ_VALUE_H

#include <fobrx/receiver.h>

static inline float iq_value(fobrx_input input, const void *values, size_t at)
{
    switch (input) {
    case FOBRX_INPUT_CU8:
        return ((float)((const uint8_t *)values)[at] - 127.5F) / 127.5F;
    case FOBRX_INPUT_CS8:
        return (float)((const int8_t *)values)[at] / 128;
    case FOBRX_INPUT_CS16:
        return (float)((const int16_t *)values)[at] / 32768;
    default:
        return ((const float *)values)[at];
    }
}

#endif
