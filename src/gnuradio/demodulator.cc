#include <fobrx/burst.h>
#include <gnuradio/fobrx/demodulator.h>
#include <gnuradio/io_signature.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "input_end.h"
#include "receiver.h"

namespace gr::fobrx
{
namespace
{

enum port {
    levels_port,
    clock_port,
    bits_port
};

struct bit_mark {
    size_t level; // the index of the one at which the bit starts
    uint8_t value;
    size_t frame_bits; // 0 unless it is a frame's first
};

// A burst that is on its way out.
struct queued_burst {
    bool continued;
    std::vector<float> levels;
    std::vector<bit_mark> marks; // in order of their levels
    pmt::pmt_t description{};
    size_t levels_given = 0;
    size_t marks_given = 0;
};

pmt::pmt_t describe(const fobrx_burst &burst, size_t length)
{
    const std::pair<const char *, pmt::pmt_t> entries[] = {
        {"id", pmt::from_uint64(burst.id)},
        {"folded", pmt::from_bool(burst.folded)},
        {"length", pmt::from_long(static_cast<long>(length))},
        {"modulation", pmt::intern(fobrx_modulation_name(burst.modulation))},
        {"offset_hz", pmt::from_double(burst.offset_hz)},
        {"start_s", pmt::from_double(burst.start_s)}};
    pmt::pmt_t dict = pmt::make_dict();
    for (const auto &[key, value] : entries) {
        dict = pmt::dict_add(dict, pmt::intern(key), value);
    }
    return dict;
}

// Each bit gets a level of its own, so that no stretch has more bits than levels.
std::vector<bit_mark> mark_bits(const fobrx_burst &burst)
{
    std::vector<bit_mark> marks;
    long level = -1;
    for (size_t at = 0; at < burst.frame_count; at++) {
        const fobrx_frame &frame = *burst.frames[at];
        for (size_t bit = 0; bit < frame.bit_count; bit++) {
            double time_s = frame.bit_times_s[bit] - burst.start_s;
            level = std::max(std::lround(time_s * burst.level_rate_hz), level + 1);
            marks.push_back(
                {static_cast<size_t>(level), frame.bits[bit], bit == 0 ? frame.bit_count : 0});
        }
    }
    return marks;
}

queued_burst copy_burst(const fobrx_burst &burst)
{
    queued_burst copy{
        burst.continued, {burst.levels, burst.levels + burst.level_count}, mark_bits(burst)};
    if (!copy.marks.empty() && copy.marks.back().level >= copy.levels.size()) {
        copy.levels.resize(copy.marks.back().level + 1);
    }
    copy.description = describe(burst, copy.levels.size());
    return copy;
}

class demodulator_impl final : public demodulator
{
  public:
    explicit demodulator_impl(const settings &asked)
        : demodulator("demodulator", io_signature::make(1, 1, sizeof(gr_complex)),
                      io_signature::makev(1, 3, {sizeof(float), sizeof(float), sizeof(uint8_t)})),
          d_settings(asked), d_receiver(create_receiver(
                                 asked, [](const fobrx_record *, void *) {}, nullptr))
    {
        check(fobrx_receiver_on_burst(d_receiver.get(), enqueue, this));
        set_tag_propagation_policy(TPP_DONT);
    }

    double level_rate() const override
    {
        return std::min(d_settings.samp_rate, FOBRX_MAX_LEVEL_RATE_HZ);
    }

    void forecast(int, gr_vector_int &required) override
    {
        required[0] = d_queue.empty() ? samples_to_wait_for(*this) : 0;
    }

    // No input is taken while a burst is going out, which bounds the queue.
    int general_work(int room, gr_vector_int &available, gr_vector_const_void_star &inputs,
                     gr_vector_void_star &outputs) override
    {
        if (d_queue.empty()) {
            take_input(inputs[0], available[0]);
        }
        if (!d_queue.empty()) {
            give(d_queue.front(), room, outputs);
            if (d_queue.front().levels_given == d_queue.front().levels.size()) {
                d_queue.pop_front();
            }
        }
        if (d_is_flushed && d_queue.empty()) {
            d_is_flushed = false;
            consume_each(1);
        }
        return WORK_CALLED_PRODUCE;
    }

