#include "cli/terminal/advice.h"

#include <inttypes.h>
#include <string.h>

#include "cli/terminal/messages.h"
#include "sources/file.h"
#include "support/numeric.h"

#define SHORTEST_PRESS_S 0.02    /* one frame of a quick fob */
#define OVERLOADED_SHARE 0.2     /* of clipped samples: more than a press or two accounts for */
#define SHORTEST_CARRIER_S 0.025 /* longer than a sync, and than a receiver module's noise */
#define SILENT_DBFS (-150.0)     /* under any converter's own noise */

static const struct {
    const char *phrase;
    const char *remedy;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_DECODED] = {"with frames", NULL},
    [VERDICT_NOT_KEYED] = {"with a steady carrier or too few pulses",
                           "if the fob uses FSK, --modulation fsk; if it is at the edge of the "
                           "band, record again with the centre nearer to it"},
    [VERDICT_TOO_WEAK] = {"too weak", "record again closer to the fob, or with more gain"},
    [VERDICT_NO_LINE_CODE] = {"with pulses that follow no line code",
                              "name the code with --coding and --symbol-us, or look at the pulses "
                              "with fobrx inspect or --pulses FILE.ook"},
    [VERDICT_TOO_SHORT] = {"with too few bits", "a lower --min-bits"},
    [VERDICT_INTERFERENCE] = {"of interference",
                              "if the fob was pressed, record again closer to it, or while the "
                              "other transmitter is silent: noise, chirps and FM are no fob's"}};

static void on_start(subscriber *base)
{
    *(burst_tally *)base = (burst_tally){.base = *base};
}

static void on_burst_part(subscriber *base, const tap_burst *part)
{
    burst_tally *tally = (burst_tally *)base;
    tally->counts[part->verdict] += !part->continued;
    for (size_t at = 0; at < part->pulse_count; at++) {
        const tap_pulse *pulse = &part->pulses[at];
        const double width_s =
            (pulse->end_sample - pulse->start_sample) / base->station->run.active.sample_rate_hz;
        *(width_s >= SHORTEST_CARRIER_S ? &tally->unkeyed_s : &tally->keyed_s) += width_s;
    }
}

subscriber *tally_subscriber(burst_tally *tally)
{
    *tally = (burst_tally){.base = {.on_start = on_start, .on_burst_part = on_burst_part}};
    return &tally->base;
}

static uint64_t burst_count(const burst_tally *tally)
{
    uint64_t total = 0;
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        total += tally->counts[i];
    }
    return total;
}

static void describe_findings(const char *name, const pipeline *run, const burst_tally *tally)
{
    char seen[512] = "";
    size_t length = 0;
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (tally->counts[i] > 0) {
            length += (size_t)snprintf(seen + length, sizeof seen - length, "%s%" PRIu64 " %s%s",
                                       length ? ", " : "", tally->counts[i],
                                       length                  ? ""
                                       : tally->counts[i] == 1 ? "burst "
                                                               : "bursts ",
                                       i == VERDICT_DECODED ? "with only doubtful frames"
                                                            : verdicts[i].phrase);
        }
    }
    char noise[48] = "";
    double noise_dbfs = pipeline_stats(run).noise_dbfs;
    if (noise_dbfs > SILENT_DBFS) {
        snprintf(noise, sizeof noise, "; the noise is at %.0f dBFS", noise_dbfs);
    }
    say_note("%s: nothing decoded in %.3g s: %s%s", name, pipeline_elapsed_s(run),
             length ? seen : "no bursts", noise);
}

static void suggest(const char *remedy)
{
    say_note("  try: %s", remedy);
}

static void advise_on_recording(const pipeline *run, const burst_tally *tally)
{
    fobrx_stats stats = pipeline_stats(run);
    bool is_iq =
        run->active.input != FOBRX_INPUT_ENVELOPE && run->active.input != FOBRX_INPUT_PULSES;
    if (is_iq && (double)stats.clipped_samples > OVERLOADED_SHARE * (double)stats.samples) {
        say_note(
            "  try: less gain, since %.0f%% of the samples are at full scale; or another --format",
            100.0 * (double)stats.clipped_samples / (double)stats.samples);
    }
    if (file_source_facts(run->source).rate_assumed) {
        suggest("the true sample rate, with -s");
    }
    if (pipeline_elapsed_s(run) < SHORTEST_PRESS_S) {
        suggest("a longer recording: a press takes a tenth of a second or more");
    } else if (burst_count(tally) == 0) {
        suggest(is_iq ? "check that the button was pressed, and that the band held the fob's "
                        "frequency (often 433.92, 315 or 868.3 MHz); or record with more gain"
                      : "check that the button was pressed, and that the receiver was on the "
                        "fob's frequency and set to its modulation");
    }
}

/* An AM detector sees each FSK transmission as one pulse, and nothing that it carries. */
static bool is_fsk_taken_for_am(const pipeline *run, const burst_tally *tally)
{
    return run->active.input == FOBRX_INPUT_PULSES &&
           run->source->modulation != FOBRX_MODULATION_FSK && tally->unkeyed_s > tally->keyed_s;
}

static void explain_fsk_taken_for_am(const char *name, const pipeline *run)
{
    const bool is_flipper = strstr(file_source_facts(run->source).format, "Flipper");
    say_note("%s: nothing decoded in %.3g s: it holds long unkeyed carriers, which is FSK recorded "
             "with an AM %s",
             name, pipeline_elapsed_s(run), is_flipper ? "preset" : "receiver");
    suggest(is_flipper ? "record it again with the modulation FM476 or FM238"
                       : "record it again with an SDR, or a receiver that is set to FSK");
}

void advise(const char *name, const pipeline *run, const burst_tally *tally)
{
    if (is_fsk_taken_for_am(run, tally) && pipeline_stats(run).withheld == 0) {
        explain_fsk_taken_for_am(name, run);
        return;
    }
    describe_findings(name, run, tally);
    const fobrx_config *asked = &run->config;
    if (asked->modulation || asked->coding || asked->symbol_us > 0 || asked->no_agc) {
        suggest("without --modulation, --coding, --symbol-us and --no-agc");
    }
    uint64_t withheld = pipeline_stats(run).withheld;
    if (withheld > 0) {
        say_note("  try: --min-confidence 0 --min-bits 1, to see %" PRIu64
                 " doubtful or short message%s",
                 withheld, withheld == 1 ? "" : "s");
    }
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        bool said_already = i == VERDICT_TOO_SHORT && withheld > 0;
        if (tally->counts[i] > 0 && verdicts[i].remedy && !said_already) {
            suggest(verdicts[i].remedy);
        }
    }
    advise_on_recording(run, tally);
}

bool warn_of_overlong_frames(const char *name, const pipeline *run)
{
    const bool any = pipeline_stats(run).overlong_frames > 0;
    if (any) {
        say_warning("%s: a frame is longer than the limit of %d bits, and is reported in pieces",
                    name, FOBRX_MAX_FRAME_BITS);
    }
    return any;
}
