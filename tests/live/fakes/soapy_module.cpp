// The SoapySDR driver "fake". With basic=1 in the query it has a few fixed rates, and no automatic
// gain, crystal correction or bias tee. Faults: "busy" on opening; "deaf" ignores the frequency;
// "unplug", "stall" and "overflow" in the stream.
//
// It also registers "remote", which finds nothing and logs that it was asked.
#include <SoapySDR/Device.hpp>
#include <SoapySDR/Formats.hpp>
#include <SoapySDR/Registry.hpp>
#include <algorithm>
#include <stdexcept>

#include "air.h"

namespace
{

constexpr size_t most_samples_a_read = 4001; // short reads, of an awkward length
constexpr double overflow_s = 0.25;

class FakeRadio : public SoapySDR::Device
{
  public:
    explicit FakeRadio(const SoapySDR::Kwargs &query) : basic(query.count("basic") != 0)
    {
    }

    size_t getNumChannels(int direction) const override
    {
        return direction == SOAPY_SDR_RX ? 2 : 0;
    }

    std::vector<std::string> listAntennas(int, size_t) const override
    {
        return {"LNAL", "LNAW"};
    }

    void setAntenna(int, size_t, const std::string &name) override
    {
        air_log_text("antenna", name.c_str());
    }

    SoapySDR::RangeList getSampleRateRange(int, size_t) const override
    {
        if (basic) {
            return {{10e6, 10e6}, {500e3, 500e3}, {2e6, 2e6}};
        }
        return {{200e3, 4e6}};
    }

    void setSampleRate(int, size_t, double rate) override
    {
        air_log("rate", rate_hz = rate);
    }

    double getSampleRate(int, size_t) const override
    {
        return rate_hz;
    }

    SoapySDR::RangeList getFrequencyRange(int, size_t) const override
    {
        return {{1e6, 2e9}};
    }

    void setFrequency(int, size_t, double frequency, const SoapySDR::Kwargs &) override
    {
        if (!air_has_fault("deaf")) {
            air_log("freq", freq_hz = frequency);
        }
    }

    double getFrequency(int, size_t) const override
    {
        return freq_hz;
    }

    bool hasFrequencyCorrection(int, size_t) const override
    {
        return !basic;
    }

    void setFrequencyCorrection(int, size_t, double ppm) override
    {
        air_log("ppm", ppm);
    }

    bool hasGainMode(int, size_t) const override
    {
        return !basic;
    }

    void setGainMode(int, size_t, bool automatic) override
    {
        air_log("manual_gain", !automatic);
    }

    SoapySDR::Range getGainRange(int, size_t) const override
    {
        return {0, 60};
    }

    void setGain(int, size_t, double gain) override
    {
        air_log("gain", gain_db = gain);
    }

    double getGain(int, size_t) const override
    {
        return gain_db;
    }

    SoapySDR::ArgInfoList getSettingInfo() const override
    {
        SoapySDR::ArgInfoList settings(basic ? 1 : 2);
        settings.back().key = "biastee";
        settings.front().key = "notch";
        return settings;
    }

    void writeSetting(const std::string &key, const std::string &value) override
    {
        if (key == "biastee") {
            air_log("bias", value == "true");
        } else if (key == "notch" && value != "on" && value != "off") {
            throw std::invalid_argument("notch is on or off");
        } else {
            air_log_text(key.c_str(), value.c_str());
        }
    }

    SoapySDR::Stream *setupStream(int direction, const std::string &format,
                                  const std::vector<size_t> &channels,
                                  const SoapySDR::Kwargs &) override
    {
        if (direction != SOAPY_SDR_RX || format != SOAPY_SDR_CF32) {
            throw std::invalid_argument("only receives CF32");
        }
        air_log("channel", static_cast<double>(channels.at(0)));
        return reinterpret_cast<SoapySDR::Stream *>(this);
    }

    int activateStream(SoapySDR::Stream *, int, long long, size_t) override
    {
        air_start(rate_hz);
        return 0;
    }

    void closeStream(SoapySDR::Stream *) override
    {
        air_log("released", 0);
    }

    int readStream(SoapySDR::Stream *, void *const *buffers, size_t most, int &flags, long long &,
                   long timeout_us) override
    {
        flags = 0;
        if (air_fault_strikes("unplug")) {
            air_unplug();
            return SOAPY_SDR_STREAM_ERROR;
        }
        if (air_fault_strikes("overflow")) {
            air_take(nullptr, static_cast<size_t>(overflow_s * rate_hz), rate_hz);
            return SOAPY_SDR_OVERFLOW;
        }
        stalled |= air_fault_strikes("stall");
        size_t count = std::min(most, most_samples_a_read);
        double timeout_s = static_cast<double>(timeout_us) / 1e6;
        double early_s = -air_lateness_s(count, rate_hz);
        if (stalled || early_s > timeout_s) {
            air_sleep(timeout_s);
            return SOAPY_SDR_TIMEOUT;
        }
        air_sleep(early_s);
        std::vector<unsigned char> cu8(2 * count);
        air_take(cu8.data(), count, rate_hz);
        std::transform(cu8.begin(), cu8.end(), static_cast<float *>(buffers[0]),
                       [](unsigned char byte) { return (byte - 127.5F) / 127.5F; });
        return static_cast<int>(count);
    }

  private:
    bool basic;
    bool stalled = false;
    double rate_hz = 1e6;
    double freq_hz = 100e6;
    double gain_db = 0;
};

SoapySDR::KwargsList find_fake(const SoapySDR::Kwargs &query)
{
    if (air_is_unplugged() || (query.count("serial") && query.at("serial") != "f00d")) {
        return {};
    }
    return {{{"label", "Fake radio"}, {"serial", "f00d"}}};
}

SoapySDR::Device *make_fake(const SoapySDR::Kwargs &query)
{
    if (find_fake(query).empty()) {
        throw std::runtime_error("no such radio");
    }
    if (air_has_fault("busy")) {
        throw std::runtime_error("the radio is busy");
    }
    return new FakeRadio(query);
}

SoapySDR::KwargsList find_remote(const SoapySDR::Kwargs &)
{
    air_log("searched_network", 1);
    return {};
}

const SoapySDR::Registry fake("fake", find_fake, make_fake, SOAPY_SDR_ABI_VERSION);
const SoapySDR::Registry remote("remote", find_remote, make_fake, SOAPY_SDR_ABI_VERSION);

} // namespace
