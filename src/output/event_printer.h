/* Prints events, given as JSON, in a printer's style. Both flush, and return 0 or an errno value.
 */
#ifndef FOBRX_OUTPUT_EVENT_PRINTER_H
#define FOBRX_OUTPUT_EVENT_PRINTER_H

#include "output/printer.h"

int print_event_header(const printer *to);
int print_event(const printer *to, const json_t *event);

#endif
