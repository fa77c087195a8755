#ifndef FOBRX_GNURADIO_PDU_H
#define FOBRX_GNURADIO_PDU_H

#include <fobrx/record.h>
#include <pmt/pmt.h>

namespace gr::fobrx
{

// The dictionary is the program's JSON object, converted, so the two cannot differ.
pmt::pmt_t record_to_pdu(const fobrx_record &record);

} // namespace gr::fobrx

#endif
