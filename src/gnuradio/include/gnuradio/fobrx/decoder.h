// SPDX-License-Identifier: GPL-3.0-or-later
#ifndef FOBRX_GNURADIO_DECODER_H
#define FOBRX_GNURADIO_DECODER_H

#include <fobrx/common.h>
#include <gnuradio/block.h>

#include <string>

namespace gr::fobrx
{

// Complex in; on the message port "frames", a PDU for each record. It follows rx_freq and rx_rate
// tags. The settings are those of `fobrx decode`.
//
// make() and the setters throw std::invalid_argument for a value out of range, and a setter that
// throws changes nothing. A change reports what is pending, and starts afresh.
class FOBRX_API decoder : public gr::block
{
  public:
    using sptr = std::shared_ptr<decoder>;

    static sptr make(double samp_rate, double center_freq = 0,
                     const std::string &modulation = "auto", const std::string &coding = "auto",
                     double symbol_us = 0, bool invert = false, bool each_frame = false,
                     int min_bits = 8, double min_confidence = 0.5, bool no_agc = false,
                     double report_interval = 10);

    virtual double samp_rate() const = 0;
    virtual double center_freq() const = 0;

    virtual void set_samp_rate(double samp_rate) = 0;
    virtual void set_center_freq(double center_freq) = 0;
    virtual void set_modulation(const std::string &modulation) = 0;
    virtual void set_coding(const std::string &coding) = 0;
    virtual void set_symbol_us(double symbol_us) = 0;
    virtual void set_invert(bool invert) = 0;
    virtual void set_each_frame(bool each_frame) = 0;
    virtual void set_min_bits(int min_bits) = 0;
    virtual void set_min_confidence(double min_confidence) = 0;
    virtual void set_no_agc(bool no_agc) = 0;
    virtual void set_report_interval(double report_interval) = 0;
    // A make file, or a folder of them, beside the built-in makes. Empty for those alone.
    virtual void set_makes(const std::string &path) = 0;

  protected:
    using gr::block::block;
};

} // namespace gr::fobrx

#endif
