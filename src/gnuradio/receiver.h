// A receiver that is made and destroyed under GNU Radio's lock on FFTW's planner, which every block
// in the process shares.
#ifndef FOBRX_GNURADIO_RECEIVER_H
#define FOBRX_GNURADIO_RECEIVER_H

#include <gnuradio/fft/fft.h>
#include <gnuradio/logger.h>

#include <mutex>

#include "checks.h"
#include "settings.h"

namespace gr::fobrx
{

struct receiver_deleter {
    void operator()(fobrx_receiver *receiver) const
    {
        std::scoped_lock planning(fft::planner::mutex());
        fobrx_receiver_destroy(receiver);
    }
};

using receiver_ptr = std::unique_ptr<fobrx_receiver, receiver_deleter>;

inline receiver_ptr create_receiver(const settings &asked, fobrx_record_callback on_record,
                                    void *user)
{
    fobrx_config config = to_config(asked);
    fobrx_receiver *receiver = nullptr;
    std::scoped_lock planning(fft::planner::mutex());
    check(fobrx_receiver_create(&config, on_record, user, &receiver));
    return receiver_ptr(receiver);
}

// A receiver is still usable after a push has failed, so that does not end the flowgraph.
inline void log_failure(logger &log, fobrx_status status)
{
    if (status != FOBRX_OK) {
        log.error("a burst may have been lost: {}", fobrx_status_text(status));
    }
}

} // namespace gr::fobrx

#endif
