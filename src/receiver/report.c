#include "receiver/report.h"

#include "makes/naming.h"
#include "support/numeric.h"

enum {
    MOST_SYMBOLS = FOBRX_MAX_FRAME_BITS + 2 * (FRAME_MARGIN + MOST_CARRIER_ZEROS),
    MOST_EDGE_SYMBOLS = 2 /* that a make may leave out of the bits: a start and a stop */
};

static void read_message(const fobrx_config *config, const message *sent,
                         uint8_t symbols[MOST_SYMBOLS], naming *named)
{
    for (size_t at = 0; at < sent->count; at++) {
        symbols[at] = message_bit(sent, at);
    }
    name_message(sent, symbols, config->sample_rate_hz, named);
}

static bool is_long_enough(const fobrx_config *config, const message *sent)
{
    if (sent->count < config->min_bits || sent->count >= config->min_bits + MOST_EDGE_SYMBOLS) {
        return sent->count >= config->min_bits;
    }
    uint8_t symbols[MOST_SYMBOLS];
    naming named;
    read_message(config, sent, symbols, &named);
    return named.bit_count >= config->min_bits;
}

bool report_wanted(const fobrx_config *config, const message *sent)
{
    return is_long_enough(config, sent) && message_confidence(sent) >= config->min_confidence;
}

/* In differential Manchester a 1 starts without an edge, so it differs from the symbol before.
 * The line is low before the frame, as it is after a Manchester 1. */
static void undo_differences(uint8_t *bits, size_t count)
{
    for (size_t at = count; at-- > 0;) {
        bits[at] ^= at > 0 ? bits[at - 1] : 1;
    }
}

void report_message(const fobrx_config *config, const message *sent, const sample_span *repeats,
                    size_t repeat_count, bool continued, fobrx_record_callback on_record,
                    void *user)
{
    uint8_t symbols[MOST_SYMBOLS];
    naming named;
    read_message(config, sent, symbols, &named);
    const signal_measures *measures = &sent->measures;
    const double start_sample = fmax(repeats[0].start_sample, 0);
    fobrx_record record = {
        .start_sample = (uint64_t)llround(start_sample),
        .time_s = start_sample / config->sample_rate_hz,
        .duration_s =
            (repeats[repeat_count - 1].end_sample - start_sample) / config->sample_rate_hz,
        .freq_hz = config->center_freq_hz > 0 ? config->center_freq_hz + measures->offset_hz : NAN,
        .offset_hz = measures->offset_hz,
        .deviation_hz = measures->deviation_hz,
        .modulation = measures->modulation,
        .coding = sent->code.coding,
        .symbol_us = sent->code.unit,
        .bit_count = named.bit_count,
        .bits = symbols + named.first_bit,
        .repeats = (unsigned)repeat_count,
        .continued = continued,
        .clipped = measures->clipped,
        .snr_db = measures->snr_db,
        .level_dbfs = measures->level_dbfs,
        .spike_db = measures->spike_db,
        .confidence = message_confidence(sent),
        .reading_count = named.count,
        .readings = named.readings};
    if (config->coding == FOBRX_CODING_DIFF_MANCHESTER) {
        record.coding = config->coding;
        undo_differences(symbols, sent->count);
    }
    for (size_t at = 0; config->invert && at < sent->count; at++) {
        symbols[at] ^= 1U;
    }
    on_record(&record, user);
}
