#include "makes/naming.h"

#include "makes/match.h"
#include "makes/registry.h"
#include "support/numeric.h"

/* Under this SNR a threshold misreads a chip in some frames. */
static const double WEAK_SNR_DB = 20;

static sighting sight(const message *sent, const uint8_t *symbols, double sample_rate_hz)
{
    const sample_span *repeats = sent->repeats;
    double spacing_samples = NAN;
    for (size_t at = 1; at < sent->repeat_count; at++) {
        const double between = repeats[at].start_sample - repeats[at - 1].end_sample;
        spacing_samples = between >= spacing_samples ? spacing_samples : between;
    }
    const double sample_us = 1e6 / sample_rate_hz;
    return (sighting){.code = &sent->code,
                      .symbols = symbols,
                      .count = sent->count,
                      .context = &sent->context,
                      .frames = sent->frames,
                      .spacing_us = (float)(spacing_samples * sample_us),
                      .frame_us =
                          (float)((repeats[0].end_sample - repeats[0].start_sample) * sample_us),
                      .weak = sent->measures.snr_db < WEAK_SNR_DB};
}

/* Turns symbols into the make's bits. False if they cannot be that make's. */
static bool translate(const make *kind, bit_string *bits)
{
    for (size_t at = 0; kind->inverted && at < bits->count; at++) {
        bits->at[at] ^= 1U;
    }
    bool possible = !kind->unpack || kind->unpack(bits);
    for (size_t i = 0; possible && i < MOST_FIXED_PARTS; i++) {
        const fixed_part part = kind->fixed[i];
        possible = bits_value(bits, part.span.first, part.span.width) == part.value;
    }
    return possible;
}

static fobrx_check run_check(const make *kind, const bit_string *bits)
{
    if (!kind->verify) {
        return FOBRX_CHECK_NONE;
    }
    return kind->verify(bits) ? FOBRX_CHECK_OK : FOBRX_CHECK_FAILED;
}

static void add_reading(naming *named, const make *kind, const bit_string *bits, fobrx_check check)
{
    held_reading *held = &named->held[named->count];
    held->fields.count = 0;
    for (size_t i = 0; i < MOST_FIELDS && kind->fields[i].name; i++) {
        add_field(&held->fields, &kind->fields[i], bits);
    }
    if (kind->add_fields) {
        kind->add_fields(bits, &held->fields);
    }
    const size_t code_bits = kind->code_bits ? kind->code_bits : bits->count;
    write_hex(held->code, bits_value(bits, 0, code_bits), code_bits);
    held->reading = (fobrx_reading){.protocol = kind->name,
                                    .code = held->code,
                                    .rolling = kind->rolling,
                                    .check = check,
                                    .field_count = held->fields.count,
                                    .fields = held->fields.pointers};
    named->readings[named->count++] = &held->reading;
}

void name_message(const message *sent, const uint8_t *symbols, double sample_rate_hz, naming *named)
{
    const sighting seen = sight(sent, symbols, sample_rate_hz);
    named->first_bit = named->count = 0;
    named->bit_count = message_data_count(sent);
    fit best = FIT_LIKELY;
    for (size_t i = 0; i < MAKE_COUNT; i++) {
        const make *kind = registered_makes[i];
        match found;
        fit quality = match_make(kind, &seen, &found);
        if (quality == FIT_NONE || !translate(kind, &found.bits)) {
            continue;
        }
        const fobrx_check check = run_check(kind, &found.bits);
        /* A checksum that holds makes up for framing that did not show. */
        quality = check == FOBRX_CHECK_OK ? FIT_EXACT : quality;
        if (quality > best) {
            best = quality;
            named->count = 0;
        }
        if (named->count == 0) {
            named->first_bit = found.first;
            named->bit_count = found.count ? found.count : message_data_count(sent);
        }
        if (quality == best && named->count < MOST_READINGS) {
            add_reading(named, kind, &found.bits, check);
        }
    }
}
