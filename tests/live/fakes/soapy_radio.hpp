// A SoapySDR radio. With basic=1 in the query it has a few fixed rates, and no automatic gain,
// crystal correction or bias tee. Faults: "deaf" ignores the frequency; "unplug", "stall" and
// "overflow" in the stream. With FAKE_RADIO_BLOCK, samples become readable that many at a time.
#ifndef FOBRX_TESTS_LIVE_FAKES_SOAPY_RADIO_HPP
#define FOBRX_TESTS_LIVE_FAKES_SOAPY_RADIO_HPP

#include <SoapySDR/Device.hpp>
#include <SoapySDR/Formats.hpp>
#include <algorithm>
#include <stdexcept>

#include "air.h"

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

    // As in SoapyRTLSDR, the correction is a component, and SoapySDR itself shares out the tuning.
    std::vector<std::string> listFrequencies(int, size_t) const override
    {
        if (basic) {
            return {"RF"};
        }
        return {"RF", "CORR"};
    }

    SoapySDR::RangeList getFrequencyRange(int, size_t, const std::string &name) const override
    {
        return name == "RF" ? SoapySDR::RangeList{{1e6, 2e9}} : SoapySDR::RangeList{};
    }

    void setFrequency(int, size_t, const std::string &name, double value,
                      const SoapySDR::Kwargs &) override
    {
        if (name == "CORR") {
            air_log("ppm", ppm = value);
        } else if (!air_has_fault("deaf")) {
            air_tune(freq_hz = value);
        }
    }

    double getFrequency(int, size_t, const std::string &name) const override
    {
        return name == "CORR" ? ppm : freq_hz;
    }

    bool hasGainMode(int, size_t) const override
    {
        return !basic;
    }

    void setGainMode(int, size_t, bool automatic) override
    {
        air_log("manual_gain", !automatic);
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
        if (rest_of_block == 0) {
            rest_of_block =
                static_cast<size_t>(air_setting("FAKE_RADIO_BLOCK", static_cast<double>(count)));
        }
        count = std::min(count, rest_of_block);
        double timeout_s = static_cast<double>(timeout_us) / 1e6;
        double early_s = -air_lateness_s(rest_of_block, rate_hz);
        if (stalled || early_s > timeout_s) {
            air_sleep(timeout_s);
            return SOAPY_SDR_TIMEOUT;
        }
        air_sleep(early_s);
        rest_of_block -= count;
        std::vector<unsigned char> cu8(2 * count);
        air_take(cu8.data(), count, rate_hz);
        std::transform(cu8.begin(), cu8.end(), static_cast<float *>(buffers[0]),
                       [](unsigned char byte) { return (byte - 127.5F) / 127.5F; });
        return static_cast<int>(count);
    }

  private:
    bool basic;
    bool stalled = false;
    size_t rest_of_block = 0;
    double rate_hz = 1e6;
    double freq_hz = 100e6;
    double ppm = 0;
};

#endif
