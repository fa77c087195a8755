// The scheduler ends a block with its input. So a block that has output pending leaves one sample
// unread, and asks here whether that was the last.
#ifndef FOBRX_GNURADIO_INPUT_END_H
#define FOBRX_GNURADIO_INPUT_END_H

#include <gnuradio/block.h>
#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

namespace gr::fobrx
{

// For forecast(): one more than the sample that stays unread, while more can come.
inline int samples_to_wait_for(const block &reader)
{
    buffer_reader_sptr input = reader.detail()->input(0);
    thread::scoped_lock lock(*input->mutex());
    return input->done() ? 1 : 2;
}

inline bool input_ends_after(const block &reader, int count)
{
    buffer_reader_sptr input = reader.detail()->input(0);
    thread::scoped_lock lock(*input->mutex());
    return input->done() && input->items_available() == count;
}

} // namespace gr::fobrx

#endif
