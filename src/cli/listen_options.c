#include "cli/listen_options.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/messages.h"
#include "cli/shared_options.h"
#include "cli/stop.h"
#include "sources/radio/chatter.h"

#define KEYFOB_FREQ_HZ 433.92e6

/* Wider than any radio's, so that only slips of the hand are refused. */
#define LEAST_GAIN_DB (-50.0)
#define MOST_GAIN_DB 150.0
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
    return parse_number(text, LEAST_GAIN_DB, MOST_GAIN_DB, target) ? NULL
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

const option radio_options[] = {
    {'d', "device", "RADIO", set_text, offsetof(radio_settings, device),
     "0 (default) or :SERIAL for an RTL-SDR, rtl_tcp:HOST:PORT,\n"
     "or a SoapySDR query such as driver=hackrf"},
    {'f', "freq", "FREQ", set_frequency_hz, offsetof(radio_settings, center_freq_hz),
     "centre frequency (default 433.92M)"},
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
    {0}};

const option soapy_options[] = {
    {0, "amp", NULL, set_flag, offsetof(radio_settings, rf_amplifier),
     "turn on a HackRF's RF amplifier, which a fob\nheld at the antenna can then destroy"},
    {0, "channel", "N", set_channel, offsetof(radio_settings, channel),
     "receive channel (default 0)"},
    {0, "antenna", "NAME", set_text, offsetof(radio_settings, antenna), "antenna input"},
    {0, "setting", "KEY=VALUE", add_driver_setting, 0, "a setting of the driver; may be repeated"},
    {0}};

static void pass_warning(const char *text)
{
    say_warning("%s", text);
}

static void pass_note(const char *text)
{
    say_note("%s", text);
}

radio_settings default_radio_settings(void)
{
    return (radio_settings){.device = "0",
                            .center_freq_hz = KEYFOB_FREQ_HZ,
                            .gain_db = NAN,
                            .stop_requested = stop_requested,
                            .warn = pass_warning,
                            .inform = pass_note};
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