  private:
    // Called from C, which no exception may cross.
    static void enqueue(const fobrx_burst *burst, void *user)
    {
        auto *self = static_cast<demodulator_impl *>(user);
        try {
            self->d_queue.push_back(copy_burst(*burst));
        } catch (const std::bad_alloc &) {
            log_failure(*self->d_logger, FOBRX_ERROR_MEMORY);
        }
    }

    // The last sample of all stays unconsumed until the last burst is out.
    void take_input(const void *samples, int available)
    {
        d_is_flushed = input_ends_after(*this, available);
        int count = d_is_flushed ? available : available - 1;
        log_failure(*d_logger, fobrx_receiver_push(d_receiver.get(), samples, count));
        if (d_is_flushed) {
            log_failure(*d_logger, fobrx_receiver_flush(d_receiver.get()));
        }
        consume_each(available - 1);
    }

    void give(queued_burst &burst, size_t room, gr_vector_void_star &outputs)
    {
        size_t first = burst.levels_given;
        size_t end = std::min(first + room, burst.levels.size());
        if (first == 0) {
            tag(levels_port, 0, burst.continued ? d_continued_key : d_burst_key, burst.description);
        }
        std::copy(burst.levels.data() + first, burst.levels.data() + end,
                  static_cast<float *>(outputs[levels_port]));
        if (outputs.size() > clock_port) {
            std::fill_n(static_cast<float *>(outputs[clock_port]), end - first, 0.0F);
        }
        size_t bit_count = 0;
        while (burst.marks_given < burst.marks.size() &&
               burst.marks[burst.marks_given].level < end) {
            const bit_mark &mark = burst.marks[burst.marks_given++];
            give_bit(mark, mark.level - first, bit_count++, outputs);
        }
        burst.levels_given = end;
        for (size_t at = 0; at < outputs.size(); at++) {
            produce(at, at == bits_port ? bit_count : end - first);
        }
    }

    // `level` and `bit` count from the start of this call's output.
    void give_bit(const bit_mark &mark, size_t level, size_t bit, gr_vector_void_star &outputs)
    {
        bool has_bits = outputs.size() > bits_port;
        if (mark.frame_bits > 0) {
            pmt::pmt_t length = pmt::from_long(static_cast<long>(mark.frame_bits));
            tag(levels_port, level, d_frame_key, length);
            if (has_bits) {
                tag(bits_port, bit, d_frame_key, length);
            }
        }
        tag(levels_port, level, d_bit_key, pmt::from_long(mark.value));
        if (outputs.size() > clock_port) {
            static_cast<float *>(outputs[clock_port])[level] = 1;
        }
        if (has_bits) {
            static_cast<uint8_t *>(outputs[bits_port])[bit] = mark.value;
        }
    }

    void tag(port output, size_t index, const pmt::pmt_t &key, const pmt::pmt_t &value)
    {
        add_item_tag(output, nitems_written(output) + index, key, value, alias_pmt());
    }

    const pmt::pmt_t d_burst_key = pmt::intern("burst");
    const pmt::pmt_t d_continued_key = pmt::intern("continued");
    const pmt::pmt_t d_bit_key = pmt::intern("bit");
    const pmt::pmt_t d_frame_key = pmt::intern("frame");
    const settings d_settings; // holds the makes, which must outlive the receiver
    receiver_ptr d_receiver;
    std::deque<queued_burst> d_queue;
    bool d_is_flushed = false;
};

} // namespace

demodulator::sptr demodulator::make(double rate, const std::string &modulation,
                                    const std::string &coding, double symbol_us, bool invert,
                                    int min_bits, double min_confidence, bool no_agc,
                                    double report_interval, const std::string &makes)
{
    return gnuradio::make_block_sptr<demodulator_impl>(
        settings{rate, 0, modulation, coding, symbol_us, invert, false, min_bits, min_confidence,
                 no_agc, report_interval, load_makes(makes)});
}

} // namespace gr::fobrx
