/* Subscribers that print records, or events in their place: on standard output, and in --log. */
#ifndef FOBRX_OUTPUT_SUBSCRIBERS_LINE_OUTPUT_H
#define FOBRX_OUTPUT_SUBSCRIBERS_LINE_OUTPUT_H

#include "output/printer.h"
#include "station/subscriber.h"

typedef struct {
    printer printer; /* the log takes JSON, whatever this says */
    bool events;
    queue_policy policy;
    void (*make_room)(void);          /* on the terminal, before a line is printed */
    int (*report_failure)(int error); /* given an errno value */
} line_settings;

/* Both return null with the cause in errno. */
subscriber *standard_output_subscriber(const line_settings *settings);
subscriber *log_subscriber(const line_settings *settings, const char *path);

#endif
