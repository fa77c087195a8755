// Turns bad settings and the library's failures into the exceptions that GNU Radio expects.
#ifndef FOBRX_GNURADIO_CHECKS_H
#define FOBRX_GNURADIO_CHECKS_H

#include <fobrx/common.h>

#include <new>
#include <sstream>
#include <stdexcept>

namespace gr::fobrx
{

inline double in_range(const char *name, double value, double least, double most)
{
    if (value >= least && value <= most) {
        return value;
    }
    std::ostringstream text;
    text << "fobrx: " << name << " must be from " << least << " to " << most << ", not " << value;
    throw std::invalid_argument(text.str());
}

inline double checked_rate(double samp_rate)
{
    return in_range("samp_rate", samp_rate, FOBRX_MIN_RATE_HZ, FOBRX_MAX_RATE_HZ);
}

inline void check(fobrx_status status)
{
    if (status == FOBRX_ERROR_MEMORY) {
        throw std::bad_alloc();
    }
    if (status != FOBRX_OK) {
        throw std::invalid_argument(std::string("fobrx: ") + fobrx_status_text(status));
    }
}

} // namespace gr::fobrx

#endif
