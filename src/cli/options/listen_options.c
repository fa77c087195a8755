#include "cli/options/listen_options.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/options/shared_options.h"
#include "cli/terminal/messages.h"
#include "cli/terminal/stop.h"
#include "sources/radio/chatter.h"

#define KEYFOB_FREQ_HZ 433.92e6
/* The likeliest first: the rest of the world's band, North America's, and Europe's second. */
#define COMMON_BANDS "433.92M,315M,868.35M,303.875M,310M,318M,345M,390M,418M,915M"

/* Shorter visits catch more held buttons, and spend more of the time retuning. */
#define USUAL_DWELL_S 0.5
#define LEAST_DWELL_S 0.2
#define MOST_DWELL_S 86400

/* rtl_tcp's blocks alone make a lag of up to 0.6 s, which must leave nothing out by default. */
#define USUAL_MAX_LAG_S 2.0
#define LEAST_MAX_LAG_S 0.5
#define MOST_MAX_LAG_S 3600

/* Wider than any radio's, so that only slips of the hand are refused. */
#define MOST_PPM 1000.0
#define MOST_CHANNEL 255
#define LEAST_DURATION_S 1e-3
#define MOST_DURATION_S 1e9

static const char *set_gain_db(const char *text, void *target)
{
    if (strcasecmp(text, "auto") == 0) {
        *(double *)target = NAN;
        return NULL;
    }
    return parse_number(text, RADIO_LEAST_GAIN_DB, RADIO_MOST_GAIN_DB, target)
               ? NULL
               : "dB from -50 to 150, or auto";
}

static const char *set_ppm(const char *text, void *target)
{
    return parse_number(text, -MOST_PPM, MOST_PPM, target) ? NULL : "a number from -1000 to 1000";
}

static const char *set_duration_s(const char *text, void *target)
{
    return parse_number(text, LEAST_DURATION_S, MOST_DURATION_S, target)
               ? NULL
               : "seconds from 0.001 to 1e9";
}

static const char *set_channel(const char *text, void *target)
{
    double channel;
    if (!parse_number(text, 0, MOST_CHANNEL, &channel) || channel != floor(channel)) {
        return "a whole number from 0 to 255";
    }
    *(size_t *)target = (size_t)channel;
    return NULL;
}

static const char *add_driver_setting(const char *text, void *target)
{
    radio_settings *settings = target;
    if (!strchr(text, '=') || text[0] == '=') {
        return "KEY=VALUE";
    }
    if (settings->driver_setting_count == RADIO_MAX_DRIVER_SETTINGS) {
        return "32 settings at most";
    }
    settings->driver_settings[settings->driver_setting_count++] = text;
    return NULL;
}

static const char *set_hop(const char *text, void *target)
{
    radio_settings *settings = target;
    settings->skips_unreachable = strcasecmp(text, "common") == 0;
    text = settings->skips_unreachable ? COMMON_BANDS : text;
    settings->hop_count = 0;
    do {
        char one[64];
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        snprintf(one, sizeof one, "%.*s", (int)length, text);
        if (settings->hop_count == SOURCE_MAX_BANDS || length >= sizeof one ||
            set_frequency_hz(one, &settings->hop_freqs_hz[settings->hop_count++])) {
            return "common, or up to 16 frequencies such as 315M,433.92M,868.3M";
        }
        text += length;
    } while (*text++ == ',');
    settings->center_freq_hz = settings->hop_freqs_hz[0];
    return NULL;
}

static const char *set_dwell_s(const char *text, void *target)
{
    return parse_number(text, LEAST_DWELL_S, MOST_DWELL_S, target) ? NULL
                                                                   : "seconds from 0.2 to 86400";
}

static const char *set_max_lag_s(const char *text, void *target)
{
    double lag_s;
    if (!parse_number(text, 0, MOST_MAX_LAG_S, &lag_s) || (lag_s > 0 && lag_s < LEAST_MAX_LAG_S)) {
        return "seconds from 0.5 to 3600, or 0 for no limit";
    }
    *(double *)target = lag_s;
    return NULL;
}

