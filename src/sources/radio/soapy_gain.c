#include "sources/radio/soapy_gain.h"

#include <stdio.h>
#include <string.h>

#include "support/numeric.h"

/* HackRF's. While it is on, a fob held at the antenna can destroy it. */
#define AMPLIFIER "AMP"

enum {
    MAX_STAGES = 16,
    STAGE_NAME_SIZE = 64
};

typedef struct {
    char name[STAGE_NAME_SIZE];
    SoapySDRRange range;
    bool is_reduction; /* a higher value is less gain */
} gain_stage;

typedef struct {
    SoapySDRDevice *device;
    size_t channel;
    gain_stage stages[MAX_STAGES]; /* all but the amplifier */
    size_t stage_count;
    double span_db; /* of those stages together */
    bool has_amplifier;
    bool has_reduction;
} gain_chain;

static double span_db(const gain_stage *stage)
{
    return stage->range.maximum - stage->range.minimum;
}

static gain_chain read_chain(SoapySDRDevice *device, size_t channel)
{
    gain_chain chain = {.device = device, .channel = channel};
    size_t count = 0;
    char **names = SoapySDRDevice_listGains(device, SOAPY_SDR_RX, channel, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], AMPLIFIER) == 0) {
            chain.has_amplifier = true;
        } else if (chain.stage_count < MAX_STAGES) {
            gain_stage *stage = &chain.stages[chain.stage_count++];
            snprintf(stage->name, sizeof stage->name, "%s", names[i]);
            stage->range =
                SoapySDRDevice_getGainElementRange(device, SOAPY_SDR_RX, channel, names[i]);
            /* SDRplay's. */
            stage->is_reduction = strcmp(names[i], "IFGR") == 0 || strcmp(names[i], "RFGR") == 0;
            chain.has_reduction |= stage->is_reduction;
            chain.span_db += span_db(stage);
        }
    }
    SoapySDRStrings_clear(&names, count);
    return chain;
}

/* A stage's gain is counted from its least sensitive setting. */
static double stage_gain_db(const gain_chain *chain, const gain_stage *stage)
{
    double value =
        SoapySDRDevice_getGainElement(chain->device, SOAPY_SDR_RX, chain->channel, stage->name);
    return stage->is_reduction ? stage->range.maximum - value : value - stage->range.minimum;
}

static bool set_stage_gain(const gain_chain *chain, const gain_stage *stage, double gain_db)
{
    double value =
        stage->is_reduction ? stage->range.maximum - gain_db : stage->range.minimum + gain_db;
    return SoapySDRDevice_setGainElement(chain->device, SOAPY_SDR_RX, chain->channel, stage->name,
                                         value) == 0;
}

/* The stage's part of `gain_db`, by its part of `among_db`, on one of its steps. */
static double share_db(const gain_stage *stage, double gain_db, double among_db)
{
    double step_db = stage->range.step > 0 ? stage->range.step : 1;
    double exact_db = among_db > 0 ? gain_db * span_db(stage) / among_db : 0;
    return CLAMPED(step_db * round(exact_db / step_db), 0, span_db(stage));
}

/* Each stage makes up for the rounding of those before it. A default is written too, because
 * HackRF's driver does not send its own to the radio. */
static bool set_by_stages(const gain_chain *chain, double *gain_db)
{
    double wanted_db = round(*gain_db);
    double unset_span_db = chain->span_db;
    *gain_db = 0;
    for (size_t i = 0; i < chain->stage_count; i++) {
        const gain_stage *stage = &chain->stages[i];
        double stage_db = isnan(wanted_db) ? stage_gain_db(chain, stage)
                                           : share_db(stage, wanted_db - *gain_db, unset_span_db);
        if (!set_stage_gain(chain, stage, stage_db)) {
            return false;
        }
        *gain_db += stage_gain_db(chain, stage);
        unset_span_db -= span_db(stage);
    }
    return true;
}

static bool set_overall(SoapySDRDevice *device, size_t channel, double *gain_db)
{
    if (!isnan(*gain_db)) {
        SoapySDRRange range = SoapySDRDevice_getGainRange(device, SOAPY_SDR_RX, channel);
        if (range.maximum > range.minimum) {
            *gain_db = CLAMPED(*gain_db, range.minimum, range.maximum);
        }
        if (SoapySDRDevice_setGain(device, SOAPY_SDR_RX, channel, *gain_db) != 0) {
            return false;
        }
    }
    *gain_db = SoapySDRDevice_getGain(device, SOAPY_SDR_RX, channel);
    return true;
}

bool soapy_set_gain(SoapySDRDevice *device, size_t channel, double *gain_db)
{
    gain_chain chain = read_chain(device, channel);
    /* Other drivers know best how to share a gain among their stages. */
    return chain.has_amplifier || chain.has_reduction ? set_by_stages(&chain, gain_db)
                                                      : set_overall(device, channel, gain_db);
}

bool soapy_has_amplifier(SoapySDRDevice *device, size_t channel)
{
    return read_chain(device, channel).has_amplifier;
}

bool soapy_switch_amplifier(SoapySDRDevice *device, size_t channel, bool on)
{
    SoapySDRRange range =
        SoapySDRDevice_getGainElementRange(device, SOAPY_SDR_RX, channel, AMPLIFIER);
    return SoapySDRDevice_setGainElement(device, SOAPY_SDR_RX, channel, AMPLIFIER,
                                         on ? range.maximum : range.minimum) == 0;
}
