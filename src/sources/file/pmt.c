/* Every value is a tag byte and big-endian contents. A dictionary is a chain:
 *
 *     DICT PAIR SYMBOL key value  DICT PAIR SYMBOL key value ... NULL
 *
 * in which releases before 3.9 write PAIR for DICT. */
#include "sources/file/pmt.h"

#include <string.h>

#include "sources/file/bounds.h"
#include "sources/file/stream.h"
#include "support/numeric.h"

enum {
    TAG_TRUE,
    TAG_FALSE,
    TAG_SYMBOL,
    TAG_INT32,
    TAG_DOUBLE,
    TAG_COMPLEX,
    TAG_NULL,
    TAG_PAIR,
    TAG_VECTOR,
    TAG_DICT,
    TAG_UNIFORM_VECTOR,
    TAG_UINT64,
    TAG_TUPLE,
    TAG_INT64
};

typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} cursor;

static const struct {
    const char *key;
    size_t offset;
} keys[] = {
    {"strt", offsetof(pmt_header, header_bytes)}, {"bytes", offsetof(pmt_header, data_bytes)},
    {"type", offsetof(pmt_header, type)},         {"cplx", offsetof(pmt_header, is_complex)},
    {"rx_rate", offsetof(pmt_header, rate_hz)},   {"rx_time", offsetof(pmt_header, whole_seconds)},
    {"size", offsetof(pmt_header, item_bytes)},   {"version", offsetof(pmt_header, version)},
    {"rx_freq", offsetof(pmt_header, freq_hz)}};

pmt_header pmt_empty_header(void)
{
    return (pmt_header){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static void skip(cursor *in, uint64_t count)
{
    in->failed |= count > in->left;
    count = LESSER(count, in->left);
    in->at += count;
    in->left -= count;
}

static uint64_t take(cursor *in, size_t count)
{
    const uint8_t *start = in->at;
    skip(in, count);
    return in->failed ? 0 : unpack_unsigned(start, count, true);
}

static void skip_uniform_vector(cursor *in)
{
    static const uint8_t element_bytes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8, 16};
    uint64_t type = take(in, 1) & 0x7f;
    uint64_t count = take(in, 4);
    skip(in, take(in, 1));
    in->failed |= type >= COUNT_OF(element_bytes);
    skip(in, in->failed ? 0 : count * element_bytes[type]);
}

/* Returns the value if it is a number or a truth value, and otherwise NaN. */
static double read_value(cursor *in, unsigned depth)
{
    in->failed |= depth > MAX_NESTING;
    uint64_t tag = take(in, 1);
    for (; !in->failed && (tag == TAG_PAIR || tag == TAG_DICT); tag = take(in, 1)) {
        read_value(in, depth + 1);
    }
    uint64_t bits;
    double value = NAN;
    switch (in->failed ? TAG_NULL : tag) {
    case TAG_TRUE:
    case TAG_FALSE:
        return tag == TAG_TRUE;
    case TAG_INT32:
        return (int32_t)take(in, 4);
    case TAG_INT64:
        return (double)(int64_t)take(in, 8);
    case TAG_UINT64:
        return (double)take(in, 8);
    case TAG_DOUBLE:
        bits = take(in, 8);
        memcpy(&value, &bits, sizeof value);
        break;
    case TAG_SYMBOL:
        skip(in, take(in, 2));
        break;
    case TAG_COMPLEX:
        skip(in, 2 * sizeof(double));
        break;
    case TAG_VECTOR:
    case TAG_TUPLE:
        for (uint64_t count = take(in, 4); count > 0 && !in->failed; count--) {
            read_value(in, depth + 1);
        }
        break;
    case TAG_UNIFORM_VECTOR:
        skip_uniform_vector(in);
        break;
    default:
        in->failed |= tag != TAG_NULL;
    }
    return value;
}

/* Reads up to an entry's value. Returns the index of its key, or the count of keys. */
static size_t read_key(cursor *in)
{
    uint64_t link = take(in, 1);
    in->failed |= link != TAG_DICT && link != TAG_PAIR;
    bool well_formed = take(in, 2) == (TAG_PAIR << 8 | TAG_SYMBOL);
    in->failed |= !well_formed;
    size_t length = take(in, 2);
    const uint8_t *key = in->at;
    skip(in, length);
    for (size_t i = 0; !in->failed && i < COUNT_OF(keys); i++) {
        if (length == strlen(keys[i].key) && memcmp(key, keys[i].key, length) == 0) {
            return i;
        }
    }
    return COUNT_OF(keys);
}

bool pmt_starts_header(const uint8_t *bytes, size_t count)
{
    cursor in = {bytes, LESSER(count, PMT_SIGNATURE_BYTES), false};
    size_t key = read_key(&in);
    return key < COUNT_OF(keys);
}

bool pmt_read_dictionary(const uint8_t *bytes, size_t count, pmt_header *header)
{
    cursor in = {bytes, count, false};
    while (!in.failed && in.left > 0 && *in.at != TAG_NULL) {
        size_t key = read_key(&in);
        double *member =
            key < COUNT_OF(keys) ? (double *)((char *)header + keys[key].offset) : NULL;
        bool is_time = member == &header->whole_seconds && in.left > 0 && *in.at == TAG_TUPLE;
        if (is_time) {
            skip(&in, 1);
            bool is_pair = take(&in, 4) == 2;
            in.failed |= !is_pair;
        }
        double value = read_value(&in, 0);
        if (is_time) {
            header->fraction_s = read_value(&in, 0);
        }
        if (member && !in.failed) {
            *member = value;
        }
    }
    return !in.failed && in.left > 0;
}
