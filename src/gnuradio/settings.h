// The settings of the decoder and the demodulator, in the command line's terms.
#ifndef FOBRX_GNURADIO_SETTINGS_H
#define FOBRX_GNURADIO_SETTINGS_H

#include <fobrx/receiver.h>

#include <memory>
#include <string>

namespace gr::fobrx
{

struct settings {
    double samp_rate;
    double center_freq;
    std::string modulation;
    std::string coding;
    double symbol_us;
    bool invert;
    bool each_frame;
    int min_bits;
    double min_confidence;
    bool no_agc;
    double report_interval;
    std::shared_ptr<const fobrx_makes> makes{}; // null: the built-in ones
};

// The built-in makes, and those in a file or a folder unless `path` is empty. Throws
// std::invalid_argument with the file and line of a mistake.
std::shared_ptr<const fobrx_makes> load_makes(const std::string &path);

// Throws std::invalid_argument, naming the setting that is out of range.
fobrx_config to_config(const settings &asked);

} // namespace gr::fobrx

#endif
