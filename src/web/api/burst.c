/* One burst in detail. Each request runs `inspect`'s pass over the burst's excerpt: /api/burst to
 * pick the burst out and describe it, and /api/plot to trace the part that is in view. */
#include <stdlib.h>

#include "inspect/field_places.h"
#include "inspect/pass.h"
#include "inspect/values.h"
#include "support/numeric.h"
#include "web/api/workbench.h"
#include "web/model/plot.h"
#include "web/model/report.h"
#include "web/model/shades.h"

/* Two carriers this far apart are hardly one burst, whatever its bandwidth. */
#define OTHER_CARRIER_HZ 25e3

enum {
    USUAL_COLUMNS = 1000,
    MOST_COLUMNS = 4000
};

typedef struct {
    decoding_kit kit;
    borrowed_burst burst;
    inspection *seen;
    inspection_pass pass;
    json_t *likeliest; /* of the pass's bursts, the one that is most like the listed one */
    double likeness;
} examination;

static void mark_fields(json_t *object, const fobrx_record *record, void *user)
{
    (void)record;
    const pipeline *run = &((examination *)user)->pass.run;
    json_object_set_new(
        object, "field_places",
        field_places_to_json(receiver_record_origins(run->receiver)->sent, &run->active));
}

/* The excerpt may hold other bursts, before and after it or at the same time on other carriers. */
static void keep_if_likeliest(const json_t *burst, void *user)
{
    examination *self = user;
    const heard_burst *listed = &self->burst.heard;
    const double start_s = number_at(burst, "time");
    const double end_s = start_s + number_at(burst, "duration");
    const double shared = (fmin(end_s, listed->end_s) - fmax(start_s, listed->start_s)) /
                          (fmax(end_s, listed->end_s) - fmin(start_s, listed->start_s));
    const double apart = fmax(fabs(number_at(burst, "offset_hz") - listed->offset_hz), 0) /
                         fmax(OTHER_CARRIER_HZ, listed->bandwidth_hz / 2);
    const double likeness = shared / (1 + apart * apart);
    if (likeness > self->likeness) {
        json_decref(self->likeliest);
        self->likeliest = json_deep_copy(burst);
        self->likeness = likeness;
    }
}

static api_reply examine(const api_request *request, selection wanted, examination *self)
{
    api_reply objection = borrow_kit(request, &self->kit);
    if (objection.status ||
        (objection = borrow_burst(request->page, request->values, &self->burst)).status) {
        return objection;
    }
    self->seen = calloc(1, sizeof *self->seen);
    if (!self->seen) {
        return reply_json(NULL);
    }
    self->seen->wanted = wanted;
    self->seen->file = "";
    self->seen->on_burst = keep_if_likeliest;
    self->seen->user = self;
    self->pass = (inspection_pass){.seen = self->seen, .on_record = mark_fields, .user = self};
    pass_start(&self->pass, excerpt_rewind(self->burst.samples), &self->kit.config);
    self->pass.run.start_s = self->burst.samples->lasting.from_s;
    while (pass_step(&self->pass)) {
    }
    pass_finish(&self->pass);
    return self->seen->out_of_memory || self->pass.run.error ? reply_json(NULL) : objection;
}

static void examination_free(examination *self)
{
    if (self->seen) {
        inspection_free(self->seen);
    }
    json_decref(self->likeliest);
    borrowed_burst_free(&self->burst);
    fobrx_makes_destroy(self->kit.makes);
}

api_reply get_burst(const api_request *request)
{
    examination self = {0};
    api_reply reply =
        examine(request, (selection){.range = {0, INFINITY}, .earlier_records = true}, &self);
    if (!reply.status) {
        const excerpt *samples = self.burst.samples;
        const bool is_timings = samples->base.input == FOBRX_INPUT_PULSES;
        reply = reply_json(json_pack("{sf sf sf sb sO sO? so}",               //
                                     "from_s", samples->lasting.from_s,       //
                                     "to_s", samples->lasting.to_s,           //
                                     "rate_hz", samples->base.sample_rate_hz, //
                                     "is_timings", is_timings,                //
                                     "listed", self.burst.listed,             //
                                     "burst", self.likeliest,                 //
                                     "report", report_to_json(self.likeliest, write_burst_text)));
    }
    examination_free(&self);
    return reply;
}

static json_t *plot_to_json(const examination *self, time_range range, size_t columns)
{
    const excerpt *samples = self->burst.samples;
    const trace *view = self->seen->shown ? self->seen->shown->view : NULL;
    if (isinf(range.to_s)) { /* as `inspect` chooses: the first whole frame */
        range = view ? view->shown : samples->lasting;
    }
    json_t *values = samples_to_json(samples, range);
    json_t *spectra = json_is_null(values) ? close_up_to_json(samples, range) : json_null();
    if (json_is_null(values) && json_is_null(spectra)) {
        spectra = spectrogram_to_json(&self->seen->overview, range);
    }
    return json_pack("{sf sf so so so}", "from_s", range.from_s, "to_s", range.to_s, "samples",
                     values, "spectrogram", spectra, "stages",
                     stages_to_json(view, range, columns));
}

api_reply get_plot(const api_request *request)
{
    const time_range range = value_range(request->values, (time_range){0, INFINITY});
    if (!(range.from_s >= 0 && range.to_s > range.from_s)) {
        return reply_error(HTTP_BAD_REQUEST, "from and to take seconds, and from comes first");
    }
    const uint64_t number = value_count(request->values, "number");
    const uint64_t columns = value_count(request->values, "columns");
    examination self = {0};
    api_reply reply = examine(
        request,
        (selection){.range = range, .burst = number ? number : UINT64_MAX, .picture = true}, &self);
    if (!reply.status) {
        reply = reply_json(
            plot_to_json(&self, range, columns ? LESSER(columns, MOST_COLUMNS) : USUAL_COLUMNS));
    }
    examination_free(&self);
    return reply;
}
