#include "web/model/plot.h"

#include <stdlib.h>

#include "inspect/values.h"
#include "support/iq_value.h"
#include "support/numeric.h"
#include "web/model/shades.h"

enum {
    TIME_DECIMALS = 8 /* under a sample at any rate */
};

json_t *close_up_to_json(const excerpt *samples, time_range range)
{
    spectrogram *grid = calloc(1, sizeof *grid);
    if (!grid) {
        return NULL;
    }
    const fobrx_config config = {.input = samples->base.input,
                                 .sample_rate_hz = samples->base.sample_rate_hz,
                                 .center_freq_hz = samples->base.center_freq_hz};
    close_up kept = {0};
    close_up_add(&kept, samples->elements, samples->count,
                 &(segment){&config, samples->lasting.from_s}, range);
    close_up_finish(&kept, grid);
    json_t *drawn = spectrogram_to_json(grid, range);
    free(grid);
    return drawn;
}

json_t *samples_to_json(const excerpt *samples, time_range range)
{
    const fobrx_input input = samples->base.input;
    const double rate_hz = samples->base.sample_rate_hz;
    const double count = (double)samples->count;
    const size_t first =
        (size_t)CLAMPED(floor((range.from_s - samples->lasting.from_s) * rate_hz), 0, count);
    const size_t end =
        (size_t)CLAMPED(ceil((range.to_s - samples->lasting.from_s) * rate_hz) + 1, 0, count);
    /* From here on the close-up has a sample for each of its columns. */
    if (input == FOBRX_INPUT_PULSES || end - first > SPECTROGRAM_COLUMNS + 2) {
        return json_null();
    }
    const size_t parts = input == FOBRX_INPUT_ENVELOPE ? 1 : 2;
    json_t *values = json_array();
    for (size_t at = parts * first; at < parts * end; at++) {
        const float value = iq_value(input, samples->elements, at);
        values = appended(values, isfinite(value) ? json_real(value) : json_null());
    }
    return json_pack("{sf sf si so}", "from_s", samples->lasting.from_s + (double)first / rate_hz,
                     "rate_hz", rate_hz, "parts", (int)parts, "values", values);
}

typedef enum {
    LANE_ENVELOPE,
    LANE_LEVEL,
    LANE_FLATTENED,
    LANE_SIGNAL
} lane;

/* The envelope and the level are in dBFS, and the others as the trace has them. */
static extent lane_extent(const trace *view, lane wanted, time_range column)
{
    if (!ranges_overlap(column, view->shown)) {
        return (extent){NAN, NAN};
    }
    if (wanted == LANE_SIGNAL) {
        return trace_extent(view, TRACE_SIGNAL, column);
    }
    const extent envelope = trace_extent(view, TRACE_ENVELOPE, column);
    const extent level = trace_extent(view, TRACE_LEVEL, column);
    if (wanted == LANE_FLATTENED) {
        return (extent){envelope.low / level.high, envelope.high / level.high};
    }
    const extent linear = wanted == LANE_LEVEL ? level : envelope;
    return (extent){(float)amplitude_db(linear.low), (float)amplitude_db(linear.high)};
}

static json_t *lane_to_json(const trace *view, lane wanted, time_range range, size_t columns)
{
    if (wanted != LANE_SIGNAL && !view->has_envelope) {
        return json_null();
    }
    const double column_s = range_length_s(range) / (double)columns;
    json_t *values = json_array();
    for (size_t column = 0; column < columns; column++) {
        const double from_s = range.from_s + (double)column * column_s;
        const extent seen = lane_extent(view, wanted, (time_range){from_s, from_s + column_s});
        values = appended(appended(values, json_rounded(seen.low, 3)), json_rounded(seen.high, 3));
    }
    return values;
}

static const char *field_of(const trace_symbol *symbol)
{
    const json_t *places = json_object_get(symbol->record, "field_places");
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        const double first = number_at(place, "first");
        if (symbol->number >= first && symbol->number < first + number_at(place, "count")) {
            return text_at(place, "name");
        }
    }
    return NULL;
}

static json_t *symbols_to_json(const trace_symbols *symbols, time_range range)
{
    json_t *list = json_array();
    for (size_t index = 0; index < symbols->count; index++) {
        const trace_symbol *each = &symbols->at[index];
        if (!ranges_overlap(each->whole, range)) {
            continue;
        }
        const bool is_bit = each->number != NOT_A_BIT;
        list =
            appended(list, json_pack("{so so si so sb ss?}",                                      //
                                     "from_s", json_rounded(each->whole.from_s, TIME_DECIMALS),   //
                                     "to_s", json_rounded(each->whole.to_s, TIME_DECIMALS),       //
                                     "bit", each->bit,                                            //
                                     "number", is_bit ? json_integer(each->number) : json_null(), //
                                     "doubtful", each->doubtful && (is_bit || !symbols->record),  //
                                     "field", field_of(each)));
    }
    return list;
}

json_t *stages_to_json(const trace *view, time_range range, size_t columns)
{
    if (!view) {
        return json_null();
    }
    return json_pack("{so so so so sb sb so}",                                        //
                     "envelope", lane_to_json(view, LANE_ENVELOPE, range, columns),   //
                     "level", lane_to_json(view, LANE_LEVEL, range, columns),         //
                     "flattened", lane_to_json(view, LANE_FLATTENED, range, columns), //
                     "signal", lane_to_json(view, LANE_SIGNAL, range, columns),       //
                     "is_frequency", view->has_frequency,                             //
                     "agc_applied", view->flattened,                                  //
                     "symbols", symbols_to_json(&view->symbols, range));
}
