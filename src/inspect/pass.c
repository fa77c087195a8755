#include "inspect/pass.h"

#include <math.h>

#include "output/json.h"

static void on_tile(const tap_tile *tile, void *user)
{
    inspection_pass *self = user;
    inspection_add_tile(self->seen, tile, &(segment){&self->run.active, self->run.start_s});
}

static void on_samples(const source_block *block, void *user)
{
    inspection_pass *self = user;
    close_up_add(&self->samples, block->elements, block->count,
                 &(segment){&self->run.active, pipeline_elapsed_s(&self->run)},
                 inspection_overview_range(self->seen));
}

static void on_part(const tap_burst *part, void *user)
{
    inspection_pass *self = user;
    inspection_add_part(self->seen, part, &(segment){&self->run.active, self->run.start_s});
}

static void on_record(const fobrx_record *record, void *user)
{
    inspection_pass *self = user;
    json_t *object = record_to_json(record, &(record_origin){.file = self->seen->file});
    if (object && self->on_record) {
        self->on_record(object, record, self->user);
    }
    inspection_add_record(self->seen, object, receiver_record_origins(self->run.receiver));
    json_decref(object);
}

static void on_gap(uint64_t lost_samples, void *user)
{
    (void)lost_samples;
    inspection_settle(((inspection_pass *)user)->seen, INFINITY);
}

void pass_start(inspection_pass *self, source *input, const fobrx_config *config)
{
    self->run = (pipeline){.source = input,
                           .config = *config,
                           .on_record = on_record,
                           .on_burst = on_part,
                           .on_tile = on_tile,
                           .on_samples = self->redraws_overview ? on_samples : NULL,
                           .on_gap = on_gap,
                           .user = self};
}

bool pass_step(inspection_pass *self)
{
    if (self->seen->out_of_memory || !pipeline_step(&self->run)) {
        return false;
    }
    const uint64_t settled = fobrx_receiver_stats(self->run.receiver)->settled_sample;
    inspection_settle(self->seen, pipeline_time_s(&self->run, (double)settled));
    return true;
}

void pass_finish(inspection_pass *self)
{
    pipeline_finish(&self->run);
    close_up_finish(&self->samples, &self->seen->overview);
    inspection_settle(self->seen, INFINITY);
}
