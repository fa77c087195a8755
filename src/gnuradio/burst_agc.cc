#include <fobrx/agc.h>
#include <gnuradio/fobrx/burst_agc.h>
#include <gnuradio/io_signature.h>

#include "checks.h"

namespace gr::fobrx
{
namespace
{

class burst_agc_impl final : public burst_agc
{
  public:
    explicit burst_agc_impl(double samp_rate)
        : burst_agc("burst_agc", io_signature::make(1, 1, sizeof(gr_complex)),
                    io_signature::make(1, 1, sizeof(gr_complex)))
    {
        fobrx_agc *agc = nullptr;
        check(fobrx_agc_create(checked_rate(samp_rate), &agc));
        d_agc.reset(agc);
        // The scheduler moves tags on by the declared delay.
        declare_sample_delay(fobrx_agc_delay_samples(agc));
    }

    unsigned delay() const override
    {
        return fobrx_agc_delay_samples(d_agc.get());
    }

    int work(int count, gr_vector_const_void_star &inputs, gr_vector_void_star &outputs) override
    {
        check(fobrx_agc_execute(d_agc.get(), static_cast<const float *>(inputs[0]),
                                static_cast<float *>(outputs[0]), count));
        return count;
    }

  private:
    std::unique_ptr<fobrx_agc, decltype(&fobrx_agc_destroy)> d_agc{nullptr, fobrx_agc_destroy};
};

} // namespace

burst_agc::sptr burst_agc::make(double samp_rate)
{
    return gnuradio::make_block_sptr<burst_agc_impl>(samp_rate);
}

} // namespace gr::fobrx
