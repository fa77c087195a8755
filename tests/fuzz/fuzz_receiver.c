/* Pulses into the receiver itself. Whatever they are, every record keeps the contract of record.h,
 * and the records do not depend on how the pulses are chunked.
 *
 *     byte 0   bits 0-3 the line code, 4 invert, 5 each frame, 6 every guess, 7 FSK
 *     byte 1   bits 0-1 the sample rate, 2-3 the symbol time, 4 one-bit records, 5 short reports
 *     then     a byte for each pulse: bit 7 set for high, and the logarithm of its length.
 *              Zero lengths are commands: 0x00 reports lost samples, and 0x80 flushes.
 *
 * A byte to a pulse lets the fuzzer's mutations insert, drop and repeat whole pulses. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <fobrx/fobrx.h>

#include "harness.h"

enum {
    SETTING_BYTES = 2,
    HIGH_BIT = 0x80,
    LONGEST_STEP = 0x7f,
    LOST_SAMPLES = 5000,
    /* Room for several frames, while one input still takes a fraction of a second. */
    MOST_PULSES = 1024
};

typedef struct {
    const fobrx_config *config;
    uint64_t settled_sample; /* as promised before the current call */
    uint64_t records;
    uint64_t digest; /* FNV-1a of the records' JSON */
} observer;

static fobrx_config config_from(const uint8_t *settings)
{
    static const double rates_hz[] = {1e6, 250e3, FOBRX_MIN_RATE_HZ, FOBRX_MAX_RATE_HZ};
    static const double symbols_us[] = {0, 350, FOBRX_MIN_SYMBOL_US, FOBRX_MAX_SYMBOL_US};
    fobrx_config config = FOBRX_CONFIG_INIT;
    const fobrx_coding coding = (fobrx_coding)(settings[0] & 0xf);
    config.input = FOBRX_INPUT_PULSES;
    config.coding = fobrx_coding_name(coding) ? coding : FOBRX_CODING_AUTO;
    config.invert = settings[0] & 0x10;
    config.each_frame = settings[0] & 0x20;
    config.min_confidence = settings[0] & 0x40 ? -1 : 0;
    config.modulation = settings[0] & 0x80 ? FOBRX_MODULATION_FSK : FOBRX_MODULATION_AUTO;
    config.sample_rate_hz = rates_hz[settings[1] & 3];
    config.symbol_us = symbols_us[settings[1] >> 2 & 3];
    config.min_bits = settings[1] & 0x10 ? 1 : 0;
    config.report_interval_s = settings[1] & 0x20 ? 0.1 : 0;
    return config;
}

/* Steps of 10%, from 1 sample to 150,000; the last is the longest that a pulse can be. */
static int32_t pulse_from(uint8_t byte)
{
    const int step = byte & LONGEST_STEP;
    if (step == LONGEST_STEP) {
        return byte & HIGH_BIT ? INT32_MAX : INT32_MIN;
    }
    const int32_t samples = (int32_t)lround(pow(1.1, step - 1));
    return byte & HIGH_BIT ? samples : -samples;
}

static void check_readings(const fobrx_record *record)
{
    for (size_t at = 0; at < record->reading_count; at++) {
        const fobrx_reading *reading = record->readings[at];
        REQUIRE(*reading->protocol && reading->check <= FOBRX_CHECK_FAILED);
        REQUIRE(!reading->code[strspn(reading->code, "0123456789abcdef")]);
    }
}

static void check_record(const fobrx_record *record, const fobrx_config *config)
{
    REQUIRE(record->bit_count > 0 && record->bit_count <= FOBRX_MAX_FRAME_BITS);
    for (size_t at = 0; at < record->bit_count; at++) {
        REQUIRE(record->bits[at] <= 1);
    }
    for (size_t at = 0; at < record->symbol_count; at++) {
        REQUIRE(record->symbols[at] < 8);
    }
    REQUIRE(record->confidence >= (config->min_confidence < 0 ? 0 : 0.5));
    REQUIRE(record->confidence <= 1);
    REQUIRE(record->repeats >= 1 && (!config->each_frame || record->repeats == 1));
    REQUIRE(record->coding != FOBRX_CODING_AUTO && fobrx_coding_name(record->coding));
    REQUIRE(config->coding == FOBRX_CODING_AUTO || record->coding == config->coding);
    REQUIRE(isfinite(record->time_s) && record->time_s >= 0);
    REQUIRE(isfinite(record->duration_s) && record->duration_s >= 0);
    REQUIRE(isfinite(record->symbol_us) && record->symbol_us > 0);
    check_readings(record);
}

static void observe_record(const fobrx_record *record, void *user)
{
    observer *seen = user;
    check_record(record, seen->config);
    REQUIRE(record->start_sample >= seen->settled_sample);
    const size_t length = fobrx_record_json(record, NULL, 0);
    char *json = malloc(length + 1);
    REQUIRE(json && fobrx_record_json(record, json, length + 1) == length);
    for (size_t at = 0; at < length; at++) {
        seen->digest = (seen->digest ^ (uint8_t)json[at]) * UINT64_C(0x100000001b3);
    }
    free(json);
    seen->records++;
}

/* Pushes up to `chunk` pulses at a time, and returns the digest of the records. */
static uint64_t receive(const fobrx_config *config, const uint8_t *bytes, size_t count,
                        size_t chunk)
{
    observer seen = {.config = config, .digest = UINT64_C(0xcbf29ce484222325)};
    fobrx_receiver *receiver = NULL;
    REQUIRE(fobrx_receiver_create(config, observe_record, &seen, &receiver) == FOBRX_OK);
    const fobrx_stats *stats = fobrx_receiver_stats(receiver);
    uint64_t samples = 0;
    for (size_t at = 0; at < count;) {
        int32_t pulses[MOST_PULSES];
        size_t held = 0;
        for (; at < count && held < chunk && bytes[at] & LONGEST_STEP; at++, held++) {
            pulses[held] = pulse_from(bytes[at]);
            samples += (uint64_t)llabs(pulses[held]);
        }
        if (held > 0) {
            REQUIRE(fobrx_receiver_push(receiver, pulses, held) == FOBRX_OK);
        } else if (bytes[at++] & HIGH_BIT) {
            REQUIRE(fobrx_receiver_flush(receiver) == FOBRX_OK);
        } else {
            REQUIRE(fobrx_receiver_gap(receiver, LOST_SAMPLES) == FOBRX_OK);
            samples += LOST_SAMPLES;
        }
        seen.settled_sample = stats->settled_sample;
    }
    REQUIRE(fobrx_receiver_flush(receiver) == FOBRX_OK);
    REQUIRE(stats->samples == samples && stats->records == seen.records);
    fobrx_receiver_destroy(receiver);
    return seen.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Compiling the built-in makes for every input would take most of the time. */
    static fobrx_makes *makes;
    REQUIRE(makes || fobrx_makes_create(&makes) == FOBRX_OK);
    if (size < SETTING_BYTES || size > SETTING_BYTES + MOST_PULSES) {
        return 0;
    }
    fobrx_config config = config_from(data);
    config.makes = makes;
    const uint8_t *bytes = data + SETTING_BYTES;
    const size_t count = size - SETTING_BYTES;
    REQUIRE(receive(&config, bytes, count, MOST_PULSES) == receive(&config, bytes, count, 1));
    return 0;
}
