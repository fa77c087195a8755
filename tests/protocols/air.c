#include "air.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double RATE_HZ = 250e3;
static const double QUIET_S = 0.08; /* either side of a press */
static const double NOISE_DBFS = -40;

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + length, TEXT_SIZE - length, format, values);
    va_end(values);
}

static void keep_reading(heard_record *kept, const fobrx_reading *reading)
{
    kept->rolling = reading->rolling;
    kept->check = reading->check;
    append(kept->reading, "%s", reading->code);
    for (size_t i = 0; i < reading->field_count; i++) {
        const fobrx_field *field = reading->fields[i];
        if (field->type == FOBRX_FIELD_TEXT) {
            append(kept->reading, " %s=%s", field->name, field->text);
        } else {
            append(kept->reading, " %s=%lld", field->name, (long long)field->number);
        }
    }
}

static void keep_record(const fobrx_record *record, void *user)
{
    hearing *heard = user;
    if (heard->count == MOST_HEARD) {
        return;
    }
    heard_record *kept = &heard->records[heard->count++];
    *kept = (heard_record){0};
    for (size_t at = 0; at < record->bit_count && at + 1 < TEXT_SIZE; at++) {
        kept->bits[at] = record->bits[at] ? '1' : '0';
    }
    for (size_t i = 0; i < record->reading_count; i++) {
        append(kept->makes, "%s%s", i ? "," : "", record->readings[i]->protocol);
    }
    if (record->reading_count > 0) {
        keep_reading(kept, record->readings[0]);
    }
}

static void receive(const fobrx_config *config, const void *elements, size_t count, hearing *heard)
{
    fobrx_receiver *receiver;
    heard->count = 0;
    if (fobrx_receiver_create(config, keep_record, heard, &receiver) != FOBRX_OK ||
        fobrx_receiver_push(receiver, elements, count) != FOBRX_OK ||
        fobrx_receiver_flush(receiver) != FOBRX_OK) {
        abort();
    }
    fobrx_receiver_destroy(receiver);
}

void hear_iq(const remote *fob, gen_press press, double snr_db, hearing *heard)
{
    double unit_us = INFINITY;
    for (size_t i = 0; i < fob->frame.count; i++) {
        unit_us = fmin(unit_us, fob->frame.items[i].us);
    }
    const double clock_s = 1e-6 * (1 + press.clock_error);
    press.start_s = QUIET_S;
    press.gap_us = fob->gap_us;
    press.deviation_hz = fob->deviation_hz;
    press.level_dbfs = NOISE_DBFS + snr_db - 10 * log10(unit_us * clock_s * RATE_HZ);
    const double press_s = press.repeats * (gen_runs_us(&fob->frame) + fob->gap_us) * clock_s;
    gen_scene scene =
        gen_scene_create(RATE_HZ, press_s + 2 * QUIET_S, NOISE_DBFS, gen_next(fob->random));
    gen_scene_add_press(&scene, &fob->frame, press);
    fobrx_config config = FOBRX_CONFIG_INIT;
    config.sample_rate_hz = RATE_HZ;
    receive(&config, scene.iq, scene.count, heard);
    gen_scene_free(&scene);
}

void hear_pulses(const remote *fob, unsigned repeats, fobrx_config config, hearing *heard)
{
    gen_runs press = {0};
    gen_runs_add(&press, false, 1e6 * QUIET_S);
    while (repeats-- > 0) {
        for (size_t i = 0; i < fob->frame.count; i++) {
            gen_runs_add(&press, fob->frame.items[i].high, fob->frame.items[i].us);
        }
        gen_runs_add(&press, false, repeats ? fob->gap_us : 1e6 * QUIET_S);
    }
    int32_t *pulses = gen_reallocate(NULL, press.count, sizeof *pulses);
    for (size_t i = 0; i < press.count; i++) {
        pulses[i] = (int32_t)(press.items[i].high ? press.items[i].us : -press.items[i].us);
    }
    config.input = FOBRX_INPUT_PULSES;
    config.sample_rate_hz = 1e6;
    receive(&config, pulses, press.count, heard);
    free(pulses);
    gen_runs_free(&press);
}

bool is_won_by(const heard_record *record, const char *protocol)
{
    const size_t length = strcspn(record->makes, ",");
    return length == strlen(protocol) && strncmp(record->makes, protocol, length) == 0;
}
