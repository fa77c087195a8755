// The Python module gnuradio.fobrx.
#include <gnuradio/fobrx/burst_agc.h>
#include <gnuradio/fobrx/decoder.h>
#include <gnuradio/fobrx/demodulator.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;
using namespace py::literals;
using gr::fobrx::burst_agc;
using gr::fobrx::decoder;
using gr::fobrx::demodulator;

static decoder::sptr make_decoder(double samp_rate, double center_freq,
                                  const std::string &modulation, const std::string &coding,
                                  double symbol_us, bool invert, bool each_frame, int min_bits,
                                  double min_confidence, bool no_agc, double report_interval,
                                  const std::string &makes)
{
    auto block = decoder::make(samp_rate, center_freq, modulation, coding, symbol_us, invert,
                               each_frame, min_bits, min_confidence, no_agc, report_interval);
    if (!makes.empty()) {
        block->set_makes(makes);
    }
    return block;
}

PYBIND11_MODULE(fobrx, module)
{
    py::module::import("gnuradio.gr"); // registers the base classes
    module.doc() = "Keyfob burst demodulation and decoding, and an AGC for bursts.";
    module.attr("__version__") = FOBRX_VERSION;
    module.def(
        "example_recording",
        [] {
            py::object place = py::module::import("gnuradio.fobrx").attr("__file__");
            return py::str(py::module::import("pathlib").attr("Path")(place).attr("with_name")(
                "fobrx_example.cfile"));
        },
        "The path of a spiked press, as cf32 at 250 kS/s around 433.92 MHz.");

    py::class_<burst_agc, gr::sync_block, gr::block, gr::basic_block, burst_agc::sptr>(
        module, "burst_agc",
        "Brings a burst's pulses to amplitude 1, and leaves gaps and idle noise low.")
        .def(py::init(py::overload_cast<double, bool>(&burst_agc::make)), "samp_rate"_a,
             py::kw_only(), "aligned"_a = false)
        .def("delay", &burst_agc::delay, "How late samples and tags come out, in samples.");

    py::class_<demodulator, gr::block, gr::basic_block, demodulator::sptr>(
        module, "demodulator",
        "Gives each burst's levels, tagged 'burst', 'frame' and 'bit'; and on two optional outputs "
        "the bit clock and the bits.")
        .def(py::init(&demodulator::make), "rate"_a, py::kw_only(), "modulation"_a = "auto",
             "coding"_a = "auto", "symbol_us"_a = 0.0, "invert"_a = false, "min_bits"_a = 8,
             "min_confidence"_a = 0.5, "no_agc"_a = false, "report_interval"_a = 10.0,
             "makes"_a = "")
        .def("level_rate", &demodulator::level_rate, "The rate of the levels and the clock.");

    // A setter waits for the block's thread, which must not hold up Python's other threads.
    using unlocked = py::call_guard<py::gil_scoped_release>;
    py::class_<decoder, gr::block, gr::basic_block, decoder::sptr>(
        module, "decoder",
        "Decodes keyfob bursts to PDUs on the message port 'frames'. The settings are those of "
        "'fobrx decode'.")
        .def(py::init(&make_decoder), "samp_rate"_a, "center_freq"_a = 0.0, py::kw_only(),
             "modulation"_a = "auto", "coding"_a = "auto", "symbol_us"_a = 0.0, "invert"_a = false,
             "each_frame"_a = false, "min_bits"_a = 8, "min_confidence"_a = 0.5, "no_agc"_a = false,
             "report_interval"_a = 10.0, "makes"_a = "")
        .def("set_makes", &decoder::set_makes, "makes"_a, unlocked())
        .def("samp_rate", &decoder::samp_rate, unlocked())
        .def("center_freq", &decoder::center_freq, unlocked())
        .def("set_samp_rate", &decoder::set_samp_rate, "samp_rate"_a, unlocked())
        .def("set_center_freq", &decoder::set_center_freq, "center_freq"_a, unlocked())
        .def("set_modulation", &decoder::set_modulation, "modulation"_a, unlocked())
        .def("set_coding", &decoder::set_coding, "coding"_a, unlocked())
        .def("set_symbol_us", &decoder::set_symbol_us, "symbol_us"_a, unlocked())
        .def("set_invert", &decoder::set_invert, "invert"_a, unlocked())
        .def("set_each_frame", &decoder::set_each_frame, "each_frame"_a, unlocked())
        .def("set_min_bits", &decoder::set_min_bits, "min_bits"_a, unlocked())
        .def("set_min_confidence", &decoder::set_min_confidence, "min_confidence"_a, unlocked())
        .def("set_no_agc", &decoder::set_no_agc, "no_agc"_a, unlocked())
        .def("set_report_interval", &decoder::set_report_interval, "report_interval"_a, unlocked());
}
