#include "events/doubt.h"

#include "events/record_values.h"

/* One record in ten under this has a wrong bit. */
#define SURE_CONFIDENCE 0.9
#define PROVISIONAL_CONFIDENCE 0.99
#define UNKNOWN_CONFIDENCE 0.9995
#define PROVISIONAL_SNR_DB 15.0

static bool has_failed(const fobrx_reading *reading)
{
    return reading && reading->check == FOBRX_CHECK_FAILED;
}

const char *record_doubt(const fobrx_record *record, const document_item *match, bool provisional)
{
    /* Some chips send other data in place of their checksum, and a match can say so. */
    const fobrx_reading *reading = record_reading(record);
    const bool is_spoilt =
        has_failed(reading) || (match && has_failed(match_reading(match, record)));
    if (is_spoilt && !(match && document_find(match, "check"))) {
        return "its check failed";
    }
    const double confidence = as_printed(record->confidence, 1e3);
    if (!provisional) {
        return confidence >= SURE_CONFIDENCE ? NULL : "its confidence is under 0.9";
    }
    /* Part of a frame can pass for a whole one, unless a name or a make bears it out. */
    const bool is_clear =
        confidence >= (match || reading ? PROVISIONAL_CONFIDENCE : UNKNOWN_CONFIDENCE) &&
        !(as_printed(record->snr_db, 10) < PROVISIONAL_SNR_DB);
    return is_clear ? NULL : "more of it has yet to come";
}
