// SPDX-License-Identifier: GPL-3.0-or-later
#ifndef FOBRX_GNURADIO_BURST_AGC_H
#define FOBRX_GNURADIO_BURST_AGC_H

#include <fobrx/common.h>
#include <gnuradio/sync_block.h>

namespace gr::fobrx
{

// Brings a burst's pulses to amplitude 1 and leaves gaps and idle noise low. Complex in and out,
// one for one. Samples and their tags come out delay() samples late.
class FOBRX_API burst_agc : public gr::sync_block
{
  public:
    using sptr = std::shared_ptr<burst_agc>;

    // Throws std::invalid_argument for a rate out of range.
    static sptr make(double samp_rate);

    // If `aligned`, there are no leading zeros and a finite input comes out to its last sample, so
    // samples and tags keep their offsets and delay() is 0.
    static sptr make(double samp_rate, bool aligned);

    virtual unsigned delay() const = 0;

  protected:
    using gr::sync_block::sync_block;
};

} // namespace gr::fobrx

#endif
