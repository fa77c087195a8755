/* The file behind --pulses. */
#ifndef FOBRX_CLI_PULSE_EXPORT_H
#define FOBRX_CLI_PULSE_EXPORT_H

#include "output/pulse_writer.h"
#include "station/pipeline.h"

/* Start from {path}. With a null path, every call does nothing and succeeds. */
typedef struct {
    const char *path;
    pulse_writer writer;
    int error; /* an errno value */
} pulse_export;

/* Null if the path may be written; otherwise why that would destroy something. */
const char *pulse_export_objection(const char *path, char *const *inputs, int input_count);

/* Creates the file, unless that is done already. */
void pulse_export_begin(pulse_export *pulses);
void pulse_export_burst(pulse_export *pulses, const tap_burst *burst, const pipeline *run);
void pulse_export_end_recording(pulse_export *pulses);

/* False, after saying why, if anything could not be written. */
bool pulse_export_close(pulse_export *pulses);

#endif
