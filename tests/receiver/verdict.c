#include "verdict.h"

#include <stdio.h>
#include <string.h>

verdict judge_records(const hearing *heard, const char *bits, const char *neighbour_bits)
{
    verdict found = {0};
    for (const heard_record *got = heard->records; got < heard->records + heard->count; got++) {
        const bool sure = got->measures.confidence >= SURE_CONFIDENCE;
        if (strcmp(got->bits, bits) == 0) {
            found.right++;
            found.sure_right += sure;
        } else if (strcmp(got->bits, neighbour_bits) != 0) {
            found.wrong++;
            found.sure_wrong += sure;
        }
    }
    return found;
}

void print_records(const hearing *heard)
{
    for (const heard_record *got = heard->records; got < heard->records + heard->count; got++) {
        const fobrx_record *measures = &got->measures;
        fprintf(stderr, "  got  %s x%u, %s %s at %.3f s, %.0f Hz, confidence %.3f\n", got->bits,
                measures->repeats, fobrx_modulation_name(measures->modulation),
                fobrx_coding_name(measures->coding), measures->time_s, measures->offset_hz,
                measures->confidence);
    }
}