const option radio_options[] = {
    {'d', "device", "RADIO", set_text, offsetof(radio_settings, device),
     "0 (default) or :SERIAL for an RTL-SDR, rtl_tcp:HOST:PORT,\n"
     "a SoapySDR query such as driver=hackrf,\n"
     "or file:PATH[,loop] to play a recording in real time"},
    {'f', "freq", "FREQ", set_frequency_hz, offsetof(radio_settings, center_freq_hz),
     "centre frequency (default 433.92M)"},
    {0, "hop", "FREQ,...", set_hop, 0,
     "visit these frequencies in turn; common visits\nthe bands on which fobs are sold"},
    {0, "dwell", "SECONDS", set_dwell_s, offsetof(radio_settings, dwell_s),
     "how long to stay on each (default 0.5)"},
    {'s', "rate", "RATE", set_rate_hz, offsetof(radio_settings, sample_rate_hz),
     "samples a second (default 1.024M, or the radio's next;\n2.048M over rtl_tcp)"},
    {'g', "gain", "DB", set_gain_db, offsetof(radio_settings, gain_db),
     "gain in dB, or auto (default), which on a radio\nwith no AGC keeps its driver's default"},
    {'p', "ppm", "PPM", set_ppm, offsetof(radio_settings, ppm), "the error of the radio's crystal"},
    {0, "bias-tee", NULL, set_flag, offsetof(radio_settings, bias_tee),
     "power an amplifier through the antenna socket"},
    {'T', "duration", "SECONDS", set_duration_s, offsetof(radio_settings, duration_s),
     "stop after this long"},
    {0, "reconnect", NULL, set_flag, offsetof(radio_settings, reconnect),
     "wait for a missing or lost radio, and carry on"},
    {0, "max-lag", "SECONDS", set_max_lag_s, offsetof(radio_settings, max_lag_s),
     "leave signals out so as to be no later than this\n(default 2; 0 decodes all, however late)"},
    {0}};

const option soapy_options[] = {
    {0, "amp", NULL, set_flag, offsetof(radio_settings, rf_amplifier),
     "turn on a HackRF's RF amplifier, which a fob\nheld at the antenna can then destroy"},
    {0, "channel", "N", set_channel, offsetof(radio_settings, channel),
     "receive channel (default 0)"},
    {0, "antenna", "NAME", set_text, offsetof(radio_settings, antenna), "antenna input"},
    {0, "setting", "KEY=VALUE", add_driver_setting, 0, "a setting of the driver; may be repeated"},
    {0}};

radio_settings default_radio_settings(void)
{
    return (radio_settings){.device = "0",
                            .dwell_s = USUAL_DWELL_S,
                            .max_lag_s = USUAL_MAX_LAG_S,
                            .gain_db = NAN,
                            .stop_requested = stop_requested,
                            .warn = pass_on_warning,
                            .inform = pass_on_note};
}

void complete_radio_settings(radio_settings *settings, const radio_settings *flagged)
{
    const bool hops = settings->hop_count > 0;
    settings->recording = (file_options){.sample_rate_hz = flagged->sample_rate_hz,
                                         .center_freq_hz = hops ? 0 : flagged->center_freq_hz,
                                         .configured_rate_hz = settings->sample_rate_hz,
                                         .configured_freq_hz = hops ? 0 : settings->center_freq_hz};
    settings->center_freq_hz =
        settings->center_freq_hz > 0 ? settings->center_freq_hz : KEYFOB_FREQ_HZ;
    settings->reconnect &= !radio_is_recording(settings); /* no wait will mend a file */
}

static void pass_chatter(const char *line)
{
    say_detail("driver: %s", line);
}

void hush_radio_libraries(void)
{
    set_message_stream(chatter_divert(pass_chatter));
}

void unhush_radio_libraries(void)
{
    chatter_restore();
    set_message_stream(stderr);
}
