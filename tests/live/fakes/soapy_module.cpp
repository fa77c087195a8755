// The SoapySDR drivers "fake", "hackrf" and "sdrplay", with one radio each. Faults: "busy" on
// opening; "abi" makes "fake" a driver built for another SoapySDR.
//
// "remote" and "plutosdr" find nothing, and log that they were asked. "redpitaya" always finds one.
#include <SoapySDR/Registry.hpp>

#include "soapy_makes.hpp"

namespace
{

SoapySDR::KwargsList find_fake(const SoapySDR::Kwargs &query)
{
    if (air_is_unplugged() || (query.count("serial") && query.at("serial") != "f00d")) {
        return {};
    }
    return {{{"label", "Fake radio"}, {"serial", "f00d"}}};
}

template <typename Radio> SoapySDR::Device *make_radio(const SoapySDR::Kwargs &query)
{
    if (find_fake(query).empty()) {
        throw std::runtime_error("no such radio");
    }
    if (air_has_fault("busy")) {
        throw std::runtime_error("the radio is busy");
    }
    return new Radio(query);
}

SoapySDR::KwargsList find_remote(const SoapySDR::Kwargs &)
{
    air_log("searched_network", 1);
    return {};
}

SoapySDR::KwargsList find_phantom(const SoapySDR::Kwargs &)
{
    return {{{"label", "Red Pitaya"}}};
}

const char *const abi = SOAPY_SDR_ABI_VERSION;
const SoapySDR::Registry fake("fake", find_fake, make_radio<OneStageRadio>,
                              air_has_fault("abi") ? "0.6" : abi);
const SoapySDR::Registry hackrf("hackrf", find_fake, make_radio<FakeHackRF>, abi);
const SoapySDR::Registry sdrplay("sdrplay", find_fake, make_radio<FakeSDRplay>, abi);
const SoapySDR::Registry remote("remote", find_remote, make_radio<OneStageRadio>, abi);
const SoapySDR::Registry plutosdr("plutosdr", find_remote, make_radio<OneStageRadio>, abi);
const SoapySDR::Registry redpitaya("redpitaya", find_phantom, make_radio<OneStageRadio>, abi);

} // namespace
