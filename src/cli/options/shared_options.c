#include "cli/options/shared_options.h"

#include <math.h>
#include <strings.h>

#include "cli/terminal/messages.h"
#include "sources/file.h"
#include "sources/file/bounds.h"
#include "sources/quantity.h"
#include "support/numeric.h"

const char *set_rate_hz(const char *text, void *target)
{
    double *rate_hz = target;
    bool valid = parse_quantity(text, rate_hz) && *rate_hz >= FOBRX_MIN_RATE_HZ &&
                 *rate_hz <= FOBRX_MAX_RATE_HZ;
    return valid ? NULL : "a sample rate from 8k to 64M, such as 250k or 2.4M";
}

const char *set_frequency_hz(const char *text, void *target)
{
    double *freq_hz = target;
    bool valid = parse_quantity(text, freq_hz) && *freq_hz >= MIN_FREQUENCY_HZ &&
                 *freq_hz <= MAX_FREQUENCY_HZ;
    return valid ? NULL : "a frequency such as 433.92M or 433920000";
}

static const char *set_format(const char *text, void *target)
{
    *(const char **)target = text;
    return file_format_is_known(text)
               ? NULL
               : "cu8, cs8, cu16, cs16, cs32, cf32, cf64, f32, s16, wav, sub, ook or timings";
}

static const char *set_modulation(const char *text, void *target)
{
    return parse_modulation(text, target) ? NULL : "ook, fsk or auto";
}

static const char *set_coding(const char *text, void *target)
{
    return parse_coding(text, target)
               ? NULL
               : "pwm, ppm, manchester, diff-manchester, nrz, slot, piwm, rz or auto";
}

static const char *set_symbol_us(const char *text, void *target)
{
    bool valid = parse_number(text, FOBRX_MIN_SYMBOL_US, FOBRX_MAX_SYMBOL_US, target);
    return valid ? NULL : "microseconds from 1 to 100000";
}

static const char *set_min_bits(const char *text, void *target)
{
    double count;
    if (!parse_number(text, 0, FOBRX_MAX_FRAME_BITS, &count) || count != floor(count)) {
        return "a whole number up to 8192";
    }
    *(size_t *)target = (size_t)GREATER(count, 1); /* to the library, 0 is the default */
    return NULL;
}

static const char *set_min_confidence(const char *text, void *target)
{
    double confidence;
    if (!parse_number(text, 0, 1, &confidence)) {
        return "a number from 0 to 1";
    }
    *(double *)target = confidence > 0 ? confidence : -1; /* to the library, 0 is the default */
    return NULL;
}

static const char *set_style(const char *text, void *target)
{
    static const char *const names[] = {
        [PRINT_TEXT] = "text", [PRINT_JSON] = "json", [PRINT_CSV] = "csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(text, names[i]) == 0) {
            *(print_style *)target = (print_style)i;
            return NULL;
        }
    }
    return "text, json or csv";
}

const option input_options[] = {
    {'s', "rate", "RATE", set_rate_hz, offsetof(file_options, sample_rate_hz),
     "samples a second: 250000, 250k, 2.4M, 2e6"},
    {'f', "freq", "FREQ", set_frequency_hz, offsetof(file_options, center_freq_hz),
     "centre frequency: 433.92M, 433920000"},
    {0, "format", "FORMAT", set_format, offsetof(file_options, format),
     "IQ: cu8, cs8, cu16, cs16, cs32, cf32, cf64\n"
     "AM levels: f32, s16; containers: wav\n"
     "pulses: sub, ook, timings (a table or a log's text)"},
    {0, "swap-iq", NULL, set_flag, offsetof(file_options, swap_iq),
     "exchange I and Q, for a mirrored recording"},
    {0, "swap-levels", NULL, set_flag, offsetof(file_options, swap_levels),
     "exchange pulses and gaps, for an inverted pin or sound card"},
    {0}};

const option decoding_options[] = {
    {0, "modulation", "NAME", set_modulation, offsetof(fobrx_config, modulation), "ook or fsk"},
    {0, "coding", "NAME", set_coding, offsetof(fobrx_config, coding),
     "pwm, ppm, manchester, diff-manchester, nrz, slot, piwm or rz"},
    {0, "symbol-us", "TIME", set_symbol_us, offsetof(fobrx_config, symbol_us),
     "the code's shortest element, in microseconds"},
    {0, "invert", NULL, set_flag, offsetof(fobrx_config, invert), "flip every bit"},
    {0, "no-agc", NULL, set_flag, offsetof(fobrx_config, no_agc),
     "bypass the AGC, to see what it does"},
    {0, "each-frame", NULL, set_flag, offsetof(fobrx_config, each_frame),
     "a record for every frame, not for each run of repeats"},
    {0, "min-bits", "COUNT", set_min_bits, offsetof(fobrx_config, min_bits),
     "leave out shorter frames (default 8)"},
    {0, "min-confidence", "P", set_min_confidence, offsetof(fobrx_config, min_confidence),
     "leave out less certain records: 0 to 1 (default 0.5)"},
    {0}};

static const char *set_report_interval_s(const char *text, void *target)
{
    return parse_number(text, 0.1, 3600, target) ? NULL : "seconds from 0.1 to 3600";
}

const option reporting_options[] = {
    {0, "report-interval", "SECONDS", set_report_interval_s,
     offsetof(fobrx_config, report_interval_s),
     "the length of a held button's parts\n(default 1 for listen, 10 for decode)"},
    {0}};

static const char *set_min_snr_db(const char *text, void *target)
{
    return parse_number(text, 0, 200, target) ? NULL : "dB from 0 to 200";
}

const option strength_options[] = {
    {0, "min-snr", "DB", set_min_snr_db, 0, "leave out weaker records (default 0: none)"}, {0}};

const option printing_options[] = {
    {'F', "output", "STYLE", set_style, 0, "text (default), json (one object a line) or csv"}, {0}};

static const char *set_json(const char *text, void *target)
{
    *(bool *)target = strcasecmp(text, "json") == 0;
    return *(bool *)target || strcasecmp(text, "text") == 0 ? NULL : "text or json";
}

const option listing_options[] = {
    {'F', "output", "STYLE", set_json, 0, "text (default) or json (one object a line)"}, {0}};

printer standard_printer(print_style style)
{
    return (printer){.stream = stdout,
                     .style = style,
                     .colour = wants_colour(stdout),
                     .all_details = current_verbosity() == VERBOSITY_DETAILED};
}

void input_note_configured(file_options *input, const file_options *flagged)
{
    input->configured_rate_hz = input->sample_rate_hz;
    input->configured_freq_hz = input->center_freq_hz;
    input->sample_rate_hz = flagged->sample_rate_hz;
    input->center_freq_hz = flagged->center_freq_hz;
}
