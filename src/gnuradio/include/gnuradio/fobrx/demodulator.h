// SPDX-License-Identifier: GPL-3.0-or-later
#ifndef FOBRX_GNURADIO_DEMODULATOR_H
#define FOBRX_GNURADIO_DEMODULATOR_H

#include <fobrx/common.h>
#include <gnuradio/block.h>

#include <string>

namespace gr::fobrx
{

// Complex in; out come the bursts, one after another, without the silence between them.
//
//     0  float  levels at level_rate(), about 0 for low and 1 for high. Tags: "burst", or
//               "continued" on the later parts of a long one; "frame"; "bit"
//     1  float  the clock, in step with them: 1 where a bit starts, and otherwise 0
//     2  byte   the bits, one to a byte. Tags: "frame"
//
// Only the first must be connected. The settings are those of the decoder, and are fixed. make()
// throws std::invalid_argument for a value out of range.
class FOBRX_API demodulator : public gr::block
{
  public:
    using sptr = std::shared_ptr<demodulator>;

    static sptr make(double rate, const std::string &modulation = "auto",
                     const std::string &coding = "auto", double symbol_us = 0, bool invert = false,
                     int min_bits = 8, double min_confidence = 0.5, bool no_agc = false,
                     double report_interval = 10, const std::string &makes = "");

    // The input's rate, or 1e6 if that is higher.
    virtual double level_rate() const = 0;

  protected:
    using gr::block::block;
};

} // namespace gr::fobrx

#endif
