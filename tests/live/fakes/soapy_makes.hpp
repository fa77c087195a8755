// Radios that differ in their gain stages, as real makes do. Each stage is logged under its name.
#ifndef FOBRX_TESTS_LIVE_FAKES_SOAPY_MAKES_HPP
#define FOBRX_TESTS_LIVE_FAKES_SOAPY_MAKES_HPP

#include <cmath>
#include <map>

#include "soapy_radio.hpp"

// Leaves the overall gain to SoapySDR, which fills the stages in their order.
class StagedRadio : public FakeRadio
{
  public:
    struct Stage {
        std::string name;
        SoapySDR::Range range;
        double initial;
    };

    StagedRadio(const SoapySDR::Kwargs &query, const std::vector<Stage> &stages) : FakeRadio(query)
    {
        for (const Stage &stage : stages) {
            names.push_back(stage.name);
            ranges[stage.name] = stage.range;
            values[stage.name] = stage.initial;
        }
    }

    std::vector<std::string> listGains(int, size_t) const override
    {
        return names;
    }

    SoapySDR::Range getGainRange(int, size_t, const std::string &name) const override
    {
        return ranges.at(name);
    }

    void setGain(int, size_t, const std::string &name, double value) override
    {
        const SoapySDR::Range &range = ranges.at(name);
        if (value < range.minimum() || value > range.maximum()) {
            throw std::out_of_range(name);
        }
        double step = std::max(range.step(), 1.0);
        air_log(name.c_str(), values[name] = step * std::floor(value / step));
    }

    double getGain(int, size_t, const std::string &name) const override
    {
        return values.at(name);
    }

  private:
    std::vector<std::string> names;
    std::map<std::string, SoapySDR::Range> ranges;
    std::map<std::string, double> values;
};

class OneStageRadio : public StagedRadio
{
  public:
    explicit OneStageRadio(const SoapySDR::Kwargs &query)
        : StagedRadio(query, {{"gain", {0, 60}, 12}})
    {
    }
};

// Its defaults do not reach the radio, and so the log, until they are set.
class FakeHackRF : public StagedRadio
{
  public:
    explicit FakeHackRF(const SoapySDR::Kwargs &query)
        : StagedRadio(query,
                      {{"LNA", {0, 40, 8}, 16}, {"AMP", {0, 14, 14}, 0}, {"VGA", {0, 62, 2}, 16}})
    {
    }

    bool hasGainMode(int, size_t) const override
    {
        return false;
    }

    using StagedRadio::setGain;

    void setGain(int direction, size_t channel, double gain) override
    {
        double amplifier_db = gain >= 52 ? 14 : 0;
        double lna_db = std::min(gain - amplifier_db, 40.0);
        setGain(direction, channel, "AMP", amplifier_db);
        setGain(direction, channel, "LNA", lna_db);
        setGain(direction, channel, "VGA", gain - amplifier_db - lna_db);
    }
};

// Both stages are reductions of the gain.
class FakeSDRplay : public StagedRadio
{
  public:
    explicit FakeSDRplay(const SoapySDR::Kwargs &query)
        : StagedRadio(query, {{"IFGR", {20, 59}, 50}, {"RFGR", {0, 9}, 0}})
    {
    }
};

#endif
