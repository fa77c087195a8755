#include <gnuradio/fobrx/decoder.h> // first: block_registry.h does not stand alone

#include <gnuradio/block_registry.h>
#include <gnuradio/io_signature.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "input_end.h"
#include "pdu.h"
#include "receiver.h"

namespace gr::fobrx
{
namespace
{

// A reader that takes longer over its last messages is stuck, or has already stopped.
constexpr std::chrono::seconds max_delivery_wait{1};

class decoder_impl final : public decoder
{
  public:
    explicit decoder_impl(const settings &asked)
        : decoder("decoder", io_signature::make(1, 1, sizeof(gr_complex)),
                  io_signature::make(0, 0, 0)),
          d_settings(asked), d_receiver(create_receiver(asked, publish, this))
    {
        message_port_register_out(d_port);
    }

    // A message published from stop() may be lost, so the last burst must go out from
    // general_work(). Leaving one sample unread until the input ends makes sure of that last call.
    void forecast(int, gr_vector_int &required) override
    {
        required[0] = samples_to_wait_for(*this);
    }

    int general_work(int, gr_vector_int &available, gr_vector_const_void_star &inputs,
                     gr_vector_void_star &) override
    {
        bool last = input_ends_after(*this, available[0]);
        int count = last ? available[0] : available[0] - 1;
        {
            std::scoped_lock lock(d_mutex);
            push_following_tags(static_cast<const gr_complex *>(inputs[0]), count);
            if (last) {
                report(fobrx_receiver_flush(d_receiver.get()));
            }
        }
        if (last) {
            await_delivery();
        }
        consume_each(count);
        return 0;
    }

    // For a flowgraph that is stopped before its input ends.
    bool stop() override
    {
        std::scoped_lock lock(d_mutex);
        report(fobrx_receiver_flush(d_receiver.get()));
        return true;
    }

    double samp_rate() const override
    {
        std::scoped_lock lock(d_mutex);
        return d_settings.samp_rate;
    }

    double center_freq() const override
    {
        std::scoped_lock lock(d_mutex);
        return d_settings.center_freq;
    }

    // clang-format off
    void set_samp_rate(double value) override { set(&settings::samp_rate, value); }
    void set_center_freq(double value) override { set(&settings::center_freq, value); }
    void set_modulation(const std::string &value) override { set(&settings::modulation, value); }
    void set_coding(const std::string &value) override { set(&settings::coding, value); }
    void set_symbol_us(double value) override { set(&settings::symbol_us, value); }
    void set_invert(bool value) override { set(&settings::invert, value); }
    void set_each_frame(bool value) override { set(&settings::each_frame, value); }
    void set_min_bits(int value) override { set(&settings::min_bits, value); }
    void set_min_confidence(double value) override { set(&settings::min_confidence, value); }
    void set_no_agc(bool value) override { set(&settings::no_agc, value); }
    void set_report_interval(double value) override { set(&settings::report_interval, value); }
    void set_makes(const std::string &path) override { set(&settings::makes, load_makes(path)); }
    // clang-format on

  private:
    // Called from C, which no exception may cross.
    static void publish(const fobrx_record *record, void *user)
    {
        auto *self = static_cast<decoder_impl *>(user);
        fobrx_record timed = *record;
        timed.time_s += self->d_origin_s;
        try {
            self->message_port_pub(self->d_port, record_to_pdu(timed));
        } catch (const std::exception &error) {
            self->d_logger->error("a record was lost: {}", error.what());
        }
    }

    void report(fobrx_status status)
    {
        log_failure(*d_logger, status);
    }

    template <typename Value> void set(Value settings::*member, const Value &value)
    {
        std::scoped_lock lock(d_mutex);
        change(member, value);
    }

    // Sources repeat their tags and GRC its callbacks, and neither should cut a burst in two.
    template <typename Value> void change(Value settings::*member, const Value &value)
    {
        if (d_settings.*member == value) {
            return;
        }
        settings changed = d_settings;
        changed.*member = value;
        receiver_ptr next = create_receiver(changed, publish, this);
        report(fobrx_receiver_flush(d_receiver.get()));
        d_origin_s += fobrx_receiver_stats(d_receiver.get())->samples / d_settings.samp_rate;
        d_receiver = std::move(next);
        d_settings = changed;
    }

    void follow(const tag_t &tag, double settings::*member)
    {
        try {
            bool is_unsigned = pmt::is_uint64(tag.value);
            change(member, is_unsigned ? static_cast<double>(pmt::to_uint64(tag.value))
                                       : pmt::to_double(tag.value));
        } catch (const std::logic_error &error) {
            d_logger->warn("ignoring an {} tag: {}", pmt::write_string(tag.key), error.what());
        }
    }

    void push_following_tags(const gr_complex *samples, int count)
    {
        std::vector<tag_t> tags;
        get_tags_in_window(tags, 0, 0, count);
        std::stable_sort(tags.begin(), tags.end(), tag_t::offset_compare);
        size_t pushed = 0;
        for (const tag_t &tag : tags) {
            bool is_rate = pmt::eq(tag.key, d_rate_key);
            if (is_rate || pmt::eq(tag.key, d_freq_key)) {
                size_t index = tag.offset - nitems_read(0);
                report(fobrx_receiver_push(d_receiver.get(), samples + pushed, index - pushed));
                pushed = index;
                follow(tag, is_rate ? &settings::samp_rate : &settings::center_freq);
            }
        }
        report(fobrx_receiver_push(d_receiver.get(), samples + pushed, count - pushed));
    }

    // A reader that is told of the end stops without another look at its other queues.
    void await_delivery()
    {
        auto deadline = std::chrono::steady_clock::now() + max_delivery_wait;
        for (auto rest = message_subscribers(d_port); pmt::is_pair(rest); rest = pmt::cdr(rest)) {
            basic_block_sptr reader = global_block_registry.block_lookup(pmt::caar(rest));
            while (!reader->empty_handled_p(pmt::cdar(rest)) &&
                   std::chrono::steady_clock::now() < deadline) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        }
    }

    const pmt::pmt_t d_port = pmt::intern("frames");
    const pmt::pmt_t d_rate_key = pmt::intern("rx_rate");
    const pmt::pmt_t d_freq_key = pmt::intern("rx_freq");
    mutable std::mutex d_mutex; // setters come from other threads; guards all below
    settings d_settings;
    receiver_ptr d_receiver;
    double d_origin_s = 0; // the time of this receiver's first sample
};

} // namespace

decoder::sptr decoder::make(double samp_rate, double center_freq, const std::string &modulation,
                            const std::string &coding, double symbol_us, bool invert,
                            bool each_frame, int min_bits, double min_confidence, bool no_agc,
                            double report_interval)
{
    return gnuradio::make_block_sptr<decoder_impl>(
        settings{samp_rate, center_freq, modulation, coding, symbol_us, invert, each_frame,
                 min_bits, min_confidence, no_agc, report_interval});
}

} // namespace gr::fobrx
