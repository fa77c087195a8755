/* How samples are stored, and their conversion to an input that the receiver takes. */
#ifndef FOBRX_SOURCES_FILE_SAMPLE_FORMAT_H
#define FOBRX_SOURCES_FILE_SAMPLE_FORMAT_H

#include <fobrx/receiver.h>

typedef enum {
    NUMBER_UNKNOWN,
    NUMBER_U8,
    NUMBER_S8,
    NUMBER_U16,
    NUMBER_S16,
    NUMBER_S24,
    NUMBER_S24_IN_32,
    NUMBER_U32,
    NUMBER_S32,
    NUMBER_F32,
    NUMBER_F64
} number_type;

typedef enum {
    LAYOUT_IQ,
    LAYOUT_LEVEL, /* one demodulated level */
    LAYOUT_LEFT,  /* the same, in one channel of a stereo file */
    LAYOUT_RIGHT
} sample_layout;

typedef struct {
    number_type number;
    sample_layout layout;
    bool big_endian;
} sample_format;

typedef struct {
    char text[16];
} sample_format_text;

enum {
    CONVERTED_SAMPLES = 4096,
    MAX_SAMPLE_BYTES = 16
};

/* Room for one conversion. */
typedef struct {
    _Alignas(double) uint8_t stored[CONVERTED_SAMPLES * MAX_SAMPLE_BYTES];
    float floats[CONVERTED_SAMPLES * 2];
} conversion_buffer;

/* Reads "cu8", "cs16", "f32", SigMF's "ci16_be" and "rf32_le", and UHD's "fc32" and "sc16", in any
 * letter case. The number is NUMBER_UNKNOWN for anything else. */
sample_format parse_sample_format(const char *name);
sample_format_text sample_format_name(sample_format format);

size_t sample_bytes(sample_format format);
fobrx_input sample_input(sample_format format);

/* Returns elements of sample_input(format): `bytes` itself where the receiver can take that, or
 * else a part of `room`, in which case it may lower *count. */
const void *convert_samples(sample_format format, bool swap_iq, const uint8_t *bytes, size_t *count,
                            conversion_buffer *room);

#endif
