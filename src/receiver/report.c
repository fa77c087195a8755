#include "receiver/report.h"

#include "makes/chase.h"
#include "support/numeric.h"

enum {
    MOST_EDGE_SYMBOLS = 2 /* that a make may leave out of the bits: a start and a stop */
};

void report_read_message(const fobrx_config *config, const message *sent,
                         uint8_t symbols[FOBRX_MAX_FRAME_BITS], naming *named)
{
    chase_symbols(config->makes, sent, symbols);
    name_message(config->makes, sent, symbols, config->sample_rate_hz, named);
}

double report_confidence(const fobrx_config *config, const message *sent)
{
    uint8_t symbols[FOBRX_MAX_FRAME_BITS];
    return chase_symbols(config->makes, sent, symbols);
}

float report_vouched_nats(const fobrx_config *config, const message *sent)
{
    uint8_t symbols[FOBRX_MAX_FRAME_BITS];
    naming named;
    report_read_message(config, sent, symbols, &named);
    return named.vouched_nats;
}

bool report_is_long_enough(const fobrx_config *config, const message *sent)
{
    const size_t bit_count = sent->count * code_symbol_bits(&sent->code);
    if (sent->code.symbol_count > 2 || bit_count < config->min_bits ||
        bit_count >= config->min_bits + MOST_EDGE_SYMBOLS) {
        return bit_count >= config->min_bits;
    }
    uint8_t symbols[FOBRX_MAX_FRAME_BITS];
    naming named;
    report_read_message(config, sent, symbols, &named);
    return named.bit_count >= config->min_bits;
}

/* In differential Manchester a 1 starts without an edge, so it differs from the symbol before.
 * The line is low before the frame, as it is after a Manchester 1. */
static void undo_differences(uint8_t *bits, size_t count)
{
    for (size_t at = count; at-- > 0;) {
        bits[at] ^= at > 0 ? bits[at - 1] : 1;
    }
}

static void spell_symbols(const uint8_t *symbols, size_t count, size_t symbol_bits, uint8_t *bits)
{
    for (size_t at = 0; at < count * symbol_bits; at++) {
        bits[at] = symbols[at / symbol_bits] >> (symbol_bits - 1 - at % symbol_bits) & 1U;
    }
}

void report_prepare(const fobrx_config *config, const message *sent, const sample_span *repeats,
                    size_t repeat_count, report *made)
{
    const naming *named = &made->named;
    uint8_t *symbols = made->symbols;
    uint8_t *bits = made->bits;
    report_read_message(config, sent, symbols, &made->named);
    const size_t symbol_bits = code_symbol_bits(&sent->code);
    spell_symbols(symbols, sent->count, symbol_bits, bits);
    const signal_measures *measures = &sent->measures;
    const double start_sample = fmax(repeats[0].start_sample, 0);
    made->record = (fobrx_record){
        .start_sample = (uint64_t)llround(start_sample),
        .time_s = start_sample / config->sample_rate_hz,
        .duration_s =
            (repeats[repeat_count - 1].end_sample - start_sample) / config->sample_rate_hz,
        .freq_hz = config->center_freq_hz > 0 ? config->center_freq_hz + measures->offset_hz : NAN,
        .offset_hz = measures->offset_hz,
        .deviation_hz = measures->deviation_hz,
        .modulation = measures->modulation,
        .coding = sent->code.coding,
        .symbol_us = code_unit(&sent->code),
        .bit_count = named->bit_count * symbol_bits,
        .bits = bits + named->first_bit,
        .repeats = (unsigned)repeat_count,
        .clipped = measures->clipped,
        .snr_db = measures->snr_db,
        .level_dbfs = measures->level_dbfs,
        .spike_db = measures->spike_db,
        .reading_count = named->count,
        .readings = named->readings,
        .symbol_count = symbol_bits > 1 ? sent->count : 0,
        .symbols = symbol_bits > 1 ? symbols : NULL};
    if (config->coding == FOBRX_CODING_DIFF_MANCHESTER) {
        made->record.coding = config->coding;
        undo_differences(bits, sent->count);
    }
    for (size_t at = 0; config->invert && at < sent->count * symbol_bits; at++) {
        bits[at] ^= 1U;
    }
}
