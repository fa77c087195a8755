#include <fobrx/agc.h>
#include <gnuradio/fobrx/burst_agc.h>
#include <gnuradio/io_signature.h>

#include <algorithm>
#include <vector>

#include "checks.h"
#include "input_end.h"

namespace gr::fobrx
{
namespace
{

using agc_ptr = std::unique_ptr<fobrx_agc, decltype(&fobrx_agc_destroy)>;

agc_ptr create_agc(double samp_rate)
{
    fobrx_agc *agc = nullptr;
    check(fobrx_agc_create(checked_rate(samp_rate), &agc));
    return {agc, fobrx_agc_destroy};
}

class delayed_agc : public burst_agc
{
  public:
    explicit delayed_agc(double samp_rate)
        : burst_agc("burst_agc", io_signature::make(1, 1, sizeof(gr_complex)),
                    io_signature::make(1, 1, sizeof(gr_complex))),
          d_agc(create_agc(samp_rate))
    {
        // The scheduler moves tags on by the declared delay.
        declare_sample_delay(look_ahead());
    }

    unsigned delay() const override
    {
        return look_ahead();
    }

    int work(int count, gr_vector_const_void_star &inputs, gr_vector_void_star &outputs) override
    {
        execute(inputs[0], outputs[0], count);
        return count;
    }

  protected:
    size_t look_ahead() const
    {
        return fobrx_agc_delay_samples(d_agc.get());
    }

    void execute(const void *in, void *out, size_t count)
    {
        check(fobrx_agc_execute(d_agc.get(), static_cast<const float *>(in),
                                static_cast<float *>(out), count));
    }

    void flush(void *out)
    {
        check(fobrx_agc_flush(d_agc.get(), static_cast<float *>(out)));
    }

  private:
    agc_ptr d_agc;
};

// The last sample stays unread until the tail is out.
class aligned_agc final : public delayed_agc
{
  public:
    explicit aligned_agc(double samp_rate) : delayed_agc(samp_rate), d_early(look_ahead())
    {
        declare_sample_delay(0);
        set_fixed_rate(false);
    }

    unsigned delay() const override
    {
        return 0;
    }

    void forecast(int, gr_vector_int &required) override
    {
        required[0] = samples_to_wait_for(*this);
    }

    int general_work(int room, gr_vector_int &available, gr_vector_const_void_star &inputs,
                     gr_vector_void_star &outputs) override
    {
        auto *out = static_cast<gr_complex *>(outputs[0]);
        if (input_ends_after(*this, 1)) {
            return give_tail(inputs[0], out, room);
        }
        size_t count = std::min(available[0] - 1, room);
        size_t skipped = std::min(d_early, count);
        execute(inputs[0], out, skipped);
        execute(static_cast<const gr_complex *>(inputs[0]) + skipped, out, count - skipped);
        d_early -= skipped;
        consume_each(count);
        return count - skipped;
    }

  private:
    int give_tail(const void *last_sample, gr_complex *out, size_t room)
    {
        if (d_tail.empty()) {
            d_tail.resize(1 + look_ahead());
            execute(last_sample, d_tail.data(), 1);
            flush(d_tail.data() + 1);
            d_tail_given = d_early;
            d_early = look_ahead();
        }
        size_t count = std::min(d_tail.size() - d_tail_given, room);
        std::copy_n(d_tail.data() + d_tail_given, count, out);
        d_tail_given += count;
        if (d_tail_given == d_tail.size()) {
            d_tail.clear();
            consume_each(1);
        }
        return count;
    }

    size_t d_early; // outputs still to come from before the first sample
    std::vector<gr_complex> d_tail;
    size_t d_tail_given = 0;
};

} // namespace

burst_agc::sptr burst_agc::make(double samp_rate)
{
    return gnuradio::make_block_sptr<delayed_agc>(samp_rate);
}

burst_agc::sptr burst_agc::make(double samp_rate, bool aligned)
{
    return aligned ? gnuradio::make_block_sptr<aligned_agc>(samp_rate) : make(samp_rate);
}

} // namespace gr::fobrx
