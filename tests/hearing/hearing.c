#include "hearing.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + length, HEARD_TEXT_SIZE - length, format, values);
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
    *kept = (heard_record){.measures = *record};
    kept->measures.bits = kept->measures.symbols = NULL;
    kept->measures.readings = NULL;
    for (size_t at = 0; at < record->bit_count && at + 1 < HEARD_TEXT_SIZE; at++) {
        kept->bits[at] = record->bits[at] ? '1' : '0';
    }
    for (size_t at = 0; at < record->symbol_count && at + 1 < HEARD_TEXT_SIZE; at++) {
        kept->symbols[at] = (char)('0' + record->symbols[at]);
    }
    for (size_t i = 0; i < record->reading_count; i++) {
        append(kept->makes, "%s%s", i ? "," : "", record->readings[i]->protocol);
    }
    if (record->reading_count > 0) {
        keep_reading(kept, record->readings[0]);
    }
}

static void require(fobrx_status status)
{
    if (status != FOBRX_OK) {
        abort();
    }
}

const fobrx_makes *shared_makes(void)
{
    static fobrx_makes *makes;
    if (!makes) {
        require(fobrx_makes_create(&makes));
    }
    return makes;
}

fobrx_receiver *hearing_begin(hearing *heard, fobrx_config config)
{
    fobrx_receiver *receiver = NULL;
    heard->count = 0;
    config.makes = config.makes ? config.makes : shared_makes();
    require(fobrx_receiver_create(&config, keep_record, heard, &receiver));
    return receiver;
}

void hearing_end(hearing *heard, fobrx_receiver *receiver)
{
    require(fobrx_receiver_flush(receiver));
    heard->stats = *fobrx_receiver_stats(receiver);
    fobrx_receiver_destroy(receiver);
}

void hear_elements(const void *elements, size_t count, fobrx_config config, hearing *heard)
{
    fobrx_receiver *receiver = hearing_begin(heard, config);
    require(fobrx_receiver_push(receiver, elements, count));
    hearing_end(heard, receiver);
}

void hear_scene(const gen_scene *scene, fobrx_config config, hearing *heard)
{
    const gen_format format = config.input == FOBRX_INPUT_CU8    ? GEN_CU8
                              : config.input == FOBRX_INPUT_CS8  ? GEN_CS8
                              : config.input == FOBRX_INPUT_CS16 ? GEN_CS16
                                                                 : GEN_CF32;
    void *samples = gen_scene_encode(scene, format);
    config.sample_rate_hz = scene->rate_hz;
    hear_elements(samples, scene->count, config, heard);
    free(samples);
}

int32_t *encode_pulses(const gen_runs *runs)
{
    int32_t *pulses = gen_reallocate(NULL, runs->count, sizeof *pulses);
    for (size_t i = 0; i < runs->count; i++) {
        pulses[i] = (int32_t)(runs->items[i].high ? runs->items[i].us : -runs->items[i].us);
    }
    return pulses;
}

void hear_runs(const gen_runs *runs, fobrx_config config, hearing *heard)
{
    int32_t *pulses = encode_pulses(runs);
    config.input = FOBRX_INPUT_PULSES;
    config.sample_rate_hz = 1e6;
    hear_elements(pulses, runs->count, config, heard);
    free(pulses);
}

fobrx_config default_config(void)
{
    return (fobrx_config)FOBRX_CONFIG_INIT;
}
